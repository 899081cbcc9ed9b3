package input

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// ParseSince reads a time in RFC 3339, or how long ago it was, such as 90m, 12h or 7d. Empty is a day ago.
func ParseSince(text string, now time.Time) (time.Time, error) {
	text = WithZone(cmp.Or(strings.TrimSpace(text), "24h"), now.UTC())
	if at, err := time.Parse(time.RFC3339, text); err == nil && at.UTC().Year() > 0 && at.UTC().Year() < 10_000 {
		return at.UTC(), nil
	}
	ago, err := time.ParseDuration(text)
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16)
		ago = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || ago < 0 {
		return time.Time{}, fault.Invalid("since", "invalid_value", "cannot be %s; give a time such as 18:00 or 2027-01-31T18:00:00Z, or how long ago, such as 12h or 7d", say.Quote(text))
	}
	return now.Add(-ago).UTC().Truncate(time.Second), nil
}

// WithZone writes a local time as ParseSince takes it, and leaves any other text as it is. A time of day is the last one that has passed.
func WithZone(text string, now time.Time) string {
	if clock, err := time.Parse("15:04", text); err == nil {
		at := time.Date(now.Year(), now.Month(), now.Day(), clock.Hour(), clock.Minute(), 0, 0, now.Location())
		if at.After(now) {
			at = at.AddDate(0, 0, -1)
		}
		return at.Format(time.RFC3339)
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", "2006-01-02T15:04"} {
		if at, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return at.Format(time.RFC3339)
		}
	}
	return text
}

// ReadToday returns the date that a reader says it is, or else today in UTC.
func ReadToday(today string, now time.Time) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, cmp.Or(today, now.UTC().Format(time.DateOnly)))
	if err != nil || day.Year() < 2 || day.Year() > 9997 {
		return day, fault.Invalid("today", "invalid_value", "must be a date such as 2027-01-31")
	}
	return day, nil
}

// CleanExpiry returns an expires_at, which may be absent, as it is stored.
func CleanExpiry(at *time.Time, now time.Time) (*time.Time, error) {
	switch {
	case at == nil:
		return nil, nil
	case !at.After(now):
		return nil, fault.Invalid("expires_at", "invalid_value", "is in the past; give a later time, or leave it out")
	case at.UTC().Year() > 9999:
		return nil, fault.Invalid("expires_at", "invalid_value", "is too far off; leave it out instead")
	}
	return new(at.UTC().Truncate(time.Microsecond)), nil
}
