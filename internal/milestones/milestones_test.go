package milestones_test

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/shares"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func add(w *apptest.World, name, due string) wire.Milestone {
	w.T.Helper()
	return apptest.Try(w.Milestones.Create(w.Ctx, w.Admin, w.Plan.ID, wire.NewMilestone{Name: name, Due: due})).OK(w.T)
}

func in(name string) string { return fmt.Sprintf(`"milestone_id": %q`, name) }

func titlesIn(w *apptest.World, milestone string) string {
	w.T.Helper()
	return apptest.Titles(apptest.Try(w.Queries.List(w.Ctx, w.Admin, w.Plan.ID, wire.TaskFilter{Milestone: milestone}, wire.Paging{})).OK(w.T).Items)
}

func listed(w *apptest.World) string {
	all := apptest.All(w.T, 2, func(p wire.Paging) (wire.List[wire.Milestone], error) {
		return w.Milestones.List(w.Ctx, w.Admin, w.Plan.ID, p)
	})
	return apptest.Join(all, func(m wire.Milestone) string { return fmt.Sprintf("%s %d/%d", m.Name, m.Done, m.Total) })
}

func TestBadInputIsRefusedOnItsField(t *testing.T) {
	w := apptest.New(t)
	add(w, "Sprint 1", "2027-01-15")
	for in, want := range map[wire.NewMilestone]string{
		{Name: " "}: "name required", {Name: "-"}: "name invalid_value", {Name: "sprint-1"}: "name duplicate_milestone",
		{Name: "a", Start: "soon"}: "start invalid_value", {Name: "a", Start: "2027-02-01", Due: "2027-01-01"}: "due invalid_value",
	} {
		_, err := w.Milestones.Create(w.Ctx, w.Admin, w.Plan.ID, in)
		expect.Same(t, apptest.Done(err).Refused(t, apptest.Code(err)).Field+" "+apptest.Code(err), want)
	}
	foreign := add(w.WithPlan(wire.NewPlan{Name: "Other"}), "Theirs", "")
	for _, ref := range []string{"Sprint 2", foreign.ID} {
		apptest.Try(w.Tasks.Create(w.Ctx, w.Admin, w.Plan.ID, apptest.Fields[wire.NewTask](t, `"title": "a"`, in(ref)))).Refused(t, "unknown_milestone")
		apptest.Try(w.Queries.List(w.Ctx, w.Admin, w.Plan.ID, wire.TaskFilter{Milestone: ref}, wire.Paging{})).Refused(t, "unknown_milestone")
		apptest.Try(w.Team.Outlook(w.Ctx, w.Admin, w.Plan.ID, wire.OutlookQuery{Milestone: ref})).Refused(t, "unknown_milestone")
		apptest.Try(w.Shares.Create(w.Ctx, w.Admin, "", w.Plan.ID, wire.NewShare{Filter: wire.ShareFilter{Milestones: []string{ref}}})).Refused(t, "unknown_milestone")
	}
}

func TestClosingCarriesUnfinishedCardsOverAndKeepsTheRecord(t *testing.T) {
	w := apptest.New(t)
	add(w, "Someday", "")
	second, first := add(w, "Second", "2027-01-29"), add(w, "First", "2027-01-15")
	finished, open, dropped := w.Card("finished", in("first")), w.Card("open", in(first.ID)), w.Card("dropped", in("First"))
	w.Edit(finished.ID, `"status": "done"`)
	w.Card("late", in("First"))
	w.Card("loose")
	apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, tasks.Ref{ID: dropped.ID})).OK(t)
	expect.Same(t, apptest.Try(w.Team.Outlook(w.Ctx, w.Admin, w.Plan.ID, wire.OutlookQuery{Milestone: "first"})).OK(t).Cards, 2)
	closing := func(name string, fields ...string) apptest.Answer[wire.Milestone] {
		return apptest.Try(w.Milestones.Close(w.Ctx, w.Admin, w.Plan.ID, name, apptest.Fields[wire.MilestoneClosing](t, fields...)))
	}
	closing("First", `"carry_to": "First"`).Refused(t, "invalid_value")

	w.Mark()
	closed := closing("First").OK(t)
	w.Happened("task.updated open, task.updated late, milestone.closed")
	expect.Equal(t, "the record", []any{closed.Done, closed.Total, closed.Carried, *closed.CarriedTo}, []any{1, 3, 2, second.ID})
	expect.Same(t, titlesIn(w, "Second"), "open late")
	closing("First").Refused(t, "milestone_closed")
	closing("Second", `"carry_to": "First"`).Refused(t, "milestone_closed")
	apptest.Try(w.Tasks.Update(w.Ctx, w.Admin, tasks.Ref{ID: open.ID}, apptest.Fields[wire.TaskPatch](t, in("First")))).Refused(t, "milestone_closed")

	left := w.Edit(finished.ID, `"milestone_id": null`)
	burnUp := apptest.Try(w.Milestones.BurnUp(w.Ctx, w.Admin, w.Plan.ID, "First")).OK(t)
	last := burnUp.Days[len(burnUp.Days)-1]
	expect.Equal(t, "the burn-up", []any{last.Done, last.Scope, burnUp.Removed, len(burnUp.Carried), burnUp.Carried[0]}, []any{1, 3, 1, 2, open.ID})
	expect.Same(t, listed(w), "First 1/3 Second 0/2 Someday 0/0")
	apptest.Try(w.Tasks.Undo(w.Ctx, w.Admin, w.Plan.ID, wire.Undo{Changes: []wire.Change{{TaskID: left.ID, Version: left.Version}}})).OK(t)

	closing("Second", `"carry_to": null`).OK(t)
	expect.Same(t, titlesIn(w, "-"), "open late loose")
	expect.Same(t, apptest.Try(w.Milestones.Reopen(w.Ctx, w.Admin, w.Plan.ID, "First")).OK(t).Total, 1)
	apptest.Try(w.Milestones.Delete(w.Ctx, w.Admin, w.Plan.ID, "First")).OK(t)
	expect.Equal(t, "the archived card's milestone", w.Task(dropped.ID).MilestoneID, nil)
	apptest.Try(w.Milestones.Delete(w.Ctx, w.Admin, w.Plan.ID, first.ID)).Refused(t, "not_found")
	add(w, "First", "")
}

func TestSubtasksFollowUpsAndCopiesTakeTheMilestone(t *testing.T) {
	w := apptest.New(t)
	beta := add(w, "Beta", "2027-01-15")
	parent := w.Card("parent", in("Beta"), `"status": "todo"`)
	run := w.Bearer(w.Claim(w.Agent("builder")).Token)
	apptest.Try(w.Tasks.Create(w.Ctx, run, w.Plan.ID, apptest.Fields[wire.NewTask](t, `"title": "follow-up"`))).OK(t)
	apptest.Try(w.Tasks.CreateBatch(w.Ctx, w.Admin, w.Plan.ID, apptest.Fields[wire.Batch](t, fmt.Sprintf(`"tasks": [
		{"title": "grandchild", "parent_id": "child"}, {"key": "child", "title": "child", "parent_id": %[1]q},
		{"title": "apart", "parent_id": %[1]q, "milestone_id": null}]`, parent.ID)))).OK(t)
	const inherited = "parent follow-up grandchild child"
	expect.Same(t, titlesIn(w, "Beta"), inherited)

	apptest.Try(w.Plans.SaveView(w.Ctx, w.Admin, w.Plan.ID, wire.NewSavedView{Name: "Beta", Query: "milestone=" + beta.ID})).OK(t)
	twin := w.On(apptest.Try(w.Plans.Copy(w.Ctx, w.Admin, w.Plan.ID, wire.PlanCopy{Name: "Twin", Tasks: true})).OK(t))
	copied := apptest.Try(w.Milestones.Get(w.Ctx, w.Admin, twin.Plan.ID, "Beta")).OK(t)
	expect.Equal(t, "the copy's due date", copied.Due, nil)
	expect.Same(t, titlesIn(twin, "Beta"), inherited)
	expect.Same(t, apptest.Try(w.Plans.Views(w.Ctx, w.Admin, twin.Plan.ID)).OK(t).Items[0].Query, "milestone="+copied.ID)
	for planID, want := range map[string]*string{w.Plan.ID: &beta.ID, twin.Plan.ID: &copied.ID, w.WithPlan(wire.NewPlan{Name: "Bare"}).Plan.ID: nil} {
		expect.Equal(t, "a card's copy", apptest.Try(w.Tasks.Copy(w.Ctx, w.Admin, parent.ID, wire.Transfer{PlanID: planID})).OK(t).MilestoneID, want)
	}
}

func TestAShareOfAMilestoneNeverWidens(t *testing.T) {
	w := apptest.New(t)
	beta := add(w, "Beta", "")
	add(w, "Secret", "")
	w.Card("shown", in("Beta"))
	w.Card("hidden", in("Secret"))
	w.Card("loose")
	made := apptest.Try(w.Shares.Create(w.Ctx, w.Admin, "", w.Plan.ID, wire.NewShare{Filter: wire.ShareFilter{Milestones: []string{"beta"}}})).OK(t)
	shown := func(patch ...string) string {
		share := apptest.Try(w.Shares.Update(w.Ctx, w.Admin, made.ID, apptest.Fields[wire.SharePatch](t, patch...))).OK(t)
		var all []wire.SharedTask
		for _, column := range apptest.Try(w.Shares.Board(w.Ctx, shares.Opened{Share: share, Viewer: w.Admin}, shares.Extent{Cards: 10})).OK(t).Plans[0].Columns {
			all = append(all, column.Tasks...)
		}
		return apptest.Join(all, func(task wire.SharedTask) string { return task.Title + ":" + task.Milestone })
	}
	expect.Same(t, shown(), "shown:")
	apptest.Try(w.Milestones.Update(w.Ctx, w.Admin, w.Plan.ID, "Beta", wire.MilestonePatch{Name: wire.Set("RC")})).OK(t)
	apptest.Try(w.Milestones.Update(w.Ctx, w.Admin, w.Plan.ID, "Secret", wire.MilestonePatch{Name: wire.Set("Beta")})).OK(t)
	expect.Same(t, shown(`"fields": ["title", "milestone"]`), "shown:RC")
	apptest.Try(w.Milestones.Delete(w.Ctx, w.Admin, w.Plan.ID, "RC")).OK(t)
	expect.Same(t, shown(fmt.Sprintf(`"filter": {"milestones": [%q]}`, beta.ID)), "")
}
