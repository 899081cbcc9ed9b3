package chart

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// All returns each of a plan's charts.
func All(c wire.Charts) []Figure {
	var dates []string
	for _, day := range c.Flow {
		dates = append(dates, day.Date)
	}
	return []Figure{flow(c.Flow, dates), throughput(c.Throughput, dates, age(c.Flow)), cycleTime(c.CycleTime, dates), ageing(c.Ageing), agents(c.Agents)}
}

// Names lists the charts, as they are called in addresses.
var Names = []string{"flow", "throughput", "cycle-time", "ageing", "agents"}

var stageKeys = []key{{"Done", green}, {"Blocked", red}, {"Review", violet}, {"Active", amber}, {"Ready", blue}, {"Backlog", grey}}

// stacked is in the order of stageKeys.
func stacked(s wire.Stages) []int {
	return []int{s.Done, s.Blocked, s.Review, s.Active, s.Ready, s.Backlog}
}

func flow(days []wire.FlowDay, dates []string) Figure {
	f := Figure{Name: Names[0], Title: "Cumulative flow", Summary: "Where the cards stood at the end of each day.", Data: days, Head: []string{"Day"}}
	for _, k := range stageKeys {
		f.Head = append(f.Head, k.name)
	}
	tops, most := make([][]int, len(days)), 0
	for i, day := range days {
		row, sum := []string{day.Date}, 0
		for _, n := range stacked(day.Stages) {
			sum += n
			row, tops[i] = append(row, strconv.Itoa(n)), append(tops[i], sum)
		}
		f.Rows, most = append(f.Rows, row), max(most, sum)
	}
	x := func(i int) float64 { return left + (right-left)*float64(i)/float64(max(len(days)-1, 1)) }
	y := f.axes(float64(most), "", dates, x)
	for layer, k := range slices.Backward(stageKeys) { // each is painted over the taller one behind it
		var path strings.Builder
		fmt.Fprintf(&path, "M%g %g", left, bottom)
		for i := range days {
			fmt.Fprintf(&path, "L%.1f %.1f", x(i), y(float64(tops[i][layer])))
		}
		f.fill(fmt.Sprintf("%sH%gV%gz", &path, right, bottom), k.colour, k.name)
	}
	f.legend(stageKeys...)
	return f
}

// slots divides the width among days, and returns the middle of each.
func slots(days int) (middle func(int) float64, each float64) {
	each = (right - left) / float64(days)
	return func(i int) float64 { return left + each*(float64(i)+0.5) }, each
}

// age returns for how many of the days the plan has had cards.
func age(days []wire.FlowDay) int {
	first := slices.IndexFunc(days, func(day wire.FlowDay) bool { return day.Stages != wire.Stages{} })
	return len(days) - max(first, 0)
}

func throughput(days []wire.ThroughputDay, dates []string, age int) Figure {
	f := Figure{Name: Names[1], Title: "Throughput", Data: days, Head: []string{"Day", "Finished"}}
	most, sum := 0, 0
	for _, day := range days {
		f.Rows, most, sum = append(f.Rows, []string{day.Date, strconv.Itoa(day.Done)}), max(most, day.Done), sum+day.Done
	}
	f.Summary = fmt.Sprintf("Cards finished each day: %d in all, or %.1f a week.", sum, 7*float64(sum)/float64(age))
	if age < len(days) {
		f.Summary += " That is over the plan's " + say.Count(age, "day") + " so far."
	}
	x, each := slots(len(days))
	y := f.axes(float64(most), "", dates, x)
	for i, day := range days {
		if top := y(float64(day.Done)); day.Done > 0 {
			f.box(x(i)-0.4*each, top, 0.8*each, bottom-top, green, fmt.Sprintf("%s: %d", dayName(day.Date), day.Done))
		}
	}
	f.legend(key{"Finished", green})
	return f
}

func taskName(t wire.TimedTask) string { return strings.TrimSpace(board.Ref(t.Number) + " " + t.Title) }

func cycleTime(c wire.CycleTime, dates []string) Figure {
	f := Figure{Name: Names[2], Title: "Cycle time", Summary: "How long each card took, from its start until it was done.", Data: c, Head: []string{"Card", "Finished", "Took"}}
	if c.Count == 0 {
		f.empty("No card that was started has finished in these days.")
		return f
	}
	f.Summary = fmt.Sprintf("From start to done, half of the %d cards took %s or less, and 85%% took %s or less.", c.Count, duration(c.P50Seconds), duration(c.P85Seconds))
	if c.Count == 1 {
		f.Summary = fmt.Sprintf("From start to done, the one card took %s.", duration(c.P50Seconds))
	}
	most := c.P85Seconds
	for _, t := range c.Items {
		f.Rows, most = append(f.Rows, []string{taskName(t), t.Date, duration(t.Seconds)}), max(most, t.Seconds)
	}
	size, unit := unitFor(most)
	x, _ := slots(len(dates))
	y := f.axes(float64(most)/size, unit, dates, x)
	f.rule(y(float64(c.P50Seconds)/size), blue, "1")
	f.rule(y(float64(c.P85Seconds)/size), amber, "1")
	for _, t := range c.Items {
		day, _ := slices.BinarySearch(dates, t.Date)
		dot := fmt.Sprintf("M%.1f %.1fa3 3 0 1 0 6 0a3 3 0 1 0-6 0", x(min(day, len(dates)-1))-3, y(float64(t.Seconds)/size))
		f.fill(dot, violet, fit(taskName(t), 80)+": "+duration(t.Seconds))
	}
	f.legend(key{"A card", violet}, key{"Median, " + duration(c.P50Seconds), blue}, key{"85%, " + duration(c.P85Seconds), amber})
	return f
}
