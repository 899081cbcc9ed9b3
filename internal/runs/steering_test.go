package runs_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func bodies(comments []wire.Comment) string {
	return apptest.Join(comments, func(c wire.Comment) string { return c.Body })
}

func (k talk) ref() tasks.Ref { return tasks.Ref{ID: k.Run.TaskID} }

func (k talk) say(by auth.Actor, body string) wire.Comment { return k.Comment(by, k.Run.TaskID, body) }

func (k talk) deliveries() string {
	comments := apptest.Try(k.Queries.Comments(k.Ctx, k.Admin, k.Run.TaskID, wire.Paging{})).OK(k.T).Items
	return apptest.Join(comments, func(c wire.Comment) string { return fmt.Sprintf("<%s: %s>", c.Body, c.Delivery) })
}

func (k talk) card() wire.Task { return k.Task(k.Run.TaskID) }

func (k talk) requestChanges() wire.Task {
	return apptest.Try(k.Tasks.RequestChanges(k.Ctx, k.Admin, k.ref(), wire.ReviewComment{Comment: "again"})).OK(k.T)
}

func TestEachCommentSaysWhetherItWasDelivered(t *testing.T) {
	k := startTalk(apptest.New(t), "ada", `"needs_review": true`)
	ana := k.Person("Ana", wire.RoleMember)
	urgent := wire.NewComment{Body: "stop", Interrupt: true}
	apptest.Try(k.Tasks.Comment(k.Ctx, k.Agent("bob"), k.ref(), urgent)).Refused(t, "forbidden")

	k.say(k.Bearer(k.Claimed.Token), "own")
	heard := apptest.Meanwhile(func() (wire.Steering, error) { return k.Runs.Steering(k.Ctx, k.runner, k.Run.ID, "", time.Minute) })
	stop := apptest.Try(k.Tasks.Comment(k.Ctx, ana, k.ref(), urgent)).OK(t)
	expect.Equal(t, "what the runner hears", heard().OK(t).Comments, []wire.Comment{stop})

	draft := k.say(ana, "draft")
	news := apptest.Try(k.Runs.Steering(k.Ctx, k.runner, k.Run.ID, "", 0)).OK(t)
	expect.Equal(t, "comments from the same cursor", bodies(news.Comments), "stop draft")
	apptest.Try(k.Tasks.EditComment(k.Ctx, ana, draft.ID, wire.CommentPatch{Body: "edited"})).OK(t)
	for range 2 {
		apptest.Done(k.Runs.MarkDelivered(k.Ctx, k.runner, k.Run.ID, wire.DeliveredComments{CommentIDs: []string{stop.ID, draft.ID}, Cursor: news.Cursor})).OK(t)
	}
	expect.Equal(t, "comments after it", bodies(apptest.Try(k.Runs.Steering(k.Ctx, k.runner, k.Run.ID, news.Cursor, 0)).OK(t).Comments), "edited")
	slip := k.say(ana, "slip")
	news = apptest.Try(k.Runs.Steering(k.Ctx, k.runner, k.Run.ID, news.Cursor, 0)).OK(t)
	apptest.Try(k.Tasks.DeleteComment(k.Ctx, ana, slip.ID)).OK(t)
	expect.Equal(t, "what was deleted", apptest.Try(k.Runs.Steering(k.Ctx, k.runner, k.Run.ID, news.Cursor, 0)).OK(t).Deleted, []string{slip.ID})
	apptest.Try(k.Runs.Heartbeat(k.Ctx, k.runner, k.Run.ID, wire.Heartbeat{})).OK(t) // a runner's own reading delivers nothing
	expect.Equal(t, "while it runs", k.deliveries(), "<own: > <stop: delivered> <edited: pending>")
	expect.Equal(t, "the transcript", k.transcript(), "<person completed stop>")

	k.Complete(k.runner, k.Claimed)
	expect.Equal(t, "an interrupt with nobody at work", apptest.Try(k.Tasks.Comment(k.Ctx, ana, k.ref(), urgent)).OK(t).Interrupt, false)
	expect.Equal(t, "what review warns of", bodies(apptest.Try(k.Queries.Missed(k.Ctx, k.card())).OK(t)), "edited")
	expect.Contains(t, apptest.Try(k.Inbox.Read(k.Ctx, ana, "")).OK(t).Items[0].Detail, "not delivered")
	k.requestChanges()
	k.Claim(k.runner)
	expect.Equal(t, "after the next claim", k.deliveries(), "<own: > <stop: delivered> <edited: delivered> <stop: delivered> <again: delivered>")
}

func TestAnInterruptThatALaterClaimDeliversInterruptedNobody(t *testing.T) {
	k := startTalk(apptest.New(t), "ada", `"needs_review": true`)
	apptest.Try(k.Tasks.Comment(k.Ctx, k.Admin, k.ref(), wire.NewComment{Body: "stop", Interrupt: true})).OK(t)
	k.Complete(k.runner, k.Claimed)
	k.requestChanges()
	k.Claim(k.runner)
	stop := apptest.Try(k.Queries.Comments(k.Ctx, k.Admin, k.Run.TaskID, wire.Paging{})).OK(t).Items[0]
	expect.Equal(t, "its delivery, and whether it interrupted", []any{stop.Delivery, stop.Interrupt}, []any{wire.DeliveryDone, false})
}

func TestAHeartbeatWhoseAnswerIsLostLosesNoComment(t *testing.T) {
	k := startTalk(apptest.New(t), "ada")
	worker := k.Bearer(k.Claimed.Token)
	beat := func(cursor string) apptest.Answer[wire.Run] {
		return apptest.Try(k.Runs.Heartbeat(k.Ctx, worker, k.Run.ID, wire.Heartbeat{Cursor: wire.Set(cursor)}))
	}
	for i := range 51 {
		k.say(k.Admin, fmt.Sprint(i))
	}
	lost, again := beat("").OK(t), beat("").OK(t)
	expect.Equal(t, "the comments of the repeat", bodies(again.Comments), bodies(lost.Comments))
	expect.Contains(t, k.deliveries(), "<0: delivered>", "<49: delivered> <50: pending>")
	rest := beat(again.Cursor).OK(t)
	expect.Equal(t, "those that had no room", bodies(rest.Comments), "50")
	expect.Equal(t, "what follows", bodies(beat(rest.Cursor).OK(t).Comments), "")
	beat("nonsense").Refused(t, "invalid_cursor")
}

func TestACardGoesBackToTheAgentThatHasItsSession(t *testing.T) {
	server := apptest.New(t)
	bob := server.Agent("bob")
	session := wire.AgentSession{ID: "s1", Program: "any", Machine: "here"}
	ended := func(agent string, end func(talk)) talk {
		k := startTalk(server.WithPlan(wire.NewPlan{Name: agent}), agent, `"needs_review": true`)
		apptest.Try(k.Runs.SetSession(k.Ctx, k.runner, k.Run.ID, session)).OK(t)
		end(k)
		return k
	}
	rework := func(k talk) {
		k.Complete(k.runner, k.Claimed)
		k.requestChanges()
	}
	fail := func(outcome wire.Outcome) func(talk) {
		return func(k talk) {
			apptest.Try(k.Runs.Fail(k.Ctx, k.runner, k.Run.ID, wire.Failure{Outcome: outcome})).OK(t)
		}
	}
	answer := func(k talk) {
		apptest.Try(k.Runs.Block(k.Ctx, k.runner, k.Run.ID, wire.RunBlock{Reason: "which?"})).OK(t)
		apptest.Try(k.Tasks.Unblock(k.Ctx, k.Admin, k.ref(), wire.Reason{Reason: "that"})).OK(t)
	}
	for agent, end := range map[string]func(talk){"rework": rework, "retry": fail(wire.Failed), "answer": answer} {
		k := ended(agent, end)
		k.SQL(`UPDATE tasks SET retry = retry::jsonb - 'at' WHERE id = $1`, k.Run.TaskID)
		expect.Equal(t, "another agent's claim after "+agent, k.Claim(bob), nil)
		expect.Equal(t, "why it waits", apptest.Try(k.Runs.Diagnose(k.Ctx, k.Admin, k.Plan.ID, k.card())).OK(t)[0].Code, "kept_for_agent")
		next := k.Claim(k.runner)
		expect.Equal(t, "the session", *next.Context.Session, wire.EarlierSession{AgentSession: session, RunID: k.Run.ID, Agent: agent})
		expect.Equal(t, "kept while it runs", next.Task.Retry.KeptFor, "")
	}

	signedOff := func(k talk) {
		k.Complete(k.runner, k.Claimed)
		apptest.Try(k.Agents.SignOff(k.Ctx, k.runner, k.runner.Name)).OK(t)
		k.requestChanges()
	}
	for agent, end := range map[string]func(talk){"gone": signedOff, "limited": fail(wire.RateLimited), "leaving": fail(wire.Cancelled)} {
		expect.Equal(t, "kept for an agent that is "+agent, ended(agent, end).card().Retry.KeptFor, "")
	}

	k := ended("dead", rework)
	k.SQL(`UPDATE tasks SET retry = retry::jsonb || jsonb_build_object('kept_until', now() + interval '300 ms') WHERE id = $1`, k.Run.TaskID)
	expect.Equal(t, "who gets it once its time is up", k.Claim(bob, `"wait_s": 60`).Run.Agent, "bob")
}
