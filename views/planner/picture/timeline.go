// Package picture lays out the planner's pictures, in pixels. The views draw them as SVG.
package picture

import (
	"cmp"
	"math"
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

// Box is a card's place in a picture.
type Box struct {
	wire.TaskName
	X, Y, Width, Height float64
	Critical            bool
}

// Timeline has a row for each slot of each agent, and a bar for each card.
type Timeline struct {
	Width, Height float64
	Rows          []Row
	Bars          []Bar
	Ticks         []Tick
	// Omitted counts the cards, last to start, that are left out.
	Omitted int
}

// Row is an agent's band of the timeline.
type Row struct {
	Agent     string
	Y, Height float64
}

// Bar is a card on the timeline.
type Bar struct {
	Box
	Agent      string
	Start, End float64
}

// Tick is a mark on the time axis.
type Tick struct{ X, At float64 }

// The timeline's measures.
const (
	AxisHeight = 40
	laneHeight = 30
	rowPadding = 4
	margin     = 8
	maxBars    = 1000
)

// TimelineOf makes the picture as wide as it takes for most bars to show their numbers.
func TimelineOf(s wire.Schedule) (t Timeline) {
	items := s.Items[:min(len(s.Items), maxBars)]
	lanes, end := map[string]int{}, 0.0
	var lengths []float64
	for _, item := range items {
		if lanes[item.Agent] == 0 {
			t.Rows = append(t.Rows, Row{Agent: item.Agent})
		}
		lanes[item.Agent], end = max(lanes[item.Agent], item.Lane+1), max(end, item.End)
		if item.End > item.Start {
			lengths = append(lengths, item.End-item.Start)
		}
	}
	slices.SortFunc(t.Rows, func(a, b Row) int { return cmp.Compare(a.Agent, b.Agent) })
	t.Height, t.Omitted = AxisHeight, len(s.Items)-len(items)
	tops := map[string]float64{}
	for i, row := range t.Rows {
		t.Rows[i].Y, t.Rows[i].Height = t.Height, float64(lanes[row.Agent]*laneHeight+2*rowPadding)
		tops[row.Agent], t.Height = t.Height+rowPadding, t.Height+t.Rows[i].Height
	}

	const leastWidth, mostWidth, numberWidth, lastLabel = 860, 8000, 44, 88
	slices.Sort(lengths)
	end = cmp.Or(end, 1)
	scale := leastWidth / end
	if len(lengths) > 0 {
		scale = min(max(scale, numberWidth/lengths[len(lengths)/10]), mostWidth/end)
	}
	t.Width = math.Ceil(margin + end*scale + lastLabel)
	critical := setOf(s.CriticalPath)
	for _, item := range items {
		box := Box{
			TaskName: item.TaskName, X: math.Round(margin + item.Start*scale), Y: tops[item.Agent] + float64(item.Lane*laneHeight) + 2,
			Height: laneHeight - 4, Critical: critical[item.TaskID],
		}
		box.Width = max(4, math.Round(margin+item.End*scale)-box.X-2)
		t.Bars = append(t.Bars, Bar{box, item.Agent, item.Start, item.End})
	}
	step := roundStep(80 / scale)
	for n := 0.0; n*step <= end; n++ {
		t.Ticks = append(t.Ticks, Tick{math.Round(margin + n*step*scale), n * step})
	}
	return t
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is no less than least.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, times := range []float64{1, 2, 5} {
		if times*power >= least {
			return times * power
		}
	}
	return 10 * power
}
