package team_test

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// send sends a message, whose other fields are JSON members with a format's arguments.
func send(w *apptest.World, by auth.Actor, kind wire.EventType, fields string, args ...any) apptest.Answer[wire.Sent] {
	w.T.Helper()
	in := apptest.Fields[wire.NewMessage](w.T, fmt.Sprintf(fields, args...))
	in.Type = kind
	return apptest.Try(w.Team.Send(w.Ctx, by, w.Plan.ID, in))
}

// inbox waits until someone has a message after since.
func inbox(w *apptest.World, by auth.Actor, since int64) []wire.Message {
	w.T.Helper()
	return apptest.Try(w.Team.Messages(w.Ctx, by, w.Plan.ID, wire.MessageFilter{Since: since, WaitS: 25}, wire.Paging{})).OK(w.T).Items
}

// passDeadline makes a negotiation's time run out.
func passDeadline(w *apptest.World, sent wire.Sent) {
	w.T.Helper()
	w.SQL(`UPDATE negotiations SET deadline = now() - interval '1 second' WHERE id = $1`, sent.ID)
	expect.Eventually(w.T, "the negotiation is settled", func() bool {
		apptest.Done(w.Team.Settle(w.Ctx, w.Plan.ID)).OK(w.T)
		return w.Count(`SELECT count(*) FROM negotiations WHERE id = $1 AND live AND deadline <= now()`, sent.ID) == 0
	})
}

func TestOffers(t *testing.T) {
	w := apptest.New(t)
	ana, bo, cy := join(w, "ana"), join(w, "bo", `"capabilities": ["sql"]`), join(w, "cy")
	// offer has someone offer a card of ana's, which only bo is able to do.
	offer := func(w *apptest.World, by auth.Actor, to string) apptest.Answer[wire.Sent] {
		card := w.Card("a", `"assignee": "ana", "capabilities": ["SQL"]`)
		w.Mark()
		return send(w, by, wire.TaskOffer, `"task_id": %q, "to": %q, "body": "yours?"`, card.ID, to)
	}
	answer := func(w *apptest.World, by auth.Actor, offered wire.Sent, accept bool) (any, error) {
		w.Mark()
		err := send(w, by, wire.TaskBid, `"reply_to": %q, "accept": %t`, offered.ID, accept).Err
		return owners(w), err
	}
	w.Run([]apptest.Scenario{
		{Name: "its receiver reads it", Answer: "ana: offers #1 \"a\" to bo\nyours?", Events: "task_offer a", Do: func(w *apptest.World) (any, error) {
			err := offer(w, ana, "bo").Err
			return inbox(w, bo, 0)[0].Says(), err
		}},
		{Name: "accepted", Answer: "a:bo", Events: "task_bid a, task.updated a, task_assignment a", Do: func(w *apptest.World) (any, error) {
			return answer(w, bo, offer(w, ana, "bo").OK(w.T), true)
		}},
		{Name: "declined", Answer: "a:ana", Events: "task_bid a", Do: func(w *apptest.World) (any, error) {
			return answer(w, bo, offer(w, ana, "bo").OK(w.T), false)
		}},
		{Name: "answered by someone else", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return answer(w, cy, offer(w, ana, "bo").OK(w.T), true)
		}},
		{Name: "answered after its deadline", Refused: "too_late", Do: func(w *apptest.World) (any, error) {
			offered := offer(w, ana, "bo").OK(w.T)
			passDeadline(w, offered)
			expect.Contains(w.T, inbox(w, ana, offered.Seq)[0].Body, "the offer to bo expired")
			return answer(w, bo, offered, true)
		}},
		{Name: "of another's card", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return nil, offer(w, cy, "bo").Err
		}},
		{Name: "to someone who cannot do it", Refused: "missing_capabilities", Do: func(w *apptest.World) (any, error) {
			return nil, offer(w, ana, "cy").Err
		}},
		{Name: "a second time", Refused: "already_offered", Events: "task_offer a", Do: func(w *apptest.World) (any, error) {
			return nil, send(w, ana, wire.TaskOffer, `"task_id": %q`, offer(w, ana, "bo").OK(w.T).TaskID).Err
		}},
	})
}

func TestAnAuctionOutlivesItsServerAndTheBestCapableBidWins(t *testing.T) {
	w := apptest.New(t)
	const skilled = `"capabilities": ["go"]`
	ana, bo, cy, di := join(w, "ana", skilled), join(w, "bo", skilled), join(w, "cy"), join(w, "di", skilled)
	auction := send(w, w.Admin, wire.TaskOffer, `"task_id": %q`, w.Card("a", skilled).ID).OK(t)
	unwanted := send(w, w.Admin, wire.TaskOffer, `"task_id": %q`, w.Card("b", skilled).ID).OK(t)
	bid := func(by auth.Actor, amount int) apptest.Answer[wire.Sent] {
		return send(w, by, wire.TaskBid, `"reply_to": %q, "bid": %d`, auction.ID, amount)
	}
	bid(bo, 7).OK(t)
	bid(ana, 7).OK(t)
	bid(di, 9).OK(t)
	expect.Contains(t, bid(cy, 99).Refused(t, "missing_capabilities").Detail, "cy lacks go")
	expect.Equal(t, "a claim of what is on offer", w.Claim(ana), nil)
	apptest.Try(w.Agents.Register(w.Ctx, di, "", wire.Registration{})).OK(t) // the highest bidder loses the capability

	w.Stop()
	w = w.Beside()
	passDeadline(w, auction)
	passDeadline(w, unwanted)
	expect.Eventually(t, "the earlier of the equal bids has won", func() bool { return owners(w) == "a:bo b:" })
	bid(bo, 8).Refused(t, "too_late")
}

func TestProposals(t *testing.T) {
	w := apptest.New(t)
	ana, bo, cy := join(w, "ana"), join(w, "bo"), join(w, "cy")
	// propose calls a vote of three on adding the card b, and on giving a to cy.
	propose := func(w *apptest.World) wire.Sent {
		const motion = `"voters": ["ana", "bo", "cy"], "tasks": [{"title": "b", "deps": ["#1"]}], "assignments": [{"task_id": %q, "agent": "cy"}]`
		return send(w, ana, wire.PlanProposal, motion, w.Card("a").ID).OK(w.T)
	}
	type vote struct {
		by     auth.Actor
		accept bool
	}
	// cast answers with what the last of the votes led to.
	cast := func(votes ...vote) func(*apptest.World) (any, error) {
		return func(w *apptest.World) (_ any, err error) {
			id := propose(w).ID
			for _, v := range votes {
				apptest.Done(err).OK(w.T)
				w.Mark()
				err = send(w, v.by, wire.PlanProposal, `"reply_to": %q, "accept": %t`, id, v.accept).Err
			}
			state := apptest.Try(w.Team.Negotiation(w.Ctx, bo, w.Plan.ID, id)).OK(w.T).State
			return fmt.Sprint(state, " ", owners(w)), err
		}
	}
	w.Run([]apptest.Scenario{
		{Name: "short of its quorum", Do: cast(vote{bo, true}), Answer: "open a:", Events: "plan_proposal"},
		{
			Name: "at its quorum", Do: cast(vote{bo, true}, vote{cy, true}), Answer: "accepted a:cy b:",
			Events: "plan_proposal, task.updated a, task_assignment a, task.created b, status_update",
		},
		{Name: "when it cannot pass", Do: cast(vote{bo, false}, vote{cy, false}), Answer: "declined a:", Events: "plan_proposal, status_update"},
		{Name: "a vote after that", Do: cast(vote{bo, false}, vote{cy, false}, vote{ana, true}), Refused: "too_late"},
		{Name: "a second vote", Do: cast(vote{bo, true}, vote{bo, true}), Refused: "already_voted"},
		{Name: "a stranger's vote", Do: cast(vote{w.Admin, true}), Refused: "not_a_voter"},
	})
}

func TestAMessageThatMeansNothingIsRefused(t *testing.T) {
	w := apptest.New(t)
	for _, row := range []struct {
		kind         wire.EventType
		fields, code string
	}{
		{wire.TaskAssignment, `"body": "x"`, "invalid_value"},
		{wire.TaskBid, `"bid": 1`, "required"},
		{wire.TaskBid, `"reply_to": "x"`, "unknown_negotiation"},
		{wire.StatusUpdate, `"body": " "`, "required"},
		{wire.StatusUpdate, `"body": "x", "bid": 1`, "unknown_field"},
		{wire.TaskOffer, `"to": "x"`, "required"},
		{wire.PlanProposal, `"body": "x"`, "required"},
		{wire.PlanProposal, `"body": "x", "voters": ["a"], "quorum": 2`, "invalid_value"},
		{wire.PlanProposal, `"voters": ["a"], "tasks": [{"key": "x", "title": "x", "deps": ["x"]}]`, "dependency_cycle"},
		{wire.ResourceRequest, `"resource": "x", "deadline_s": 0`, "invalid_value"},
	} {
		expect.Equal(t, string(row.kind)+" "+row.fields, apptest.Code(send(w, w.Admin, row.kind, "%s", row.fields).Err), row.code)
	}
	w.Happened("")
}

func TestMergedPlansAreADraftThatAVoteCanApply(t *testing.T) {
	w := apptest.New(t)
	ana := join(w, "ana")
	anas := wire.DocWrite{Content: wire.Set("- [ ] T1 Design the schema @ana ~2\n- [ ] T2 Build it #api (depends on T1)\n")}
	apptest.Try(w.Docs.Write(w.Ctx, ana, documents.Ref{PlanID: w.Plan.ID, Name: "ana"}, anas)).OK(t)
	w.Mark()
	merged := apptest.Try(w.Team.Merge(w.Ctx, ana, w.Plan.ID, apptest.Fields[wire.Merge](t, `"docs": ["ana"], "proposals": [{"author": "bo", "tasks": [
		{"key": "s", "title": "design schema!", "assignee": "bo", "effort": 3, "deps": ["b"]},
		{"key": "b", "title": "Build it", "assignee": "bo"},
		{"title": "Ship @home #1", "deps": ["b"], "due": "2027-01-31"}]}]`))).OK(t)
	w.Happened("doc.updated")
	expect.Equal(t, "joined", merged.Joined, 2)
	expect.Equal(t, "to settle", apptest.Join(merged.Contradictions, func(c wire.Contradiction) string { return c.Type }), "two_owners cycle")
	expect.Contains(t, merged.Contradictions[1].Detail, `bo says that T1 "Design the schema" waits for T2 "Build it"`)

	draft := documents.Ref{PlanID: w.Plan.ID, Name: merged.Doc.Name}
	apptest.Try(w.Docs.Apply(w.Ctx, ana, draft, wire.DocApply{})).Refused(t, "not_approved")
	proposal := send(w, ana, wire.PlanProposal, `"voters": ["admin"], "doc": %q`, draft.Name).OK(t)
	send(w, w.Admin, wire.PlanProposal, `"reply_to": %q, "accept": true`, proposal.ID).OK(t)
	expect.Equal(t, "after the vote", owners(w), "Design the schema: Build it:bo Ship @home #1:")
	made := w.Cards()
	expect.Equal(t, "their fields", fmt.Sprintln(made[0].Effort, made[1].Labels, *made[2].Due, made[2].State), "3 [api] 2027-01-31 waiting\n")
}

func TestAWaitingReaderGetsWhatIsForItOrForEveryone(t *testing.T) {
	const name = `R&D "<é>"` // which JSON can spell in several ways
	for _, to := range []string{name, ""} {
		t.Run("to "+to, func(t *testing.T) {
			w := apptest.New(t)
			ana, reader := join(w, "ana"), join(w, name)
			join(w, "bo")
			since := w.Mark()
			read := apptest.Meanwhile(func() (wire.List[wire.Message], error) {
				return w.Team.Messages(w.Ctx, reader, w.Plan.ID, wire.MessageFilter{Since: since, WaitS: 25}, wire.Paging{})
			})
			expect.Eventually(t, "the reader waits", func() bool { return w.Feed.Followers() == 1 })
			send(w, ana, wire.StatusUpdate, `"to": "bo", "body": "not yours"`).OK(t)
			send(w, ana, wire.StatusUpdate, `"to": %q, "body": "yours"`, to).OK(t)
			expect.Equal(t, "the messages", apptest.Join(read().OK(t).Items, func(m wire.Message) string { return m.Body }), "yours")
		})
	}
}
