package milestones

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestABurnUpTellsWhatWasPlannedFromWhatCameLater(t *testing.T) {
	at := func(day, hour int) time.Time { return time.Date(2027, 1, day, hour, 0, 0, 0, time.UTC) }
	const joins, leaves, done, archived = `"milestone_id":"m"`, `"milestone_id":null`, `"state":"done"`, `"archived":true`
	log := []struct {
		at        time.Time
		task, set string
	}{
		{at(1, 9), "a", joins}, {at(2, 9), "b", joins}, {at(2, 9), "c", joins}, {at(2, 10), "x", done},
		{at(2, 12), "a", done}, {at(2, 13), "d", joins},
		{at(3, 9), "a", archived}, {at(3, 9), "b", archived}, {at(3, 10), "x", joins},
		{at(5, 9), "c", leaves}, {at(5, 9), "x", `"state":"ready"`},
	}
	for name, c := range map[string]struct {
		wire.Milestone
		want string
	}{
		"from its start": {wire.Milestone{Start: new("2027-01-02")}, "3 +2 -2; 02: 1/4 +1 -0; 03: 2/4 +1 -1; 04: 2/4 +0 -0; 05: 1/3 +0 -1"},
		"with no start":  {wire.Milestone{}, "1 +4 -2; 01: 0/1 +0 -0; 02: 1/4 +3 -0; 03: 2/4 +1 -1; 04: 2/4 +0 -0; 05: 1/3 +0 -1"},
		"still to start": {wire.Milestone{Start: new("2027-02-01")}, "3 +0 -0; 05: 1/3 +0 -0"},
		"closed":         {wire.Milestone{Start: new("2027-01-03"), ClosedAt: new(at(4, 9))}, "4 +0 -0; 03: 2/4 +0 -0; 04: 2/4 +0 -0"},
	} {
		c.ID, c.CreatedAt = "m", at(1, 0)
		h := history{Milestone: c.Milestone, cards: map[string]card{}}
		for _, e := range log {
			expect.Same(t, h.take(fmt.Sprintf(`{"task_id":%q,"at":%q,"set":{%s}}`, e.task, e.at.Format(time.RFC3339), e.set)), nil)
		}
		b := h.burnUp(at(5, 20))
		got := []string{fmt.Sprintf("%d +%d -%d", b.Planned, b.Added, b.Removed)}
		for _, d := range b.Days {
			got = append(got, fmt.Sprintf("%s: %d/%d +%d -%d", d.Date[8:], d.Done, d.Scope, d.Added, d.Removed))
		}
		expect.Equal(t, name, strings.Join(got, "; "), c.want)
		if later := h.burnUp(at(900, 0)); c.Open() {
			expect.Equal(t, name+", years later", []int{len(later.Days), later.Days[0].Scope, later.Added}, []int{maxDays, 3, b.Added})
		}
	}
}
