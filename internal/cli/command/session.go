package command

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// firstAnswerWait is how long a server has to show that it is there.
	firstAnswerWait = 10 * time.Second
	// runRetryFor lets a worker's report outlast a restart of the server.
	runRetryFor = 2 * time.Minute
)

// Session is a command's link to a server that has answered.
type Session struct {
	Client *client.Client
	URL    string
	Token  string
	Me     wire.Me

	// PlanName is the id or name that --plan or PLANBOARD_PLAN gave.
	PlanName string
	chosen   *wire.Plan
}

// Connect finds the server and the token, and fails at once if either does not work.
func Connect(cmd *cobra.Command) (*Session, error) {
	to, err := findServer(cmd)
	if err != nil {
		return nil, err
	}
	return ConnectTo(cmd, to)
}

// ConnectTo is Connect for a server that is known already.
func ConnectTo(cmd *cobra.Command, to Destination) (_ *Session, err error) {
	s := &Session{Client: to.client(), URL: to.URL, Token: to.Token, PlanName: Setting(cmd, "plan")}
	if os.Getenv(runVariable) != "" {
		s.Client = s.Client.With(client.WithRetryFor(runRetryFor))
		s.Me, err = s.Client.Me(cmd.Context())
	} else {
		s.Me, err = s.greet(cmd.Context())
	}
	if client.Code(err) == "unauthenticated" {
		return nil, Exitf(exitRefused, "%s", to.whyRefused())
	}
	if _, away := errors.AsType[*client.Unreachable](err); away {
		return nil, fmt.Errorf("%w; start one with `planboard serve`, or name yours with --url or PLANBOARD_URL", err)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// greet repeats its call only for a server that is there, and asks for patience.
func (s *Session) greet(ctx context.Context) (wire.Me, error) {
	brief, cancel := context.WithTimeout(ctx, firstAnswerWait)
	defer cancel()
	me, err := s.Client.With(client.WithRetryFor(0)).Me(brief)
	if errors.Is(err, context.DeadlineExceeded) {
		return me, &client.Unreachable{URL: s.URL, Err: fmt.Errorf("nothing came in %v", firstAnswerWait)}
	}
	if p, ok := errors.AsType[*wire.Problem](err); ok && (p.Status == http.StatusTooManyRequests || p.Status == http.StatusServiceUnavailable) {
		return s.Client.Me(ctx)
	}
	return me, err
}
