package documents_test

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestReviewingADocument(t *testing.T) {
	w := apptest.New(t)
	writer, peer := w.Agent("writer"), w.Agent("peer")
	approve := func(w *apptest.World, by auth.Actor, fields string) (any, error) {
		w.Mark()
		approved, err := w.Docs.Approve(w.Ctx, by, launch(w), apptest.Fields[wire.DocApproval](w.T, fields))
		return fmt.Sprint(approved.Doc.Review, " ", outcome(approved.Applied)), err
	}
	approveOnly := func(w *apptest.World) {
		write(w, writer, "- [ ] a")
		apptest.Try(approve(w, w.Admin, `"revision": 1, "apply": false`)).OK(w.T)
		w.Happened("doc.approved")
	}
	setStatus := func(w *apptest.World, status string) {
		apptest.Try(w.Docs.Write(w.Ctx, writer, launch(w), wire.DocWrite{Status: wire.Set(status)})).OK(w.T)
		w.Mark()
	}
	applyAsWriter := func(w *apptest.World) (any, error) {
		applied, err := w.Docs.Apply(w.Ctx, writer, launch(w), wire.DocApply{})
		return outcome(applied), err
	}
	const made, approvedAndMade = "approved +[a] ~[] =[] -[]", "doc.approved, task.created a, doc.applied"
	w.Run([]apptest.Scenario{
		{Name: "approving makes the cards", Answer: made, Events: approvedAndMade, Do: func(w *apptest.World) (any, error) {
			write(w, writer, "- [ ] a")
			return approve(w, w.Admin, `"revision": 1`)
		}},
		{Name: "an approval names a revision", Refused: "unknown_revision", Do: func(w *apptest.World) (any, error) {
			write(w, writer, "- [ ] a")
			return approve(w, w.Admin, ``)
		}},
		{Name: "a text that has changed since it was read", Refused: "version_conflict", Do: func(w *apptest.World) (any, error) {
			write(w, writer, "- [ ] a")
			write(w, writer, "- [ ] a", "- [ ] unread")
			return approve(w, w.Admin, `"revision": 1`)
		}},
		{Name: "only its status has changed since", Answer: made, Events: approvedAndMade, Do: func(w *apptest.World) (any, error) {
			write(w, writer, "- [ ] a")
			setStatus(w, "busy")
			return approve(w, w.Admin, `"revision": 1`)
		}},
		{Name: "a text that cannot be applied is not approved", Refused: "invalid_value", Do: func(w *apptest.World) (any, error) {
			write(w, writer, "- [ ] a", "- [ ] b due:2027-02-31")
			_, err := approve(w, w.Admin, `"revision": 1`)
			expect.Contains(w.T, fmt.Sprint(err), "line 2: due")
			expect.Equal(w.T, "review", apptest.Try(w.Docs.Get(w.Ctx, w.Admin, launch(w))).OK(w.T).Review, wire.ReviewDraft)
			return nil, err
		}},
		{Name: "an agent may not approve", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			write(w, writer, "- [ ] a")
			return approve(w, peer, `"revision": 1`)
		}},
		{Name: "unless the plan says so", Answer: made, Events: approvedAndMade, Do: func(w *apptest.World) (any, error) {
			w.Set(`"agents_approve": true`)
			write(w, writer, "- [ ] a")
			return approve(w, peer, `"revision": 1`)
		}},
		{Name: "and never its own text", Refused: "own_work", Do: func(w *apptest.World) (any, error) {
			w.Set(`"agents_approve": true`)
			write(w, writer, "- [ ] a")
			return approve(w, writer, `"revision": 1`)
		}},
		{Name: "a status approves nothing", Refused: "not_approved", Do: func(w *apptest.World) (any, error) {
			write(w, writer, "- [ ] a")
			setStatus(w, "approved")
			return applyAsWriter(w)
		}},
		{Name: "an agent applies an approved text", Answer: "+[a] ~[] =[] -[]", Events: "task.created a, doc.applied", Do: func(w *apptest.World) (any, error) {
			approveOnly(w)
			setStatus(w, "under way")
			return applyAsWriter(w)
		}},
		{Name: "but not a later one", Refused: "not_approved", Do: func(w *apptest.World) (any, error) {
			approveOnly(w)
			expect.Equal(w.T, "review", write(w, writer, "- [ ] a", "- [ ] unread").Review, wire.ReviewDraft)
			return applyAsWriter(w)
		}},
	})
}

func TestAWorkerIsGivenTheApprovedTextAndNoLaterOne(t *testing.T) {
	w := apptest.New(t)
	agent := w.Agent("planner")
	write(w, agent, "- [ ] a")
	apptest.Try(w.Docs.Approve(w.Ctx, w.Admin, launch(w), wire.DocApproval{Revision: 1})).OK(t)
	write(w, agent, "- [ ] a", "- [ ] unread")

	context := w.Claim(agent).Context
	expect.Equal(t, "the document", context.Doc.Content, "- [ ] a")
	expect.Contains(t, context.Text, "The approved plan: launch", "- [ ] a")
}

func TestAPlanningCardBecomesTheWorkOnceItsPlanIsApproved(t *testing.T) {
	w := apptest.New(t)
	agent := w.Agent("planner")
	goal := w.Card("goal", `"planning": true, "workspace": "dir:/src"`)
	stopPlanning := func(by auth.Actor) apptest.Answer[wire.Task] {
		return apptest.Try(w.Tasks.Update(w.Ctx, by, tasks.Ref{ID: goal.ID}, apptest.Fields[wire.TaskPatch](t, `"planning": false`)))
	}
	stopPlanning(agent).Refused(t, "forbidden")

	// propose does one planning run, and returns the prompt that it got and the plan that it left.
	propose := func(text string) (string, documents.Ref) {
		claimed := w.Claim(agent)
		worker := w.Bearer(claimed.Token)
		apptest.Try(w.Tasks.Create(w.Ctx, worker, w.Plan.ID, apptest.Fields[wire.NewTask](t, `"title": "unreviewed"`))).Refused(t, "forbidden")
		stopPlanning(w.Admin).Refused(t, "already_claimed")
		apptest.Try(w.Runs.Complete(w.Ctx, worker, claimed.Run.ID, wire.Completion{})).Refused(t, "no_plan")

		own := documents.SessionRef(worker, w.Plan.ID, "")
		apptest.Try(w.Docs.WriteSessionPlan(w.Ctx, worker, own, wire.SessionPlanWrite{Content: text})).OK(t)
		doc := apptest.Try(w.Docs.RequestReview(w.Ctx, worker, own, wire.ReviewRequest{})).OK(t)
		w.Complete(worker, claimed)
		expect.Equal(t, "the board", w.Picture(), "review: goal")
		return claimed.Context.Text, documents.Ref{PlanID: w.Plan.ID, Name: doc.Name}
	}
	prompt, first := propose("- [ ] all at once")
	expect.Contains(t, prompt, "This is a planning task")
	apptest.Try(w.Tasks.Approve(w.Ctx, w.Admin, tasks.Ref{ID: goal.ID}, wire.ReviewComment{})).Refused(t, "planning_task")
	apptest.Try(w.Docs.RequestChanges(w.Ctx, w.Admin, first, wire.DocChangeRequest{Comment: "in two steps"})).OK(t)

	prompt, second := propose("# Launch\n1. a\n2. b (depends on 1)")
	expect.Contains(t, prompt, "- [ ] all at once", "in two steps")
	approved := apptest.Try(w.Docs.Approve(w.Ctx, w.Admin, second, wire.DocApproval{Revision: 1})).OK(t)
	expect.Equal(t, "applied", outcome(approved.Applied), "+[a b] ~[goal] =[] -[]")
	part := approved.Created[1]
	expect.Equal(t, "a part's parent and workspace", []string{*part.ParentID, part.Workspace}, []string{goal.ID, "dir:/src"})
	expect.Equal(t, "applied again", outcome(apply(w, wire.DocApply{}).OK(t)), "+[] ~[] =[a b] -[]")

	for _, want := range []string{"a", "b", "goal"} {
		next := w.Claim(agent)
		expect.Equal(t, "the next claim", []any{next.Task.Title, next.Task.Planning, next.Context.Doc.Name}, []any{want, false, "launch"})
		w.Complete(agent, next)
	}
	expect.Equal(t, "in the end", w.Task(goal.ID).State, wire.StateDone)
}
