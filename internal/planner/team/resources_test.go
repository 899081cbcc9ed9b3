package team_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestACardIsClaimedOnlyWithAllOfItsResources(t *testing.T) {
	w := apptest.New(t)
	ana := join(w, "ana")
	apptest.Try(w.Team.Declare(w.Ctx, ana, w.Plan.ID, "gpu", wire.ResourceUnits{Units: wire.Set(9)})).Refused(t, "forbidden")
	apptest.Try(w.Team.Declare(w.Ctx, w.Admin, w.Plan.ID, "GPU", wire.ResourceUnits{Units: wire.Set(2)})).OK(t)
	w.Happened("resource.updated")
	w.Card("deploy", `"resources": ["Staging"]`)
	both := w.Card("both", `"resources": ["gpu", "staging"]`)
	for _, title := range []string{"train", "tune", "score"} {
		w.Card(title, `"resources": ["gpu"]`)
	}

	deploy, train := w.Claim(ana), w.Claim(ana)
	w.Claim(ana)
	expect.Equal(t, "a fourth claim", w.Claim(ana), nil)
	expect.Equal(t, "the board", w.Picture(), "todo: both score | in_progress: deploy train tune")
	refusal := apptest.Try(w.Runs.Claim(w.Ctx, ana, w.Plan.ID, wire.Claim{TaskID: both.ID})).Refused(t, "resource_busy")
	expect.Contains(t, refusal.Detail, "gpu or staging")
	expect.Equal(t, "why it waits", apptest.Try(w.Runs.Diagnose(w.Ctx, ana, w.Plan.ID, both)).OK(t)[0].Code, "resource_busy")

	w.Edit(deploy.Task.ID, `"resources": []`) // its run keeps what it took
	w.Edit(train.Task.ID, `"status": "backlog"`)
	score := w.Claim(ana)
	expect.Equal(t, "with one unit back", score.Task.Title, "score")
	w.Complete(ana, deploy)
	w.Complete(ana, score)
	expect.Equal(t, "with both back", w.Claim(ana).Task.Title, "both")
}

func TestAResourceIsLeasedInTurnAndBeforeClaims(t *testing.T) {
	w := apptest.New(t)
	ana, bo, cy := join(w, "ana"), join(w, "bo"), join(w, "cy")
	w.Card("first", `"resources": ["staging"]`)
	w.Card("second", `"resources": ["staging"]`)
	running := w.Claim(ana)
	bos := send(w, bo, wire.ResourceRequest, `"resource": "staging"`).OK(t)
	cys := send(w, cy, wire.ResourceRequest, `"resource": "Staging"`).OK(t)
	resources := apptest.Try(w.Team.Resources(w.Ctx, ana, w.Plan.ID, wire.Paging{})).OK(t).Items
	expect.Equal(t, "who waits", resources[0].Waiting, []string{"bo", "cy"})
	send(w, bo, wire.ResourceRequest, `"reply_to": %q`, bos.ID).Refused(t, "not_held")

	w.Complete(ana, running)
	expect.Equal(t, "a claim that would jump the queue", w.Claim(ana), nil)
	granted := inbox(w, bo, cys.Seq)[0]
	expect.Equal(t, "what bo is sent", granted.Type, wire.ResourceGrant)
	renewed := send(w, bo, wire.ResourceRequest, `"reply_to": %q, "lease_s": 900`, bos.ID).OK(t)
	expect.Equal(t, "the lease is longer", renewed.Negotiation.Deadline.After(*granted.Deadline), true)

	send(w, cy, wire.StatusUpdate, `"reply_to": %q, "close": true`, bos.ID).Refused(t, "forbidden")
	released := send(w, bo, wire.StatusUpdate, `"reply_to": %q, "close": true`, bos.ID).OK(t)
	expect.Equal(t, "what the next in turn is sent", inbox(w, cy, released.Seq)[0].Type, wire.ResourceGrant)
	passDeadline(w, cys)
	expect.Equal(t, "once that lease has run out", w.Claim(ana, `"wait_s": 25`).Task.Title, "second")
}
