package input_test

import (
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/input"
)

func TestSinceTakesATimeOfDayInTheReadersZone(t *testing.T) {
	now := time.Date(2027, 1, 31, 8, 0, 0, 0, time.FixedZone("", 2*60*60))
	for text, want := range map[string]string{"18:00": "2027-01-30T18:00:00Z", input.WithZone("18:00", now): "2027-01-30T16:00:00Z"} {
		if got, err := input.ParseSince(text, now); err != nil || got.Format(time.RFC3339) != want {
			t.Errorf("%s: got %v, %v; want %s", text, got, err, want)
		}
	}
}
