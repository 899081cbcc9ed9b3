// Package outlook says when a plan's cards will be done and what they will cost. It learns how the finished cards went,
// and plays the open ones through many times. It is pure, and reads nothing after Plan.Now, so a backtest only sets that back.
package outlook

import (
	"time"

	"github.com/planboard-dev/planboard/internal/calendar"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// MinSamples is how many finished cards a date needs.
	MinSamples = 30
	// MaxSamples is how many of the latest are learned from.
	MaxSamples = 1000
)

// Plan is all that an outlook is made from.
type Plan struct {
	Now      time.Time
	Calendar calendar.Calendar
	// Cards are the open ones in the order in which they will be taken, and the finished ones.
	Cards []Card
	// Slots says how many cards each agent works on at once.
	Slots map[string]int
	// A cap of 0 is none. RunsAtOnce is the agents' together.
	RunsAtOnce              int
	USDPerDay, TokensPerDay float64
	// StackDepth is 0 unless cards may start on unreviewed work.
	StackDepth int
}

// Stage is where a card stands.
type Stage uint8

// The stages. Ready includes waiting for a dependency.
const (
	Backlog Stage = iota
	Ready
	Active
	Review
	Blocked
	Done
)

// Card is a task, and what has happened to it.
type Card struct {
	wire.TaskName
	Made time.Time
	// Steps, Runs and Verdicts are in order of time. A card with no step yet is ready.
	Steps    []Step
	Runs     []Run
	Verdicts []Verdict

	Effort   float64
	Deps     []string
	ParentID string
	Assignee string
	// Agents are those that could take it. It has none if it is for people.
	Agents      []string
	NeedsReview bool
	// Repo is set if it can be part of a stack.
	Repo string
	// Stuck says why it cannot finish until someone acts, if it cannot.
	Stuck string
	// Wanted means that the outlook is for this card. The others only compete with it.
	Wanted bool
}

// Step is a card entering a stage.
type Step struct {
	At time.Time
	To Stage
}

// Run is a run that called a model.
type Run struct {
	At     time.Time
	Tokens float64
	// USD is nil if it is unknown.
	USD *float64
	// Estimated means that USD comes from a price.
	Estimated bool
}

// Verdict is a person approving a card's work, or sending it back.
type Verdict struct {
	At time.Time
	By string
}

// Stage returns where the card stands.
func (c Card) Stage() Stage { return c.lastStep().To }

func (c Card) lastStep() Step {
	if len(c.Steps) == 0 {
		return Step{At: c.Made, To: Ready}
	}
	return c.Steps[len(c.Steps)-1]
}

// Finished returns when the card was done, if it is.
func (c Card) Finished() (time.Time, bool) { return c.lastStep().At, c.Stage() == Done }

// byAgent reports whether agents did the card's work or, if it is open, will.
func (c Card) byAgent() bool {
	if c.Stage() == Done {
		return len(c.Runs) > 0 || c.Assignee != "" && len(c.Agents) > 0
	}
	return len(c.Agents) > 0
}

// At returns the plan as it stood at an earlier moment. Only the cards' stages go back: their fields are today's.
func (p Plan) At(then time.Time) Plan {
	cards := make([]Card, 0, len(p.Cards))
	for _, c := range p.Cards {
		if c.Made.After(then) {
			continue
		}
		c.Steps = until(then, c.Steps, func(s Step) time.Time { return s.At })
		c.Runs = until(then, c.Runs, func(r Run) time.Time { return r.At })
		c.Verdicts = until(then, c.Verdicts, func(v Verdict) time.Time { return v.At })
		c.Stuck = ""
		cards = append(cards, c)
	}
	p.Now, p.Cards = then, cards
	return p
}

func until[T any](end time.Time, list []T, at func(T) time.Time) []T {
	for len(list) > 0 && at(list[len(list)-1]).After(end) {
		list = list[:len(list)-1]
	}
	return list
}
