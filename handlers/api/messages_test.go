package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func (c squad) try(kind wire.EventType, fields string, args ...any) webtest.Response {
	return c.Do("POST "+c.at("/messages"), fmt.Sprintf(`{"type": %q, %s}`, kind, fmt.Sprintf(fields, args...)))
}

func (c squad) send(kind wire.EventType, fields string, args ...any) wire.Sent {
	return webtest.OK[wire.Sent](c.try(kind, fields, args...))
}

// inbox waits until there is a message after since.
func (c squad) inbox(since int64) []wire.Message {
	return webtest.OK[wire.List[wire.Message]](c.Do(fmt.Sprintf("GET %s?since=%d&wait_s=25", c.at("/messages"), since), nil)).Items
}

func TestAnOfferIsAcceptedDeclinedOrExpires(t *testing.T) {
	c := startSquad(t)
	ana, bo, cy := c.join("ana", `{}`), c.join("bo", `{"capabilities": ["sql"]}`), c.join("cy", `{}`)
	task := c.card("a", `"assignee": "ana", "capabilities": ["SQL"]`)
	cy.try(wire.TaskOffer, `"task_id": %q, "to": "bo"`, task.ID).Refused(403, "forbidden")
	ana.try(wire.TaskOffer, `"task_id": %q, "to": "cy"`, task.ID).Refused(409, "missing_capabilities")

	offer := ana.send(wire.TaskOffer, `"task_id": %q, "to": "bo", "deadline_s": 1`, task.ID)
	expect.Contains(t, ana.inbox(offer.Seq)[0].Body, "the offer to bo expired")
	bo.try(wire.TaskBid, `"reply_to": %q, "accept": true`, offer.ID).Refused(409, "too_late")

	offer = ana.send(wire.TaskOffer, `"task_id": %q, "to": "bo"`, task.ID)
	ana.try(wire.TaskOffer, `"task_id": %q`, task.ID).Refused(409, "already_offered")
	expect.Equal(t, "declined", bo.send(wire.TaskBid, `"reply_to": %q, "accept": false`, offer.ID).Negotiation.State, wire.NegotiationDeclined)
	expect.Equal(t, "the owner", c.owners(), "a:ana")

	offer = ana.send(wire.TaskOffer, `"task_id": %q, "to": "bo", "body": "yours?"`, task.ID)
	got := bo.inbox(offer.Seq - 1)[0]
	expect.Equal(t, "what bo reads", got.Says(), "ana: offers #1 \"a\" to bo\nyours?")
	cy.try(wire.TaskBid, `"reply_to": %q, "accept": true`, got.NegotiationID).Refused(403, "forbidden")
	bo.send(wire.TaskBid, `"reply_to": %q, "accept": true`, got.NegotiationID)
	expect.Equal(t, "the owner, and the news", []any{c.owners(), bo.inbox(offer.Seq)[0].Type}, []any{"a:bo", wire.TaskAssignment})
}

func TestAnAuctionOutlivesItsServerAndTheBestCapableBidWins(t *testing.T) {
	t.Parallel()
	first := webtest.Start(t)
	c := squad{first.Admin, first.Admin.Plan("release").ID}
	skilled := `{"capabilities": ["go"]}`
	ana, bo, cy, di := c.join("ana", skilled), c.join("bo", skilled), c.join("cy", `{}`), c.join("di", skilled)
	task, unwanted := c.card("a", `"capabilities": ["go"]`), c.card("b", `"capabilities": ["go"]`)
	c.send(wire.TaskOffer, `"task_id": %q, "deadline_s": 4`, unwanted.ID)
	auction := c.send(wire.TaskOffer, `"task_id": %q, "deadline_s": 4`, task.ID)
	ana.send(wire.TaskBid, `"reply_to": %q, "bid": 3`, auction.ID)
	bo.send(wire.TaskBid, `"reply_to": %q, "bid": 7`, auction.ID)
	di.send(wire.TaskBid, `"reply_to": %q, "bid": 9`, auction.ID)
	expect.Contains(t, cy.try(wire.TaskBid, `"reply_to": %q, "bid": 99`, auction.ID).Refused(409, "missing_capabilities").Detail, "cy lacks go")
	expect.Equal(t, "a claim of what is on offer", ana.claim(), nil)
	di.Do("PUT /agents/di", `{}`)

	first.Stop()
	c.Client = webtest.Start(t, webtest.Beside(first)).Admin
	bo.Client = c.As(bo.Token)
	for since, won := auction.Seq, false; !won; {
		for _, m := range bo.inbox(since) {
			since, won = m.Seq, won || m.Type == wire.TaskAssignment
		}
	}
	expect.Equal(t, "the owners", c.owners(), "a:bo b:")
	bo.try(wire.TaskBid, `"reply_to": %q, "bid": 8`, auction.ID).Refused(409, "too_late")
}

func TestAProposalIsAppliedAtItsQuorum(t *testing.T) {
	c := startSquad(t)
	ana, bo, cy := c.join("ana", `{}`), c.join("bo", `{}`), c.join("cy", `{}`)
	task := c.card("a", `"priority": 0`)
	ana.try(wire.PlanProposal, `"voters": ["bo"], "tasks": [{"key": "x", "title": "x", "deps": ["x"]}]`).Refused(422, "dependency_cycle")
	motion := `"voters": ["ana", "bo", "cy"], "tasks": [{"title": "b", "deps": ["#1"]}], "assignments": [{"task_id": %q, "agent": "cy"}]`
	vote := func(who squad, on wire.Sent, accept bool) webtest.Response {
		return who.try(wire.PlanProposal, `"reply_to": %q, "accept": %v`, on.ID, accept)
	}

	lost := ana.send(wire.PlanProposal, motion, task.ID)
	vote(bo, lost, false)
	expect.Equal(t, "with two against", webtest.OK[wire.Sent](vote(cy, lost, false)).Negotiation.State, wire.NegotiationDeclined)
	vote(ana, lost, true).Refused(409, "too_late")

	won := ana.send(wire.PlanProposal, motion, task.ID)
	expect.Equal(t, "what voters read", webtest.OK[wire.Negotiation](bo.Do("GET "+c.at("/negotiations/"+won.ID), nil)).Tasks[0].Title, "b")
	vote(c, won, true).Refused(403, "not_a_voter")
	vote(bo, won, true)
	vote(bo, won, true).Refused(409, "already_voted")
	expect.Equal(t, "before the quorum", c.owners(), "a:")
	vote(cy, won, true)
	expect.Equal(t, "at the quorum", c.owners(), "a:cy b:")
}

func TestACardIsClaimedOnlyWithAllOfItsResources(t *testing.T) {
	c := startSquad(t)
	agent := c.join("ana", `{}`)
	agent.Do("PUT "+c.at("/resources/gpu"), `{"units": 9}`).Refused(403, "forbidden")
	c.Do("PUT "+c.at("/resources/GPU"), `{"units": 2}`)
	c.card("deploy", `"resources": ["Staging"]`)
	both := c.card("both", `"resources": ["gpu", "staging"]`)
	for range 3 {
		c.card("train", `"resources": ["gpu"]`)
	}
	deploy, train := agent.claim(), agent.claim()
	expect.Equal(t, "the claims", []any{train.Task.Number, agent.claim().Task.Number, agent.claim() == nil}, []any{3, 4, true})
	expect.Contains(t, agent.Do("POST "+c.at("/claim"), wire.Claim{TaskID: both.ID}).Refused(409, "resource_busy").Detail, "gpu or staging")
	expect.Equal(t, "why it waits", webtest.All[wire.Diagnosis](c.Client, c.at("/diagnostics"))[0].Code, "resource_busy")

	c.Patch(deploy.Task.ID, `{"resources": []}`)
	c.Move(train.Task.ID, wire.Move{Status: "backlog"})
	last := agent.claim()
	expect.Equal(t, "with one unit back", last.Task.Number, 5)
	agent.finish(deploy)
	agent.finish(last)
	expect.Equal(t, "with both back", agent.claim().Task.Title, "both")
}

func TestAResourceIsLeasedInTurnAndBeforeClaims(t *testing.T) {
	c := startSquad(t)
	ana, bo, cy := c.join("ana", `{}`), c.join("bo", `{}`), c.join("cy", `{}`)
	c.card("first", `"resources": ["staging"]`)
	c.card("second", `"resources": ["staging"]`)
	running := ana.claim()
	bos, cys := bo.send(wire.ResourceRequest, `"resource": "staging"`), cy.send(wire.ResourceRequest, `"resource": "Staging", "lease_s": 1`)
	expect.Equal(t, "who waits", webtest.All[wire.Resource](c.Client, c.at("/resources"))[0].Waiting, []string{"bo", "cy"})
	bo.try(wire.ResourceRequest, `"reply_to": %q`, bos.ID).Refused(409, "not_held")

	ana.finish(running)
	expect.Equal(t, "a claim that would jump the queue", ana.claim(), nil)
	granted := bo.inbox(cys.Seq)[0]
	renewed := bo.send(wire.ResourceRequest, `"reply_to": %q, "lease_s": 900`, bos.ID)
	expect.Equal(t, "the grant, and its renewal", []any{granted.Type, renewed.Negotiation.Deadline.After(*granted.Deadline)}, []any{wire.ResourceGrant, true})
	cy.try(wire.StatusUpdate, `"reply_to": %q, "close": true`, bos.ID).Refused(403, "forbidden")
	released := bo.send(wire.StatusUpdate, `"reply_to": %q, "close": true`, bos.ID)
	expect.Equal(t, "the next in turn", cy.inbox(released.Seq)[0].Type, wire.ResourceGrant)
	claimed := webtest.OK[wire.Claimed](ana.Do("POST "+c.at("/claim"), `{"wait_s": 25}`))
	expect.Equal(t, "once that lease has run out", claimed.Task.Title, "second")
}

func TestAMessageThatMeansNothingIsRefused(t *testing.T) {
	c := startSquad(t)
	for message, code := range map[string]string{
		`task_assignment "body": "x"`: "invalid_value", `task_bid "bid": 1`: "required", `task_bid "reply_to": "x"`: "unknown_negotiation",
		`status_update "body": " "`: "required", `status_update "body": "x", "bid": 1`: "unknown_field", `task_offer "to": "x"`: "required",
		`plan_proposal "body": "x"`: "required", `plan_proposal "body": "x", "voters": ["a"], "quorum": 2`: "invalid_value",
		`resource_request "resource": "x", "deadline_s": 0`: "invalid_value",
	} {
		kind, fields, _ := strings.Cut(message, " ")
		c.try(wire.EventType(kind), "%s", fields).Refused(422, code)
	}
	expect.Equal(t, "the log", head(c.Client, c.plan), 1)
}

func TestMergedPlansAreApprovedAsADocumentOrByAVote(t *testing.T) {
	c := startSquad(t)
	ana := c.join("ana", `{}`)
	ana.Do("PUT "+c.at("/docs/ana"), wire.DocWrite{Content: wire.Set("- [ ] T1 Design the schema @ana ~2\n- [ ] T2 Build it #api (depends on T1)\n")})
	merged := webtest.OK[wire.Merged](ana.Do("POST "+c.at("/merge"), `{"docs": ["ana"], "proposals": [{"author": "bo", "tasks": [
		{"key": "s", "title": "design schema!", "assignee": "bo", "effort": 3, "deps": ["b"]},
		{"key": "b", "title": "Build it", "assignee": "bo"}, {"title": "Ship @home #1", "deps": ["b"], "due": "2027-01-31"}]}]}`))
	expect.Equal(t, "joined, and to settle", fmt.Sprint(merged.Joined, " ", merged.Contradictions[0].Type, " ", merged.Contradictions[1].Type), "2 two_owners cycle")
	expect.Contains(t, merged.Contradictions[1].Detail, `bo says that T1 "Design the schema" waits for T2 "Build it"`)

	doc := c.at("/docs/" + merged.Doc.Name)
	made := webtest.OK[wire.Applied](ana.Do("POST "+doc+"/apply", `{"dry_run": true}`)).Created
	expect.Equal(t, "the preview", fmt.Sprintln(titles(made), made[0].Effort, made[1].Labels, *made[2].Due, made[2].State), "Design the schema Build it Ship @home #1 3 [api] 2027-01-31 waiting\n")
	ana.Do("POST "+doc+"/apply", nil).Refused(403, "not_approved")

	proposal := ana.send(wire.PlanProposal, `"voters": ["admin"], "doc": %q`, merged.Doc.Name)
	c.send(wire.PlanProposal, `"reply_to": %q, "accept": true`, proposal.ID)
	expect.Equal(t, "after the vote", c.owners(), "Design the schema: Build it:bo Ship @home #1:")
}
