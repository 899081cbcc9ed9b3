package outlook

import (
	"time"

	"github.com/planboard-dev/planboard/internal/calendar"
)

const (
	// People's hours are learned once they have acted minDeeds times, on minDays days. They hold all but strayShare of that.
	minDeeds, minDays = 20, 4
	strayShare        = 0.02
)

// hours returns the part of a day in which the plan's people do things. Without it each night would count as a slow spell,
// and a card that an agent finishes at 2 could be reviewed at 3.
func (p *past) hours() calendar.Hours {
	var inHour [24]float64
	deeds, days, zone := 0.0, map[int]bool{}, p.Calendar.Location()
	count := func(at time.Time) {
		inHour[at.In(zone).Hour()]++
		deeds, days[at.In(zone).YearDay()] = deeds+1, true
	}
	for _, i := range p.samples {
		c := p.Cards[i]
		for _, v := range c.Verdicts {
			count(v.At)
		}
		for _, step := range c.Steps {
			if !c.byAgent() && step.To >= Active {
				count(step.At)
			}
		}
	}
	if deeds < minDeeds || len(days) < minDays {
		return calendar.AllDay
	}
	return shortestWith(inHour, deeds*(1-strayShare))
}

func shortestWith(inHour [24]float64, enough float64) calendar.Hours {
	for length := 1; length < 24; length++ {
		for from := range 24 {
			sum := 0.0
			for hour := from; hour < from+length; hour++ {
				sum += inHour[hour%24]
			}
			if sum >= enough {
				return calendar.Hours{From: from, Length: length}
			}
		}
	}
	return calendar.AllDay
}
