package runner

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// claimWait is short because a claim is not broken off at Ctrl-C: one that was granted but never read
	// would expire, and spend one of the card's retries.
	claimWait = 2 * time.Second
	// partingWait bounds each call that is made when there is little left to lose.
	partingWait = 5 * time.Second
	// retryFor is longer than any lease, so that contexts alone say when a call is given up.
	retryFor = 2 * maxLease
)

// signOn registers the agent, under a token of its own if the operator's may approve work.
func (r *runner) signOn(ctx context.Context, operator *client.Client, plan wire.Plan) (agent *client.Client, revoke func(), err error) {
	me, err := operator.Me(ctx)
	if err == nil {
		err = CheckToken(me, r.Agent)
	}
	if err != nil {
		return nil, nil, err
	}
	agent, revoke = operator, func() {}
	if makesOwnToken(me) {
		token, err := operator.CreateToken(ctx, wire.NewToken{Name: r.Agent, Role: wire.RoleMember, Kind: wire.Agent, PlanID: plan.ID})
		if err != nil {
			return nil, nil, fmt.Errorf("make a token for --agent %s: %w", r.Agent, err)
		}
		agent, r.secrets, r.Agent = operator.WithToken(token.Token), r.secrets.With(token.Token), token.Name
		revoke = func() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingWait)
			defer cancel()
			if err := operator.RevokeToken(ctx, token.ID); err != nil {
				r.console.Printf("the runner's token %s is not revoked: %v", token.ID, err)
			}
		}
	}
	registration := wire.Registration{
		Capabilities: r.Capabilities, Slots: wire.Set(r.Concurrency), Runner: true, Repos: r.repos, Lands: r.lands(), LandsOnly: !r.works(),
		Answers: r.answers(), Sandboxed: r.Sandbox, Models: r.offeredModels(),
	}
	registration.Machine, _ = os.Hostname() // it is only shown
	if _, err := agent.RegisterAgent(ctx, r.Agent, registration); err != nil {
		revoke()
		return nil, nil, fmt.Errorf("register the agent: %w", err)
	}
	return agent.With(client.WithRetryFor(retryFor)), revoke, nil
}

// signOff tells the server that the runner has stopped on purpose, so that nobody waits for it or looks for a fault.
func (r *runner) signOff(ctx context.Context, agent *client.Client) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingWait)
	defer cancel()
	if _, err := agent.SignOffAgent(ctx, r.Agent); err != nil {
		r.console.Printf("the server was not told that the runner has stopped: %v", err)
	}
}

// claim returns a card or nil, and a time that is no later than the start of its lease.
func (r *runner) claim(ctx context.Context, q queue, wait time.Duration) (claimed *wire.Claimed, asked time.Time, err error) {
	if ctx.Err() != nil {
		return nil, asked, nil
	}
	request := wire.Claim{Supervised: true, LeaseS: wire.Set(int(r.Lease.Seconds())), WaitS: wait.Seconds(), Kind: q.kind, Repos: r.repos, Models: r.offeredModels()}
	request.RunsChecks = r.AllowChecks && q.kind == wire.RunUpdate
	request.Wholes = q.wholes
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(partingWait, cancel) })()
	silence := time.AfterFunc(claimWait+partingWait, func() { r.console.Printf("%s does not answer; still trying", r.URL) })
	defer silence.Stop()

	asked = time.Now()
	claimed, err = q.client.Claim(patient, q.plan.ID, request)
	if err != nil && (ctx.Err() != nil || !r.Brief() && !isRefusal(err)) {
		select {
		case <-ctx.Done():
		case <-time.After(claimWait):
			r.console.Printf("could not claim, and will try again: %v", err)
		}
		return nil, asked, nil
	}
	return claimed, asked, err
}

// isRefusal reports whether the server understood a call, and would refuse it again.
func isRefusal(err error) bool {
	problem, ok := errors.AsType[*wire.Problem](err)
	return ok && problem.Status < http.StatusInternalServerError && problem.Status != http.StatusTooManyRequests
}
