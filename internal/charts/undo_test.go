package charts

import (
	"slices"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestAnUndoneMoveLeavesTheChartsAsTheyWere(t *testing.T) {
	now := time.Now()
	daysAgo := func(n int, to stage) step { return stepOf(now.AddDate(0, 0, -n), 0, to) }
	for name, c := range map[string]struct {
		before []step
		moved  stage
	}{
		"finished":               {[]step{daysAgo(5, ready), daysAgo(4, active), daysAgo(3, done)}, ready},
		"finished with no start": {[]step{daysAgo(5, ready), daysAgo(3, done)}, active},
		"made done":              {[]step{daysAgo(5, done)}, review},
		"not started":            {[]step{daysAgo(5, ready)}, active},
		"in progress":            {[]step{daysAgo(5, ready), daysAgo(4, active)}, done},
	} {
		back := daysAgo(0, c.before[len(c.before)-1].to())
		back.move |= undoBit
		after := slices.Concat(c.before, []step{daysAgo(0, c.moved), back})
		expect.Equal(t, name, measure(after, []taskKey{1}, nil, 7, now), measure(c.before, []taskKey{1}, nil, 7, now))
	}
}
