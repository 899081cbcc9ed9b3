package apptest

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// Scenario is one row of a table: a call, with the answer and the events that it must give.
type Scenario struct {
	Name string
	// Do sets the scene, calls Mark if that made events, and returns what the operation did.
	Do func(w *World) (answer any, err error)
	// Refused is the code of the fault, if the call must fail. Field, if set, is the field that it must name.
	Refused, Field string
	// Answer, if set, is how the answer must print.
	Answer string
	// Events are those since the mark, as Happened takes them. They are always checked.
	Events string
}

// Run runs the scenarios in parallel, each on a new plan. They share the World's database, with its people and agents.
func (w *World) Run(scenarios []Scenario) {
	for _, s := range scenarios {
		w.T.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			s.check(w.For(t).WithPlan(wire.NewPlan{Name: "release"}))
		})
	}
}

// For returns the World as a subtest uses it.
func (w *World) For(t *testing.T) *World {
	sub := *w
	sub.T, sub.Ctx = t, t.Context()
	return &sub
}

func (s Scenario) check(w *World) {
	answer, err := s.Do(w)
	if want := cmp.Or(s.Refused, "ok"); Code(err) != want {
		w.T.Fatalf("got %s (%v), want %s", Code(err), err, want)
	}
	if s.Field != "" {
		expect.Equal(w.T, "the field at fault", Done(err).Refused(w.T, s.Refused).Field, s.Field)
	}
	if s.Answer != "" {
		expect.Equal(w.T, "the answer", fmt.Sprint(answer), s.Answer)
	}
	w.Happened(s.Events)
}
