// Package calendar says on which days people work, and counts time by them.
package calendar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

const maxHolidays = 1000

var week = []string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}

// Week returns the names of the days, from Monday.
func Week() []string { return slices.Clone(week) }

// Calendar is a checked wire.Calendar. Its lists are words with spaces between, so that two calendars compare with ==.
// In the zero Calendar every day counts, in UTC.
type Calendar struct {
	Zone     string `json:"zone"`
	Days     string `json:"days"`
	Holidays string `json:"holidays"`
}

// Clean checks a calendar, and fills in its defaults.
func Clean(in wire.Calendar) (c Calendar, err error) {
	zone, err := input.ReadZone("calendar.time_zone", cmp.Or(in.TimeZone, "UTC"))
	if err != nil {
		return c, err
	}
	days, err := cleanDays(in.WorkingDays)
	if err != nil {
		return c, err
	}
	holidays, err := cleanHolidays(in.Holidays)
	return Calendar{Zone: zone.String(), Days: strings.Join(days, " "), Holidays: strings.Join(holidays, " ")}, err
}

func cleanDays(days []string) ([]string, error) {
	if days == nil {
		return week[:5], nil
	}
	if len(days) == 0 {
		return nil, fault.Invalid("calendar.working_days", "invalid_value", "is empty; name at least one day, such as mon")
	}
	for i, day := range days {
		if err := input.CheckChoice(fmt.Sprintf("calendar.working_days[%d]", i), day, week); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(Week(), func(day string) bool { return !slices.Contains(days, day) }), nil
}

func cleanHolidays(dates []string) ([]string, error) {
	if len(dates) > maxHolidays {
		return nil, fault.Invalid("calendar.holidays", "too_many", "has %d dates; keep it to %d", len(dates), maxHolidays)
	}
	for i, date := range dates {
		if _, err := time.Parse(time.DateOnly, date); err != nil {
			return nil, fault.Invalid(fmt.Sprintf("calendar.holidays[%d]", i), "invalid_value", "must be a date such as 2027-01-01")
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(dates))), nil
}

// Of returns a plan's calendar, which was checked when it was written.
func Of(shown *wire.Calendar) Calendar {
	if shown == nil {
		return Calendar{}
	}
	return Calendar{Zone: shown.TimeZone, Days: strings.Join(shown.WorkingDays, " "), Holidays: strings.Join(shown.Holidays, " ")}
}

// Wire returns the calendar as callers see it, or nil for none.
func (c Calendar) Wire() *wire.Calendar {
	if c == (Calendar{}) {
		return nil
	}
	return &wire.Calendar{TimeZone: c.Zone, WorkingDays: strings.Fields(c.Days), Holidays: strings.Fields(c.Holidays)}
}

// Location returns the calendar's time zone.
func (c Calendar) Location() *time.Location {
	zone, err := time.LoadLocation(c.Zone)
	if err != nil { // a restored plan may name a zone that this build lacks
		return time.UTC
	}
	return zone
}

// Today returns the calendar's date at a moment, as midnight in UTC.
func (c Calendar) Today(now time.Time) time.Time {
	year, month, day := now.In(c.Location()).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// workdays tells working days from others.
type workdays struct {
	weekdays [7]bool
	inWeek   int
	// holidays are those that fall on a working day of the week, in order.
	holidays []time.Time
}

func (c Calendar) workdays() (w workdays) {
	for i, name := range week {
		if c.Days == "" || strings.Contains(c.Days, name) {
			w.weekdays[(i+1)%7] = true
			w.inWeek++
		}
	}
	for date := range strings.FieldsSeq(c.Holidays) {
		if day, err := time.Parse(time.DateOnly, date); err == nil && w.weekdays[day.Weekday()] {
			w.holidays = append(w.holidays, day)
		}
	}
	return w
}

func (w workdays) has(date time.Time) bool {
	_, holiday := slices.BinarySearchFunc(w.holidays, date, time.Time.Compare)
	return w.weekdays[date.Weekday()] && !holiday
}

// Counter returns a function that gives the nth working day, where 0 is the first on or after a date.
func (c Calendar) Counter(from time.Time) func(n int) time.Time {
	w := c.workdays()
	nthWeekday := func(n int) time.Time {
		day := from.AddDate(0, 0, n/w.inWeek*7)
		for left := n % w.inWeek; left > 0 || !w.weekdays[day.Weekday()]; day = day.AddDate(0, 0, 1) {
			if w.weekdays[day.Weekday()] {
				left--
			}
		}
		return day
	}
	first, _ := slices.BinarySearchFunc(w.holidays, from, time.Time.Compare)
	return func(n int) time.Time {
		day := nthWeekday(n)
		for _, holiday := range w.holidays[first:] {
			if holiday.After(day) {
				break
			}
			n++
			day = nthWeekday(n)
		}
		return day
	}
}
