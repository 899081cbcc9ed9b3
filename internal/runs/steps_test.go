package runs_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

const askToPush = `{"id": "ask", "kind": "permission", "title": "Push", "command": "git push",
	"options": [{"id": "yes", "name": "Allow", "kind": "allow_once"}, {"id": "no", "kind": "reject_once"}]}`

// talk is a supervised run, and its runner.
type talk struct {
	*apptest.World
	Claimed *wire.Claimed
	Run     wire.Run
	runner  auth.Actor
}

func startTalk(w *apptest.World, agent string, card ...string) talk {
	runner := w.Agent(agent)
	w.Card("card", card...)
	claimed := w.Claim(runner, `"supervised": true`)
	return talk{w, claimed, claimed.Run, runner}
}

func (k talk) report(batch int, steps ...string) apptest.Answer[struct{}] {
	report := apptest.Fields[wire.StepReport](k.T, fmt.Sprintf(`"batch": %d, "steps": [%s]`, batch, strings.Join(steps, ", ")))
	return apptest.Done(k.Runs.ReportSteps(k.Ctx, k.runner, k.Run.ID, report))
}

func (k talk) steps() []wire.Step {
	return apptest.All(k.T, 1000, func(paging wire.Paging) (wire.List[wire.Step], error) {
		page, err := k.Runs.Steps(k.Ctx, k.Admin, k.Run.ID, paging)
		return wire.List[wire.Step]{Items: page.Items, Next: page.Next}, err
	})
}

func (k talk) transcript() string {
	return apptest.Join(k.steps(), func(s wire.Step) string { return fmt.Sprintf("<%s %s %s>", s.Kind, s.Status, s.Text) })
}

func (k talk) answer(by auth.Actor, step, option string) apptest.Answer[wire.Step] {
	return apptest.Try(k.Runs.AnswerStep(k.Ctx, by, k.Run.ID, step, wire.NewStepAnswer{Option: option}))
}

func (k talk) requestsIn(by auth.Actor) (details string) {
	for _, item := range apptest.Try(k.Inbox.Read(k.Ctx, by, "")).OK(k.T).Items {
		if item.Kind == wire.InboxPermission && item.RunID == k.Run.ID {
			details += item.StepID + ": " + item.Detail
		}
	}
	return details
}

func TestStepsGrowAndChangeOnceAndStayOutOfTheLog(t *testing.T) {
	k := startTalk(apptest.New(t), "ada")
	events := k.Count(`SELECT count(*) FROM events`)
	k.report(1, `{"id": "m", "kind": "message", "append": "I will "}`, `{"id": "t", "kind": "tool", "title": "Run\nmake", "command": "make"}`,
		`{"id": "p", "kind": "plan", "items": [{"text": "a", "status": "completed"}, {"text": "b", "status": "pending"}]}`).OK(t)
	seen := apptest.Try(k.Runs.StepsAfter(k.Ctx, k.Admin, k.Run.ID, 0, 100, 0)).OK(t)
	watcher := k.Beside()
	next := apptest.Meanwhile(func() (wire.Steps, error) {
		return watcher.Runs.StepsAfter(k.Ctx, k.Admin, k.Run.ID, seen.Revision, 100, time.Minute)
	})
	for range 2 {
		k.report(2, `{"id": "m", "append": "build\u0000."}`, `{"id": "dropped", "status": "failed"}`).OK(t)
	}
	expect.Equal(t, "what another server is told", apptest.Join(next().OK(t).Items, func(s wire.Step) string { return s.ID }), "m")
	said := k.steps()[0].Text
	expect.Contains(t, said, "I will build")
	expect.Equal(t, "how often a repeated batch counts", strings.Count(said, "build"), 1)
	expect.Equal(t, "the card's line", *apptest.Try(k.Runs.Get(k.Ctx, k.Admin, k.Run.ID)).OK(t).Doing, wire.Doing{Step: "Run make", Done: 1, Total: 2})
	expect.Equal(t, "events", k.Count(`SELECT count(*) FROM events`), events)

	k.Complete(k.runner, k.Claimed)
	expect.Contains(t, k.transcript(), "<tool failed > <plan completed - [x] a\n- [ ] b>")
	k.report(3, `{"id": "late", "kind": "message"}`).Refused(t, "run_ended")
	apptest.Done(k.Runs.SweepLogs(k.Ctx, time.Nanosecond)).OK(t)
	expect.Equal(t, "what is kept past its time", k.transcript(), "")
	expect.Equal(t, "the steps that it then offers", apptest.Try(k.Runs.Get(k.Ctx, k.Admin, k.Run.ID)).OK(t).Steps, int64(0))
}

func TestABadReportNamesItsFieldAndChangesNothing(t *testing.T) {
	k := startTalk(apptest.New(t), "ada")
	const good = `{"id": "t", "kind": "tool"}`
	var tooMany []string
	for i := range 11 {
		tooMany = append(tooMany, strings.Replace(askToPush, "ask", fmt.Sprint(i), 1))
	}
	for field, bad := range map[string]string{
		"steps[1].id":              `{"id": "", "kind": "tool"}`,
		"steps[1].status":          `{"id": "a", "status": "stuck"}`,
		"steps[1].kind":            strings.Replace(askToPush, "ask", "t", 1),
		"steps[1].options":         `{"id": "a", "kind": "permission"}`,
		"steps[1].options[1].id":   strings.Replace(askToPush, `"no"`, `"yes"`, 1),
		"steps[1].items[0].status": `{"id": "a", "kind": "plan", "items": [{"text": "a"}]}`,
		"steps":                    strings.Join(tooMany, ", "),
	} {
		expect.Equal(t, "the field", fault.From(k.report(1, good, bad).Err).Field, field)
	}
	k.runner = k.Bearer(k.Claimed.Token)
	k.report(1, askToPush).Refused(t, "forbidden")
	expect.Equal(t, "steps", k.transcript(), "")
}

func TestALongTranscriptKeepsItsEndsItsListAndItsRequests(t *testing.T) {
	k := startTalk(apptest.New(t), "ada")
	long := strings.Repeat("é", wire.MaxStepTextBytes)
	for i := range 150 {
		step := wire.StepChange{ID: fmt.Sprint(i), Kind: wire.StepMessage, Text: "." + long}
		apptest.Done(k.Runs.ReportSteps(k.Ctx, k.runner, k.Run.ID, wire.StepReport{Steps: []wire.StepChange{step}})).OK(t)
		if i == 20 {
			k.report(0, askToPush, `{"id": "list", "kind": "plan", "text": "- a"}`).OK(t)
		}
	}
	steps := k.steps()
	expect.Contains(t, apptest.Join(steps, func(s wire.Step) string { return s.ID }), "0 1 2", " 14 ask list ", " 148 149")
	expect.Equal(t, "a long text", []any{steps[0].Cut, len(steps[0].Text)}, []any{true, wire.MaxStepTextBytes - 1})
	stored := k.Count(`SELECT sum(bytes) FROM run_steps`)
	expect.Equal(t, "the run's count of bytes", k.Count(`SELECT step_bytes FROM runs`), stored)
	expect.Equal(t, "whether 8 MB at most are kept", stored <= 8<<20, true)
}

func TestOnlyPeopleAndAdminsConsentAndOnlyOnce(t *testing.T) {
	k := startTalk(apptest.New(t), "ada")
	ana := k.Person("Ana", wire.RoleMember)
	k.report(1, askToPush).OK(t)
	k.report(2, `{"id": "ask", "command": "git push --force"}`).OK(t)
	expect.Equal(t, "a person's inbox", k.requestsIn(ana), "ask: Push\ngit push")
	for _, other := range []auth.Actor{k.runner, k.Bearer(k.Claimed.Token), k.Person("Vi", wire.RoleViewer)} {
		k.answer(other, "ask", "yes").Refused(t, "forbidden")
		expect.Equal(t, "the inbox of "+other.Name, k.requestsIn(other), "")
	}
	k.answer(ana, "ask", "maybe").Refused(t, "invalid_value")
	k.answer(ana, "other", "yes").Refused(t, "not_found")

	elsewhere := k.Beside()
	heard := apptest.Meanwhile(func() (wire.Steering, error) {
		return elsewhere.Runs.Steering(k.Ctx, k.runner, k.Run.ID, "", time.Minute)
	})
	results := apptest.AtOnce(4, func(int) error { return k.answer(ana, "ask", "no").Err })
	expect.Equal(t, "answers at once", results, map[string]int{"ok": 1, "already_answered": 3})
	news := heard().OK(t)
	expect.Equal(t, "what the runner hears", apptest.Join(news.Answers, func(a wire.StepAnswer) string { return a.StepID + " " + a.Option + " " + a.By }), "ask no Ana")
	expect.Equal(t, "answers after that", len(apptest.Try(k.Runs.Steering(k.Ctx, k.runner, k.Run.ID, news.Cursor, 0)).OK(t).Answers), 0)

	k.report(3, strings.Replace(askToPush, "ask", "withdrawn", 1), `{"id": "withdrawn", "status": "failed"}`, strings.Replace(askToPush, "ask", "late", 1)).OK(t)
	k.answer(ana, "withdrawn", "yes").Refused(t, "request_closed")
	k.Complete(k.runner, k.Claimed)
	k.answer(k.Admin, "late", "yes").Refused(t, "request_closed")
	expect.Equal(t, "the inbox afterwards", k.requestsIn(ana), "")
	expect.Equal(t, "steps", k.transcript(), "<permission completed > <permission failed > <permission failed >")
}
