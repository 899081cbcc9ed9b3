package say

import (
	"fmt"
	"math"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// Outlook gives an outlook in a line, such as "85% by 9 January, for $140 to $190".
func Outlook(o wire.Outlook) string {
	switch {
	case o.Cards == 0 && len(o.LeftOut) > 0:
		return "No date: every card that is left is stuck"
	case o.Cards == 0:
		return "Nothing is left to do"
	case o.Finish.P85 == nil && o.Trials == 0:
		return "No date yet: too little history"
	case o.Finish.P85 == nil:
		return "No date: over ten years"
	}
	line := "85% by " + LongDate(*o.Finish.P85, o.AsOf)
	if o.CostUSD.P85 == nil || *o.CostUSD.P85 == 0 {
		return line
	}
	low, high := roughDollars(*o.CostUSD.P50), roughDollars(*o.CostUSD.P85)
	if line += ", for " + low; high != low {
		line += " to " + high
	}
	if o.CostEstimated {
		line += " (with estimates)"
	}
	return line
}

// LongDate writes a date such as 2027-01-09 with its month's name, and with its year if that is more than half a year off.
func LongDate(date string, now time.Time) string {
	day, err := time.Parse(time.DateOnly, date)
	switch {
	case err != nil:
		return date
	case day.Sub(now).Abs() > 183*24*time.Hour:
		return day.Format("2 January 2006")
	}
	return day.Format("2 January")
}

func roughDollars(usd float64) string {
	if usd < 10 {
		return Dollars(usd)
	}
	return fmt.Sprintf("$%.0f", usd)
}

// Chance writes a share of trials, which can never show that something is certain or impossible.
func Chance(share float64) string {
	switch {
	case share > 0.99:
		return "over 99%"
	case share < 0.01:
		return "under 1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// About writes a length of time in the one unit that suits it.
func About(seconds int64) string {
	in := func(unit float64, noun string) string { return Count(int(math.Round(float64(seconds)/unit)), noun) }
	switch {
	case seconds >= 48*3600:
		return in(24*3600, "day")
	case seconds >= 90*60:
		return in(3600, "hour")
	}
	return in(60, "minute")
}

// Basis says how much history an outlook rests on.
func Basis(o wire.Outlook) string {
	if o.Since == nil {
		return "No card has been finished here yet."
	}
	return fmt.Sprintf("It rests on %s since %s.", Count(o.Samples, "finished card"), LongDate(*o.Since, o.AsOf))
}

// Record says how often the 85% date has held.
func Record(r wire.OutlookRecord) string {
	if r.P85.Of == 0 {
		return "No past 85% date has come yet."
	}
	return fmt.Sprintf("The 85%% date held %d of %s, and the 50%% date %d of %d.", r.P85.Held, Count(r.P85.Of, "time"), r.P50.Held, r.P50.Of)
}
