package outlook_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/calendar"
	"github.com/planboard-dev/planboard/internal/planner/outlook"
	"github.com/planboard-dev/planboard/internal/testkit/backtest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/testkit/simteam"
	"github.com/planboard-dev/planboard/wire"
)

// friday is where the made-up plans stand.
var friday = time.Date(2027, 1, 8, 0, 30, 0, 0, time.UTC)

// plan has a history in which every card went alike, so that the right answer can be worked out by hand.
type plan struct{ outlook.Plan }

// finished gives a plan 30 cards that an agent did one after another, for $2 each. Each then waited for its review, if that takes time.
func finished(work, review time.Duration) *plan {
	p := &plan{outlook.Plan{Now: friday, Slots: map[string]int{"coder": 1}}}
	at := friday.AddDate(0, 0, -7).Add(-30 * (work + review))
	for range 30 {
		c := p.add(1)
		c.Made, c.Wanted, c.Runs = at, false, []outlook.Run{{At: at, USD: new(2.0), Tokens: 1000}}
		c.Steps = []outlook.Step{{At: at, To: outlook.Active}}
		if at = at.Add(work); review > 0 {
			c.Steps = append(c.Steps, outlook.Step{At: at, To: outlook.Review})
			at = at.Add(review)
			c.Verdicts = []outlook.Verdict{{At: at, By: "lead"}}
		}
		c.Steps = append(c.Steps, outlook.Step{At: at, To: outlook.Done})
	}
	return p
}

// add adds open cards for the agent, and returns the last.
func (p *plan) add(count int, deps ...string) *outlook.Card {
	for range count {
		n := len(p.Cards) + 1
		p.Cards = append(p.Cards, outlook.Card{
			TaskName: wire.TaskName{TaskID: fmt.Sprint(n), Number: n}, Made: friday, Effort: 1, Agents: []string{"coder"}, Deps: deps,
			Wanted: true, Repo: "app", NeedsReview: n > 1 && len(p.Cards[0].Verdicts) > 0,
		})
	}
	return &p.Cards[len(p.Cards)-1]
}

func (p *plan) chain(length int) {
	for range length {
		p.add(1, fmt.Sprint(len(p.Cards)))
	}
}

func (p *plan) forecast() wire.Outlook { return outlook.Forecast(p.Plan, outlook.Question{}) }

func summary(o wire.Outlook) string {
	if o.Finish.P50 == nil {
		return "no date"
	}
	cost := "unknown"
	if o.CostUSD.P50 != nil {
		cost = fmt.Sprint("$", *o.CostUSD.P50)
	}
	return fmt.Sprintf("%s to %s, %s, %s", (*o.Finish.P50)[5:], (*o.Finish.P95)[5:], cost, o.Causes[0].Kind)
}

func weekdays() calendar.Calendar {
	days, _ := calendar.Clean(wire.Calendar{})
	return days
}

func TestWhatCanBeWorkedOutByHand(t *testing.T) {
	const hour = time.Hour
	for _, c := range []struct {
		name         string
		work, review time.Duration
		change       func(*plan)
		want         string
	}{
		{"one slot takes cards in turn", 6 * hour, 0, func(p *plan) { p.add(10) }, "01-10 to 01-10, $20, slots"},
		{"more slots are quicker", 6 * hour, 0, func(p *plan) { p.add(10); p.Slots["coder"] = 10 }, "01-08 to 01-08, $20, work"},
		{"but not past the plan's runs at once", 6 * hour, 0, func(p *plan) { p.add(10); p.Slots["coder"], p.RunsAtOnce = 10, 2 }, "01-09 to 01-09, $20, slots"},
		{"nor for a chain", 6 * hour, 0, func(p *plan) { p.chain(10); p.Slots["coder"] = 10 }, "01-10 to 01-10, $20, work"},
		{"agents work through the weekend", 6 * hour, 0, func(p *plan) { p.add(10); p.Calendar = weekdays() }, "01-10 to 01-10, $20, slots"},
		{"a cap of $4 allows two a day", hour, 0, func(p *plan) { p.add(10); p.USDPerDay = 4 }, "01-12 to 01-12, $20, caps"},
		{"so does one of 2,000 tokens", hour, 0, func(p *plan) { p.add(10); p.TokensPerDay = 2000 }, "01-12 to 01-12, $20, caps"},
		{"effort scales time and cost", 6 * hour, 0, func(p *plan) { p.add(1).Effort = 10 }, "01-10 to 01-10, $20, work"},
		{"unwanted cards compete, and cost nothing", 30 * hour, 0, func(p *plan) { p.add(1).Wanted = false; p.add(1) }, "01-10 to 01-10, $2, work"},
		{"unless they are in the backlog", 30 * hour, 0, func(p *plan) {
			c := p.add(1)
			c.Wanted, c.Steps = false, []outlook.Step{{At: friday, To: outlook.Backlog}}
			p.add(1)
		}, "01-09 to 01-09, $2, work"},
		{"a parent comes after its subtasks", 30 * hour, 0, func(p *plan) { p.add(1); p.add(1).ParentID = "31"; p.Slots["coder"] = 2 }, "01-10 to 01-10, $4, work"},
		{"reviews come one at a time", hour, 22 * hour, func(p *plan) { p.add(4) }, "01-11 to 01-11, $8, reviews"},
		{"a card in review is not done", hour, 40 * hour, func(p *plan) { p.add(1).Steps = []outlook.Step{{At: friday, To: outlook.Review}} }, "01-09 to 01-09, $0, reviews"},
		{"a chain waits for each review", 12 * hour, 11 * hour, func(p *plan) { p.chain(4) }, "01-11 to 01-11, $8, work"},
		{"a stack does not", 12 * hour, 11 * hour, func(p *plan) { p.chain(4); p.StackDepth = 5 }, "01-10 to 01-10, $8, work"},
		{"unless it may be one deep", 12 * hour, 11 * hour, func(p *plan) { p.chain(4); p.StackDepth = 1 }, "01-11 to 01-11, $8, work"},
		{"an unknown cost is not 0", 6 * hour, 0, func(p *plan) {
			for _, c := range p.Cards {
				c.Runs[0].USD = nil
			}
			p.add(1)
		}, "01-08 to 01-08, unknown, work"},
		{"nor among known ones", 6 * hour, 0, func(p *plan) { p.Cards[3].Runs[0].USD = nil; p.add(10) }, "01-10 to 01-10, $20, slots"},
		{"29 cards are too few", 6 * hour, 0, func(p *plan) { p.add(1); p.Cards = p.Cards[1:] }, "no date"},
	} {
		p := finished(c.work, c.review)
		c.change(p)
		expect.Equal(t, c.name, summary(p.forecast()), c.want)
	}
}

func TestPeopleKeepTheCalendar(t *testing.T) {
	p := finished(time.Hour, 0)
	c := p.add(1)
	c.Agents, c.Assignee = nil, "ana"
	p.Calendar, _ = calendar.Clean(wire.Calendar{TimeZone: "Asia/Tokyo", Holidays: []string{"2027-01-08", "2027-01-11"}})
	o := p.forecast()
	expect.Equal(t, "after two holidays and a weekend", *o.Finish.P50, "2027-01-12")
	expect.Contains(t, strings.Join(o.Notes, " "), "No person has finished a card yet")
}

func TestWhatIsStuckIsLeftOutWithAllThatWaitsForIt(t *testing.T) {
	p := finished(time.Hour, 0)
	p.add(1).Stuck = "it is blocked"
	p.add(1, "31")
	p.add(1)
	o := p.forecast()
	expect.Equal(t, "left out", fmt.Sprint(o.Cards, o.LeftOut), "1 [{{31 31 } it is blocked} {{32 32 } it waits for #31, which is left out}]")
	expect.Equal(t, "the cost", *o.CostUSD.P85, 2)
}

func TestTheReviewThatOthersWaitForGainsTheMost(t *testing.T) {
	p := finished(20*time.Hour, 3*time.Hour)
	for range 2 {
		p.add(1).Steps = []outlook.Step{{At: friday, To: outlook.Review}}
	}
	p.chain(3)
	o := outlook.Forecast(p.Plan, outlook.Question{Due: "2027-01-10"})
	expect.Equal(t, "the gains", fmt.Sprint(o.Gains), "[{{32 32 } review 21600} {{31 31 } review 10800}]")
	expect.Equal(t, "the chance", *o.Due.Chance, 0)
}

func TestASeedGivesOneAnswer(t *testing.T) {
	whole := simteam.Teams[4].Play(1)
	p := whole.At(outlook.Moments(whole, 4)[1])
	for i := range p.Cards {
		p.Cards[i].Wanted = true
	}
	one, again, other := outlook.Forecast(p, outlook.Question{Seed: 7}), outlook.Forecast(p, outlook.Question{Seed: 7}), outlook.Forecast(p, outlook.Question{Seed: 8})
	if !reflect.DeepEqual(one, again) || reflect.DeepEqual(one.Spread, other.Spread) {
		t.Errorf("seed 7 gave\n%+v\n%+v\nand seed 8\n%+v", one, again, other)
	}
	shares := 0.0
	for _, cause := range one.Causes {
		shares += cause.Share
	}
	if shares < 0.95 || shares > 1.05 {
		t.Errorf("the causes add up to %v: %v", shares, one.Causes)
	}
	record := outlook.Record(whole)
	if len(record.Items) < 10 || record.P85.Of == 0 && record.Items[0].Result != wire.PastOpen || record.Items[0].Finished == nil {
		t.Errorf("the record is %+v", record)
	}
}

// Any mixture of stages, links and cycles must come to an answer in which the percentiles are in order.
func TestAnyHistoryHasAnAnswer(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		p := &plan{outlook.Plan{Now: friday, StackDepth: random.IntN(3), RunsAtOnce: random.IntN(3), USDPerDay: float64(random.IntN(2) * 5)}}
		for n := range 50 {
			c := p.add(1, fmt.Sprint(random.IntN(100)))
			c.ParentID, c.Effort, c.NeedsReview = fmt.Sprint(random.IntN(200)), float64(random.IntN(3)), random.IntN(2) == 0
			c.Made, c.Agents = friday.AddDate(0, 0, -30), c.Agents[:random.IntN(2)]
			for at := c.Made; random.IntN(4) > 0 && len(c.Steps) < 20; at = at.Add(time.Duration(random.IntN(3)) * 9 * time.Hour) {
				c.Steps = append(c.Steps, outlook.Step{At: at, To: outlook.Stage(random.IntN(5))})
				if random.IntN(2) == 0 {
					c.Verdicts, c.Runs = append(c.Verdicts, outlook.Verdict{At: at}), append(c.Runs, outlook.Run{At: at, USD: new(1.0)})
				}
			}
			if n < 35 {
				c.Steps = append(c.Steps, outlook.Step{At: friday, To: outlook.Done})
			}
		}
		if o := p.forecast(); o.Cards != 15 || o.Finish.P50 == nil || o.Finish.P95 != nil && *o.Finish.P50 > *o.Finish.P95 {
			t.Errorf("seed %d: %+v", seed, o)
		}
	}
}

func TestThe85PercentDateHoldsForSimulatedTeams(t *testing.T) {
	var held, stands, ours, plain float64
	for _, team := range simteam.Teams {
		scores := backtest.Simulated(team, 0, 30)
		n := float64(scores.Outlook.Stands)
		held, stands = held+n*scores.Outlook.Held(1), stands+n
		ours, plain = ours+scores.Outlook.Loss(), plain+scores.Throughput.Loss()
	}
	if held /= stands; held < 80 || held > 92 || ours > plain {
		t.Errorf("it held %.0f%% of %v times, with a loss of %.1f where throughput sampling has %.1f", held, stands, ours, plain)
	}
}

func TestBeyondTenYearsNoCauseIsNamed(t *testing.T) {
	p := finished(6*time.Hour, 0)
	p.add(1).Effort = 1e6
	o := p.forecast()
	expect.Equal(t, "the outlook", summary(o)+o.Bottleneck, "no date")
}

func TestOneNameMayStandForAnAgentAndForAPerson(t *testing.T) {
	p := finished(6*time.Hour, 0)
	p.add(1)
	c := p.add(1)
	c.Agents, c.Assignee = nil, "coder"
	expect.Equal(t, "the cost", *p.forecast().CostUSD.P50, 2.0)
}

func TestCausesAddUpThoughMostCardsTookNoTime(t *testing.T) {
	p := finished(0, 0)
	p.Cards[0].Steps[1].At = p.Cards[0].Made.Add(time.Second)
	p.add(1)
	expect.Contains(t, p.forecast().Bottleneck, "The work itself takes 100% of the time.")
}
