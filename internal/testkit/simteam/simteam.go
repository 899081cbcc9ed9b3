// Package simteam plays made-up teams by the clock, to give the outlook histories whose truth is known. It shares no
// rule with the outlook, which is told only what a board would know.
package simteam

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/calendar"
	"github.com/planboard-dev/planboard/internal/planner/outlook"
	"github.com/planboard-dev/planboard/wire"
)

// Team is how a made-up team works. Chances are from 0 to 1.
type Team struct {
	Name string
	// Cards are planned at the start. Each depends on one of the ten before it with the chance Linked.
	Cards  int
	Linked float64
	// People work from 9 to 17 on weekdays, and Agents at all times. ForAgents is the chance that a card is theirs.
	People, Agents int
	ForAgents      float64
	// The median hours that a point of effort takes.
	PersonHours, AgentHours float64
	// The chances that an agent's run fails, that it asks a question, and that a review sends a card back.
	Fails, Asks, SentBack float64
	// ReviewsADay is how many its one reviewer gives on average. With 0, nothing is reviewed.
	ReviewsADay float64
	// UrgentADay is how many unplanned cards arrive on a weekday, and go first.
	UrgentADay float64
	USDPerDay  float64
}

// Teams differ in what holds them back.
var Teams = []Team{
	{Name: "four people", Cards: 120, Linked: 0.4, People: 4, PersonHours: 4},
	{Name: "people with urgent work", Cards: 110, Linked: 0.3, People: 4, PersonHours: 4, UrgentADay: 0.8, ReviewsADay: 12, SentBack: 0.15},
	{Name: "agents and one reviewer", Cards: 140, Linked: 0.7, Agents: 3, ForAgents: 1, AgentHours: 0.3, Fails: 0.2, Asks: 0.08, SentBack: 0.25, ReviewsADay: 4},
	{Name: "agents under a daily cap", Cards: 140, Linked: 0.4, Agents: 3, ForAgents: 1, AgentHours: 0.4, Fails: 0.25, USDPerDay: 10},
	{Name: "people and agents", Cards: 130, Linked: 0.6, People: 2, Agents: 2, ForAgents: 0.6, PersonHours: 4, AgentHours: 0.4, Fails: 0.2, Asks: 0.05, SentBack: 0.2, ReviewsADay: 8},
}

const (
	tick        = 15 * time.Minute
	ticksInDay  = 32 // of an office day
	usdPerHour  = 3
	answerHours = 3
)

// card is a card with what only the simulation knows.
type card struct {
	outlook.Card
	dep   *card
	stage outlook.Stage
	// hoursLeft is of the work that is under way.
	hoursLeft float64
}

type game struct {
	Team
	random *rand.Rand
	now    time.Time
	// all has every card, and open the unfinished ones in the order in which they are taken.
	all, open  []*card
	inReview   []*card
	spentToday float64
}

// Play returns a team's whole history, in which every planned card is done.
func (t Team) Play(seed uint64) outlook.Plan {
	g := &game{Team: t, random: rand.New(rand.NewPCG(seed, 1))}
	g.now = time.Date(2026, 1, 5, 8, 0, 0, 0, time.UTC).AddDate(0, 0, g.random.IntN(5))
	for n := range t.Cards {
		c := g.newCard()
		if n > 0 && g.chance(t.Linked) {
			c.dep = g.all[n-1-g.random.IntN(min(n, 10))]
			c.Deps = []string{c.dep.TaskID}
		}
		g.open = append(g.open, c)
	}
	for len(g.open) > 0 {
		g.now = g.now.Add(tick)
		g.step()
	}
	days, _ := calendar.Clean(wire.Calendar{}) // the defaults are valid
	plan := outlook.Plan{Now: g.now, Calendar: days, Slots: map[string]int{"agent": t.Agents}, USDPerDay: t.USDPerDay}
	for _, c := range g.all {
		plan.Cards = append(plan.Cards, c.Card)
	}
	return plan
}

func (g *game) chance(p float64) bool { return g.random.Float64() < p }

func (g *game) newCard() *card {
	number := len(g.all) + 1
	c := &card{stage: outlook.Ready, Card: outlook.Card{
		TaskName: wire.TaskName{TaskID: fmt.Sprint(number), Number: number}, Made: g.now,
		Effort: []float64{1, 1, 2, 3, 5}[g.random.IntN(5)], NeedsReview: g.ReviewsADay > 0,
	}}
	if g.chance(g.ForAgents) {
		c.Agents = []string{"agent"}
	}
	g.all = append(g.all, c)
	return c
}

func (g *game) move(c *card, to outlook.Stage) {
	c.stage, c.Steps = to, append(c.Steps, outlook.Step{At: g.now, To: to})
}

func (g *game) inOffice() bool {
	return g.now.Weekday() != time.Saturday && g.now.Weekday() != time.Sunday && g.now.Hour() >= 9 && g.now.Hour() < 17
}

func (g *game) step() {
	if g.now.Hour() == 0 && g.now.Minute() == 0 {
		g.spentToday = 0
	}
	office := g.inOffice()
	if !office && g.Agents == 0 {
		return
	}
	if office && g.chance(g.UrgentADay/ticksInDay) {
		g.open = slices.Insert(g.open, 0, g.newCard())
	}
	if office && len(g.inReview) > 0 && g.chance(g.ReviewsADay/ticksInDay) {
		g.review()
	}
	people, agents := g.People, g.Agents
	for _, c := range g.open {
		if g.goOn(c, office); c.stage == outlook.Active && c.Agents != nil {
			agents--
		} else if c.stage == outlook.Active {
			people--
		}
	}
	g.open = slices.DeleteFunc(g.open, func(c *card) bool { return c.stage == outlook.Done })
	g.startCards(people, agents, office)
}

func (g *game) startCards(people, agents int, office bool) {
	for _, c := range g.open {
		switch capped := g.USDPerDay > 0 && g.spentToday >= g.USDPerDay; {
		case c.stage != outlook.Ready || c.dep != nil && c.dep.stage != outlook.Done:
		case c.Agents == nil && people > 0 && office:
			people--
			g.start(c, g.PersonHours)
		case c.Agents != nil && agents > 0 && !capped:
			agents--
			g.start(c, g.AgentHours)
			usd := c.hoursLeft * usdPerHour
			g.spentToday += usd
			c.Runs = append(c.Runs, outlook.Run{At: g.now, USD: &usd})
		}
	}
}

func (g *game) start(c *card, hoursAPoint float64) {
	c.hoursLeft = hoursAPoint * c.Effort * math.Exp(0.7*g.random.NormFloat64())
	if rework := len(c.Verdicts) > 0; rework {
		c.hoursLeft /= 3
	}
	g.move(c, outlook.Active)
}

func (g *game) goOn(c *card, office bool) {
	stage, byAgent := c.stage, c.Agents != nil
	if stage == outlook.Blocked && office && g.chance(tick.Hours()/answerHours) {
		g.move(c, outlook.Ready)
	}
	if stage != outlook.Active || !byAgent && !office {
		return
	}
	switch c.hoursLeft -= tick.Hours(); {
	case c.hoursLeft > 0:
	case byAgent && g.chance(g.Fails):
		g.move(c, outlook.Ready)
	case byAgent && g.chance(g.Asks):
		g.move(c, outlook.Blocked)
	case c.NeedsReview:
		g.move(c, outlook.Review)
		g.inReview = append(g.inReview, c)
	default:
		g.move(c, outlook.Done)
	}
}

func (g *game) review() {
	c := g.inReview[0]
	g.inReview, c.Verdicts = g.inReview[1:], append(c.Verdicts, outlook.Verdict{At: g.now, By: "reviewer"})
	if g.chance(g.SentBack) {
		g.move(c, outlook.Ready)
	} else {
		g.move(c, outlook.Done)
	}
}
