package chart

import (
	"fmt"
	"math"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Spread draws on which dates an outlook's trials ended. It must have some.
func Spread(o wire.Outlook) Figure {
	f := Figure{
		Name: "spread", Title: "When it ends", Head: []string{"Date", "Done by then"},
		Summary: fmt.Sprintf("The share of %d trials that ended on each date.", o.Trials),
	}
	dates, shares, most, before := make([]string, len(o.Spread)), make([]float64, len(o.Spread)), 0.0, 0.0
	for i, point := range o.Spread {
		dates[i], shares[i], before = point.Date, 100*(point.Chance-before), point.Chance
		most = max(most, shares[i])
		f.Rows = append(f.Rows, []string{point.Date, say.Chance(point.Chance)})
	}
	room := (right - left) / float64(len(dates))
	x := func(i int) float64 { return left + room*(float64(i)+0.5) }
	y, bar := f.axes(most, "%", dates, x), math.Min(0.8*room, 48)
	keys := []key{{"Up to 50%", green}, {"Up to 85%", blue}, {"Later", grey}}
	for i, point := range o.Spread {
		colour := keys[0].colour
		if i > 0 && o.Spread[i-1].Chance >= 0.85 {
			colour = keys[2].colour
		} else if i > 0 && o.Spread[i-1].Chance >= 0.5 {
			colour = keys[1].colour
		}
		f.box(x(i)-bar/2, y(shares[i]), bar, bottom-y(shares[i]), colour, fmt.Sprintf("By %s: %s", dayName(point.Date), say.Chance(point.Chance)))
	}
	if o.Due != nil && o.Due.Date >= dates[0] && o.Due.Date <= dates[len(dates)-1] {
		f.markDue(o.Due.Date, dates, room)
		keys = append(keys, key{"Due", red})
	}
	f.legend(keys...)
	return f
}

// markDue draws a line after the last date that meets a due date.
func (f *Figure) markDue(due string, dates []string, room float64) {
	at := left
	for _, date := range dates {
		if date <= due {
			at += room
		}
	}
	f.box(at-1, top, 2, bottom-top, red, "Due on "+dayName(due))
}
