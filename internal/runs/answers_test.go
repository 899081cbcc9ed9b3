package runs_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

const toAnswer = `"kind": "answer", "supervised": true`

// inReview returns the talk of an agent whose work waits for a verdict.
func inReview(w *apptest.World, agent string) talk {
	k := startTalk(w, agent, `"needs_review": true`)
	apptest.Try(k.Runs.SetSession(k.Ctx, k.runner, k.Run.ID, wire.AgentSession{ID: "s1"})).OK(k.T)
	k.Complete(k.runner, k.Claimed, `"branch": "b", "commit": "aaaaaaa"`)
	return k
}

func TestAMentionInReviewIsAnsweredAndChangesNothingElse(t *testing.T) {
	k := inReview(apptest.New(t), "ada")
	ana, bob, before := k.Person("Ana", wire.RoleMember), k.Agent("bob"), k.card()
	k.say(bob, "@ada agents ask nothing")
	k.say(ana, "@bob did no work here")
	k.SQL(`UPDATE people SET name = $2 WHERE id = $1`, k.Person("Byron", wire.RoleMember).ID, "Ada Byron")
	k.say(ana, "@Ada Byron is a person")
	expect.Equal(t, "an answer to those", k.Claim(k.runner, toAnswer), nil)

	waiting := apptest.Meanwhile(func() (*wire.Claimed, error) { return k.Claim(k.runner, toAnswer, `"wait_s": 60`), nil })
	question := k.say(ana, "@ada why?")
	answer := waiting().OK(t)
	expect.Equal(t, "the question", answer.Context.Questions, []wire.Comment{question})
	expect.Equal(t, "the session, the state and the attempt", []any{answer.Context.Session.ID, answer.Task.State, answer.Run.Attempt}, []any{"s1", wire.StateReview, 1})
	expect.Contains(t, answer.Context.Text, "## Ana asks\n\n@ada why?")
	apptest.Try(k.Tasks.Create(k.Ctx, k.Bearer(answer.Token), k.Plan.ID, apptest.Fields[wire.NewTask](t, `"title": "more"`))).Refused(t, "forbidden")

	k.say(ana, "@ada and then?")
	expect.Equal(t, "a second answer at once", k.Claim(k.runner, toAnswer), nil)
	waiting = apptest.Meanwhile(func() (*wire.Claimed, error) { return k.Claim(k.runner, toAnswer, `"wait_s": 60`), nil })
	k.Complete(k.Admin, answer, `"summary": "@ada said so", "commit": "bbbbbbb"`)
	apptest.Try(k.Runs.Fail(k.Ctx, k.runner, waiting().OK(t).Run.ID, wire.Failure{Error: "no key"})).OK(t)
	expect.Contains(t, k.deliveries(), "<@ada why?: delivered> <@ada and then?: delivered> <@ada said so: > <ada did not answer: no key. Mention it to ask again.: >")
	expect.Equal(t, "answers in the agent's name", k.Count(`SELECT count(*) FROM comments WHERE author = 'ada' AND author_id = $1`, answer.Run.ID), 1)
	after := k.card()
	after.Version, after.UpdatedAt = before.Version, before.UpdatedAt
	expect.Equal(t, "the card", after, before)
	expect.Equal(t, "a further answer", k.Claim(k.runner, toAnswer), nil)
}

func TestWhatKeepsAQuestionFromItsAnswer(t *testing.T) {
	server := apptest.New(t)
	k := inReview(server, "ada")
	k.say(k.Admin, "@ada one")
	expect.Equal(t, "a claim of work", k.Claim(k.runner, `"supervised": true`), nil)
	expect.Equal(t, "another agent's claim", k.Claim(k.Agent("bob"), toAnswer), nil)
	k.Set(`"paused": true`)
	expect.Equal(t, "a claim in a paused plan", k.Claim(k.runner, toAnswer), nil)
	k.Set(`"paused": false`, `"caps": {"usd_per_day": 1}`)
	k.Complete(k.runner, k.Claim(k.runner, toAnswer), `"summary": "dear", "usage": {"cost_usd": 2}`)
	k.say(k.Admin, "@ada two")
	expect.Equal(t, "a claim over the cap", k.Claim(k.runner, toAnswer), nil)
	k.Set(`"caps": {"usd_per_day": null}`)
	open := k.Claim(k.runner, toAnswer)
	k.say(k.Admin, "@ada three")
	done := apptest.Try(k.Tasks.Approve(k.Ctx, k.Admin, k.ref(), wire.ReviewComment{})).OK(t)
	expect.Equal(t, "the card, and the open answer", []any{done.State, *apptest.Try(k.Runs.Get(k.Ctx, k.Admin, open.Run.ID)).OK(t).Outcome}, []any{wire.StateDone, wire.Cancelled})
	expect.Contains(t, k.deliveries(), "<@ada three: missed>")

	k = inReview(server.WithPlan(wire.NewPlan{Name: "loop"}), "cy")
	for range board.MaxAnswers {
		k.say(k.Admin, "@cy again")
		k.Complete(k.runner, k.Claim(k.runner, toAnswer), `"summary": "yes"`)
	}
	expect.Equal(t, "a question over the limit", k.say(k.Admin, "@cy again").Delivery, wire.DeliveryMissed)

	k = inReview(server.WithPlan(wire.NewPlan{Name: "deaf"}), "di")
	for answers, want := range map[bool]wire.DeliveryState{false: wire.DeliveryMissed, true: wire.DeliveryPending} {
		apptest.Try(k.Agents.Register(k.Ctx, k.runner, "di", wire.Registration{Runner: true, Answers: answers})).OK(t)
		expect.Equal(t, "a question for a runner", k.say(k.Admin, "@di why?").Delivery, want)
	}
}

func TestAnAnswerAndAnAgentsReviewTakeTurns(t *testing.T) {
	w := apptest.New(t)
	critic := w.Agent("critic")
	w.Set(`"review_agent": "critic"`)
	k := inReview(w, "ada")
	k.say(k.Admin, "@ada why?")
	answer := k.Claim(k.runner, toAnswer)
	expect.Equal(t, "a review during the answer", k.Claim(critic, `"kind": "review"`), nil)
	waiting := apptest.Meanwhile(func() (*wire.Claimed, error) { return k.Claim(critic, `"kind": "review", "wait_s": 60`), nil })
	k.Complete(k.runner, answer, `"summary": "because"`)
	review := waiting().OK(t)
	k.say(k.Admin, "@ada how?")
	expect.Equal(t, "an answer during the review", k.Claim(k.runner, toAnswer), nil)
	k.Complete(critic, review)
	expect.Equal(t, "the question after it", bodies(k.Claim(k.runner, toAnswer).Context.Questions), "@ada how?")
}
