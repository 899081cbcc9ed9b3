package chart

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// maxDaysAhead is how far past its last day a burn-up is drawn, to reach the due date.
const maxDaysAhead = 366

// BurnUp draws a milestone's scope, with what was added and removed after it began, under what is done. b must have a day.
func BurnUp(m wire.Milestone, b wire.BurnUp) Figure {
	f := Figure{Name: "burn-up", Title: "Burn-up", Summary: say.BurnUp(b) + ".", Data: b, Head: []string{"Day", "Cards", "Done", "Added", "Removed"}}
	added, removed := b.Added, b.Removed
	for _, day := range b.Days { // which leaves those of the days before
		added, removed = added-day.Added, removed-day.Removed
	}
	var dates []string
	var gone, scope, planned, done []int
	for _, day := range b.Days {
		added, removed = added+day.Added, removed+day.Removed
		dates = append(dates, day.Date)
		gone, scope = append(gone, day.Scope+removed), append(scope, day.Scope)
		planned, done = append(planned, max(day.Scope-added, 0)), append(done, day.Done)
		f.Rows = append(f.Rows, []string{day.Date, strconv.Itoa(day.Scope), strconv.Itoa(day.Done), strconv.Itoa(day.Added), strconv.Itoa(day.Removed)})
	}
	if m.Open() && m.Due != nil {
		dates = onTo(dates, *m.Due)
	}
	x, each := slots(len(dates))
	y := f.axes(float64(slices.Max(gone)), "", dates, x)
	// steps traces some counts, as a level for each day.
	steps := func(counts []int) string {
		var path strings.Builder
		fmt.Fprintf(&path, "M%g %.1f", left, y(float64(counts[0])))
		for i, n := range counts {
			fmt.Fprintf(&path, "V%.1fH%.1f", y(float64(n)), x(i)+each/2)
		}
		return path.String()
	}
	keys := []key{{"Done", green}, {"Planned", grey}, {"Added", amber}, {"Removed", red}}
	for layer, counts := range slices.Backward([][]int{done, planned, scope, gone}) { // each is painted over the taller one behind it
		f.fill(fmt.Sprintf("%sV%gH%gz", steps(counts), bottom, left), keys[layer].colour, keys[layer].name)
	}
	f.marks = append(f.marks, mark{path: steps(scope), fill: "none", stroke: "currentColor", opacity: "1", tip: "Scope"})
	if m.Due != nil && slices.Contains(dates, *m.Due) {
		line := fmt.Sprintf("M%.1f %gV%g", x(slices.Index(dates, *m.Due))+each/2, top, bottom)
		f.marks = append(f.marks, mark{path: line, fill: "none", stroke: blue, opacity: "1", tip: "Due " + dayName(*m.Due)})
		keys = append(keys, key{"Due", blue})
	}
	f.legend(keys...)
	return f
}

// onTo returns some dates with those that follow them, up to the last.
func onTo(dates []string, last string) []string {
	day, _ := time.Parse(time.DateOnly, dates[len(dates)-1]) // the burn-up wrote it
	for range maxDaysAhead {
		if day = day.AddDate(0, 0, 1); day.Format(time.DateOnly) > last {
			break
		}
		dates = append(dates, day.Format(time.DateOnly))
	}
	return dates
}
