package notify

import (
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestQuietHoursFollowThePersonsClocks(t *testing.T) {
	nights := choices{TimeZone: "Europe/Berlin", QuietFrom: "22:00", QuietUntil: "07:00"}
	for now, want := range map[string]string{
		"2027-01-10T20:59:00Z": "",
		"2027-01-10T21:00:00Z": "2027-01-11T06:00:00Z",
		"2027-01-11T05:59:00Z": "2027-01-11T06:00:00Z",
		"2027-01-11T06:00:00Z": "",
		"2027-03-27T21:30:00Z": "2027-03-28T05:00:00Z", // the clocks go forward
		"2027-10-30T20:30:00Z": "2027-10-31T06:00:00Z", // and back
	} {
		at, _ := time.Parse(time.RFC3339, now)
		var got string
		if end, quiet := nights.quietUntil(at); quiet {
			got = end.UTC().Format(time.RFC3339)
		}
		expect.Equal(t, "the end of the quiet at "+now, got, want)
	}
}
