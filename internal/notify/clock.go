package notify

import (
	"cmp"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// clock is a time of day, such as 08:00, or empty for none.
type clock string

const clockLayout = "15:04"

func (c *clock) edit(field string, in wire.Optional[string]) error {
	if !in.Given {
		return nil
	}
	text := strings.TrimSpace(in.Value)
	if text == "" {
		*c = ""
		return nil
	}
	at, err := time.Parse(clockLayout, text)
	if err != nil {
		return fault.Invalid(field, "invalid_value", "%s is not a time of day; write it as HH:MM, such as 07:30 or 22:00", say.Quote(text))
	}
	*c = clock(at.Format(clockLayout))
	return nil
}

// around returns the last time that the clocks of now's zone showed c, and the next time that they will.
func (c clock) around(now time.Time) (last, next time.Time) {
	at, _ := time.Parse(clockLayout, string(c)) // edit has checked it
	inDays := func(days int) time.Time {
		return time.Date(now.Year(), now.Month(), now.Day()+days, at.Hour(), at.Minute(), 0, 0, now.Location())
	}
	if inDays(0).After(now) {
		return inDays(-1), inDays(0)
	}
	return inDays(0), inDays(1)
}

func (c choices) zone() *time.Location {
	zone, _ := input.ReadZone("time_zone", c.TimeZone) // none is set, or it is no longer known
	return cmp.Or(zone, time.UTC)
}

func (c choices) digestAt() clock { return cmp.Or(c.DigestAt, usualDigestAt) }

// quietUntil returns the end of the quiet hours that now is in, if it is in any.
func (c choices) quietUntil(now time.Time) (end time.Time, quiet bool) {
	if c.QuietFrom == "" {
		return end, false
	}
	began, _ := c.QuietFrom.around(now.In(c.zone()))
	ended, end := c.QuietUntil.around(now.In(c.zone()))
	return end, began.After(ended)
}
