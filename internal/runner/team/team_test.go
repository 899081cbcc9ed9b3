package team_test

import (
	"context"
	"io"
	"testing"

	"github.com/planboard-dev/planboard/internal/runner"
	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/internal/runner/team"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

// A runner with a successor does not sign off, which would send the cards that wait for its review to people.
func TestARunnerHasASuccessorOnlyIfItsAgentGoesOn(t *testing.T) {
	succeeded := make(chan bool)
	ada := func(settings string) []team.Agent {
		return []team.Agent{{Name: "ada", Settings: settings, Work: func(_ context.Context, s runner.Supervision, _ io.Writer) error {
			<-s.Retiring
			succeeded <- s.HasSuccessor()
			return nil
		}}}
	}
	stopping := make(chan struct{})
	all := team.New(t.Context(), stopping, team.NewScreen(io.Discard), func() (*process.Watchdog, error) { return nil, nil })
	all.Set(ada("first"))
	all.Set(ada("second"))
	expect.Equal(t, "with new settings", <-succeeded, true)
	all.Set(nil)
	expect.Equal(t, "left out", <-succeeded, false)
	all.Set(ada("third"))
	close(stopping)
	all.Set(ada("fourth"))
	expect.Equal(t, "as the team stops", <-succeeded, false)
	all.Set(nil)
	<-succeeded
}
