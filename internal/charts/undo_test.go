package charts

import (
	"slices"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestAnUndoneMoveLeavesTheChartsAsTheyWere(t *testing.T) {
	now := time.Now()
	daysAgo := func(n int, to stage) step { return step{at: now.AddDate(0, 0, -n).Unix(), to: to} }
	measure := func(steps []step) wire.Charts {
		c := &card{TaskID: "a"}
		for _, s := range steps {
			c.addStep(time.Unix(s.at, 0), s.to, s.undoes)
		}
		week := sheet{period: period{days: 7, now: now}, totals: totals{}}
		week.totals.add(c)
		week.list(c)
		return week.measure()
	}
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
		back := daysAgo(0, c.before[len(c.before)-1].to)
		back.undoes = true
		after := slices.Concat(c.before, []step{daysAgo(0, c.moved), back})
		expect.Equal(t, name, measure(after), measure(c.before))
	}
}
