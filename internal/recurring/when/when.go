// Package when reads a schedule, in words or as cron, and gives its occasions.
package when

import (
	"regexp"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// Schedule is when something recurs, by the clock on a wall.
type Schedule struct {
	// Cron is always set, and Words only if it was said in them.
	Cron, Words string
	spec        cron.Schedule
}

// Cron has 7 for Sunday too, which the library does not take.
var sundayAs7 = strings.NewReplacer("7-7", "0", "-7", "-6,0", "7", "0")

var looksLikeCron = regexp.MustCompile(`^(@(yearly|annually|monthly|weekly|daily|hourly)|[\d*][^\s=]*( [^\s=]+){4})$`)

// Read returns the schedule that a text starts with, and what follows that after a comma.
func Read(text string) (s Schedule, rest string, _ error) {
	text = strings.Join(strings.Fields(text), " ")
	if err := input.CheckChars("cron", text, 1200); err != nil {
		return s, "", err
	}
	if s.Cron = text; !looksLikeCron.MatchString(text) {
		s, rest = readSentence(text)
	}
	if s.Cron == "" {
		return s, "", fault.Invalid("cron", "invalid_value", `cannot be %s; write such as "every Monday at 9", "every weekday at 17:30", `+
			`"every month on the 1st", or five fields of cron such as "0 9 * * 1"`, say.Quote(text))
	}
	fields := strings.Fields(s.Cron)
	if last := len(fields) - 1; last == 4 && !strings.Contains(fields[last], "/") {
		fields[last] = sundayAs7.Replace(fields[last])
	}
	spec, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return s, "", fault.Invalid("cron", "invalid_value", "cannot be %s (%v); its fields are minute, hour, day, month and weekday", say.Quote(s.Cron), err)
	}
	if s.spec = spec; spec.Next(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return s, "", fault.Invalid("cron", "invalid_value", "names a day that never comes; check its day and month")
	}
	return s, rest, nil
}

// Next returns the first occasion after a moment. It goes by the wall, so a time that the clocks repeat comes once, and
// one that they skip comes that much later.
func (s Schedule) Next(after time.Time, zone *time.Location) time.Time {
	for wall := s.spec.Next(onTheWall(after, zone)); !wall.IsZero(); wall = s.spec.Next(wall) {
		at := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), 0, 0, zone)
		at = at.Add(max(0, wall.Sub(onTheWall(at, zone))))
		if at.After(after) {
			return at.UTC()
		}
	}
	return after.AddDate(100, 0, 0) // the library looks five years ahead, and 2100 has no 29 February
}

// onTheWall returns what a zone's clocks show, as if that were UTC.
func onTheWall(at time.Time, zone *time.Location) time.Time {
	_, offset := at.In(zone).Zone()
	return at.UTC().Add(time.Duration(offset) * time.Second)
}
