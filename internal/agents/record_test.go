package agents_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestOnlyItsOwnerOrAnAdminInstructsAnAgentAndRegisteringKeepsThat(t *testing.T) {
	w := apptest.New(t)
	owner := w.Person("ana", wire.RoleMember)
	coder := w.Bearer(apptest.Try(w.Tokens.Create(w.Ctx, owner, wire.NewToken{Name: "coder"})).OK(t).Token)
	for text, row := range map[string]struct {
		by   auth.Actor
		want string
	}{
		"from itself":         {coder, "forbidden"},
		"from another":        {w.Person("bo", wire.RoleMember), "forbidden"},
		"from a plan's admin": {w.Token(wire.NewToken{Name: "lead", Role: wire.RoleAdmin, PlanID: w.Plan.ID}), "forbidden"},
		"from an admin":       {w.Admin, "ok"},
	} {
		_, err := w.Agents.Describe(w.Ctx, row.by, "coder", wire.AgentPatch{Instructions: wire.Set(text)})
		expect.Equal(t, text, apptest.Code(err), row.want)
	}
	apptest.Try(w.Agents.Describe(w.Ctx, owner, "coder", wire.AgentPatch{Instructions: wire.Set(" from its owner\n")})).OK(t)
	apptest.Try(w.Agents.Register(w.Ctx, coder, "coder", wire.Registration{Runner: true, Answers: true, Models: []string{"large"}})).OK(t)
	described := apptest.Try(w.Agents.Describe(w.Ctx, coder, "coder", wire.AgentPatch{Slots: wire.Set(2)})).OK(t)
	expect.Equal(t, "what is kept", []any{described.Instructions, described.Models}, []any{"from its owner", []string{"large"}})
	expect.Equal(t, "it still answers", w.Count(`SELECT count(*) FROM agents WHERE answers`), 1)
}

func TestARecordCountsTheCardsThatWereAcceptedWhereTheReaderSeesThem(t *testing.T) {
	w := apptest.New(t)
	coder, other := w.Agent("coder"), w.Agent("other")
	work := func(by auth.Actor, usage string) { w.Complete(by, w.Claim(by), usage) }
	approve := func(task wire.Task) {
		apptest.Try(w.Tasks.Approve(w.Ctx, w.Admin, tasks.Ref{ID: task.ID}, wire.ReviewComment{})).OK(t)
	}
	sendBack := func(task wire.Task) {
		apptest.Try(w.Tasks.RequestChanges(w.Ctx, w.Admin, tasks.Ref{ID: task.ID}, wire.ReviewComment{Comment: "again"})).OK(t)
	}
	card := func() wire.Task { return w.Card("card", `"status": "todo"`, `"needs_review": true`) }
	const dime = `"usage": {"cost_usd": 0.1}`

	atOnce := card()
	work(coder, dime)
	approve(atOnce)
	twice := card()
	work(coder, dime)
	sendBack(twice)
	work(coder, dime)
	approve(twice)
	takenOver := card()
	work(coder, `"summary": "cost unknown"`)
	sendBack(takenOver)
	work(other, dime)
	approve(takenOver)
	card()
	work(coder, dime)

	record := apptest.Try(w.Agents.Get(w.Ctx, w.Admin, "coder")).OK(t).Record
	record.Seconds = nil
	expect.Equal(t, "the record", record, wire.WorkRecord{
		Days: 90, Accepted: 2, FirstTime: 1, Rounds: new(1.5), CardCostUSD: new(0.15), Runs: 5, CostUSD: new(0.4), Unpriced: 1,
	})
	outsider := w.Token(wire.NewToken{Name: "outsider", PlanID: w.WithPlan(wire.NewPlan{Name: "other"}).Plan.ID})
	expect.Equal(t, "to an outsider", apptest.Try(w.Agents.Get(w.Ctx, outsider, "coder")).OK(t).Record, wire.WorkRecord{Days: 90})
}

func TestOnlyAPersonChoosesAModelAndOnlyAnAgentThatOffersItTakesTheCard(t *testing.T) {
	w := apptest.New(t)
	coder, task := w.Agent("coder"), w.Card("card", `"status": "todo"`, `"model": "large"`)
	apptest.Try(w.Tasks.Update(w.Ctx, coder, tasks.Ref{ID: task.ID}, apptest.Fields[wire.TaskPatch](t, `"model": "huge"`))).Refused(t, "forbidden")
	apptest.Try(w.Tasks.Update(w.Ctx, w.Admin, tasks.Ref{ID: task.ID}, apptest.Fields[wire.TaskPatch](t, `"model": "--yolo"`))).Refused(t, "invalid_value")
	expect.Equal(t, "without the model", w.Claim(coder, `"models": ["small"]`), nil)
	claimed := w.Claim(coder, `"models": ["small", "large"]`)
	apptest.Try(w.Runs.Block(w.Ctx, coder, claimed.Run.ID, wire.RunBlock{Reason: "too hard"})).OK(t)

	retry := wire.BulkRetry{TaskIDs: wire.Set([]string{task.ID}), Model: wire.Set("huge"), Assignee: wire.Set("other")}
	apptest.Try(w.Tasks.Retry(w.Ctx, coder, w.Plan.ID, retry)).Refused(t, "forbidden")
	retried := apptest.Try(w.Tasks.Retry(w.Ctx, w.Admin, w.Plan.ID, retry)).OK(t).Items[0]
	expect.Equal(t, "retried", []any{retried.State, retried.Model, retried.Assignee}, []any{wire.StateReady, "huge", "other"})
}

func TestInstructionsAreNeitherAStrangersToSetNorTheAgentsToShed(t *testing.T) {
	w := apptest.New(t)
	ana, bo := w.Person("ana", wire.RoleMember), w.Person("bo", wire.RoleMember)
	token := func(by auth.Actor, in wire.NewToken) wire.Token {
		return apptest.Try(w.Tokens.Create(w.Ctx, by, in)).OK(t)
	}
	instruct := func(by auth.Actor, text string) string {
		_, err := w.Agents.Describe(w.Ctx, by, "coder", wire.AgentPatch{Instructions: wire.Set(text)})
		return apptest.Code(err)
	}
	told := func(agent auth.Actor) string {
		return apptest.Try(w.Agents.Register(w.Ctx, agent, "", wire.Registration{})).OK(t).Instructions
	}

	anas := token(ana, wire.NewToken{Name: "coder"})
	token(bo, wire.NewToken{Name: "coder", Kind: wire.Person})
	expect.Equal(t, "with a token of one's own, under that label", instruct(bo, "from bo"), "forbidden")
	expect.Equal(t, "its owner", instruct(ana, "from ana"), "ok")

	coder := w.Bearer(anas.Token)
	apptest.Try(w.Team.Leave(w.Ctx, coder, "coder")).OK(t)
	expect.Equal(t, "after it left", told(coder), "from ana")
	apptest.Done(w.Tokens.Revoke(w.Ctx, ana, anas.ID)).OK(t)
	anas = token(ana, wire.NewToken{Name: "coder"})
	expect.Equal(t, "with a new token", told(w.Bearer(anas.Token)), "from ana")

	apptest.Done(w.Tokens.Revoke(w.Ctx, ana, anas.ID)).OK(t)
	expect.Equal(t, "someone else's agent of that name", told(w.Agent("coder")), "")
}
