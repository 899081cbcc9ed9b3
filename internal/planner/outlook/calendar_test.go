package outlook_test

import (
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/calendar"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestWorkingDaysAreCountedAsByHand(t *testing.T) {
	days, _ := calendar.Clean(wire.Calendar{WorkingDays: []string{"thu", "mon", "sun"}, Holidays: []string{"2027-01-11", "2027-01-12", "2027-01-14", "2026-01-01"}})
	from := days.Today(friday)
	nth, n := days.Counter(from), 0
	for day := from; n < 20; day = day.AddDate(0, 0, 1) {
		works := day.Weekday() == time.Thursday || day.Weekday() == time.Monday || day.Weekday() == time.Sunday
		if holiday := day.Month() == time.January && (day.Day() == 11 || day.Day() == 14); works && !holiday {
			expect.Equal(t, "a working day", nth(n), day)
			n++
		}
	}
	expect.Equal(t, "with no calendar", calendar.Calendar{}.Counter(from)(9), from.AddDate(0, 0, 9))
}

func TestTheClockStandsStillOverAWeekendInWhichClocksChange(t *testing.T) {
	days, _ := calendar.Clean(wire.Calendar{TimeZone: "Europe/Berlin"})
	now := time.Date(2027, 3, 26, 16, 0, 0, 0, days.Location())
	clock := days.Clock(calendar.Hours{From: 9, Length: 8}, now, now.AddDate(0, 0, -7), now.AddDate(0, 0, 30))
	end := clock.After(0, 3*3600)
	expect.Equal(t, "three hours from Friday at 4", now.Add(time.Duration(end)*time.Second).Format("Mon 15:04"), "Mon 11:00")
	expect.Equal(t, "and back", clock.Reading(end)-clock.Reading(0), 3*3600)
}
