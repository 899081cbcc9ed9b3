package chart

import (
	"fmt"
	"strconv"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const (
	rowHeight = 21
	rowsDrawn = 10 // the table has the rest
)

// row starts the next line of a chart of bars, and returns the top of its bar.
func (f *Figure) row(name, value string) (y float64) {
	y = max(f.height, top)
	f.height = y + rowHeight
	f.say(4, y+11, "start", name)
	f.say(right, y+11, "end", value)
	return y
}

func ageing(a wire.Ageing) Figure {
	f := Figure{
		Name: Names[3], Title: "Ageing work", Data: a, Head: []string{"Card", "State", "Started", "Age"},
		Summary: fmt.Sprintf("Cards that have started and are not done, oldest first: %d in all.", a.Count),
	}
	if a.Count == 0 {
		f.empty("No card is under way.")
		return f
	}
	colours := map[wire.State]string{wire.StateBlocked: red, wire.StateReview: violet, wire.StateReady: blue, wire.StateWaiting: blue}
	for i, t := range a.Items {
		f.Rows = append(f.Rows, []string{taskName(t), string(t.State), t.Date, duration(t.Seconds)})
		if i < rowsDrawn {
			colour, other := colours[t.State]
			if !other {
				colour = amber
			}
			length := 190 * float64(t.Seconds) / float64(max(a.Items[0].Seconds, 1))
			f.box(216, f.row(fit(taskName(t), 28), duration(t.Seconds)), max(length, 2), 13, colour, string(t.State))
		}
	}
	f.legend(stageKeys[1:5]...)
	return f
}

func agents(records []wire.AgentRecord) Figure {
	f := Figure{
		Name: Names[4], Title: "Agents", Summary: "How each agent’s runs ended, with its success rate, retries and cost.", Data: records,
		Head: []string{"Agent", "Runs", "Completed", "Failed", "Success", "Retries", "Cost"},
	}
	if len(records) == 0 {
		f.empty("No run has ended in these days.")
		return f
	}
	keys := []key{{"Completed", green}, {"Failed", red}, {"Blocked or stopped", grey}}
	for i, r := range records {
		rate, cost := "–", "unknown"
		if r.SuccessRate != nil {
			rate = fmt.Sprintf("%.0f%%", 100**r.SuccessRate)
		}
		value := fmt.Sprintf("%s · %d retried", rate, r.Retries)
		if r.CostUSD != nil {
			cost = say.ShortCost(wire.Cost{CostUSD: r.CostUSD, Unpriced: r.Unpriced, Estimated: r.Estimated, Incomplete: r.Incomplete})
			value += " · " + cost
		}
		f.Rows = append(f.Rows, []string{r.Agent, strconv.Itoa(r.Runs), strconv.Itoa(r.Completed), strconv.Itoa(r.Failed), rate, strconv.Itoa(r.Retries), cost})
		if i >= rowsDrawn {
			continue
		}
		x, y := 120.0, f.row(fit(r.Agent, 16), value)
		for part, runs := range []int{r.Completed, r.Failed, r.Runs - r.Completed - r.Failed} {
			length := 160 * float64(runs) / float64(records[0].Runs)
			f.box(x, y, length, 13, keys[part].colour, fmt.Sprintf("%s: %d", keys[part].name, runs))
			x += length
		}
	}
	f.legend(keys...)
	return f
}

// bands returns the marks of a bar, 100 wide, that shows where a plan's cards stand.
func bands(stages wire.Stages, total int) []mark {
	var f Figure
	x := 0.0
	for i, n := range stacked(stages) {
		if n > 0 {
			length := 100 * float64(n) / float64(total)
			f.box(x, 0, length, 1, stageKeys[i].colour, fmt.Sprintf("%s: %d", stageKeys[i].name, n))
			x += length
		}
	}
	return f.marks
}
