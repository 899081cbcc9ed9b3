package plans_test

import (
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func layout(plan wire.Plan, err error) (string, error) {
	return apptest.Join(plan.Columns, func(c wire.Column) string { return c.Name + "=" + string(c.Kind) }), err
}

func TestMakingAPlan(t *testing.T) {
	w := apptest.New(t)
	agent, person := w.Agent("ops"), w.Person("ana", wire.RoleMember)
	confined := w.Token(wire.NewToken{Name: "lead", Role: wire.RoleAdmin, PlanID: w.Plan.ID})
	const usual = "backlog=backlog todo=ready in_progress=active done=done"
	for name, row := range map[string]struct {
		by                      auth.Actor
		fields, layout, refused string
	}{
		"the default columns": {by: agent, fields: `"name": "x"`, layout: usual},
		"the agents template": {by: agent, fields: `"name": "x", "template": "agents"`,
			layout: "backlog=backlog todo=ready in_progress=active review=review blocked=blocked done=done"},
		"kinds that are guessed or given": {by: agent, fields: `"name": "x", "columns": ["Icebox", {"name": "Oven", "kind": "review"}, "Shipped"]`,
			layout: "Icebox=backlog Oven=review Shipped=done"},
		"a person's check":         {by: person, fields: `"name": "x", "defaults": {"check": "make"}`, layout: usual},
		"an agent's check":         {by: agent, fields: `"name": "x", "defaults": {"check": "make"}`, refused: "forbidden"},
		"an agent's private plan":  {by: agent, fields: `"name": "x", "private": true`, refused: "forbidden"},
		"a viewer":                 {by: w.Viewer(), fields: `"name": "x"`, refused: "forbidden"},
		"a token for another plan": {by: confined, fields: `"name": "x"`, refused: "forbidden"},
		"no name":                  {by: agent, fields: `"name": " "`, refused: "required"},
		"a template and columns":   {by: agent, fields: `"name": "x", "template": "agents", "columns": ["a"]`, refused: "invalid_value"},
	} {
		t.Run(name, func(t *testing.T) {
			w := w.For(t)
			const countPlans = `SELECT count(*) FROM plans`
			before := w.Count(countPlans)
			made := apptest.Try(w.Plans.Create(w.Ctx, row.by, apptest.Fields[wire.NewPlan](t, row.fields)))
			if row.refused != "" {
				made.Refused(t, row.refused)
				expect.Equal(t, "plans", w.Count(countPlans), before)
				return
			}
			plan := made.OK(t)
			expect.Equal(t, "columns", apptest.Try(layout(plan, nil)).Value, row.layout)
			expect.Equal(t, "read back", apptest.Try(w.Plans.Get(w.Ctx, row.by, plan.ID)).OK(t), plan)
			w.On(wire.Plan{ID: plan.ID}).Happened("plan.created")
		})
	}
}

func TestChangingAPlan(t *testing.T) {
	update := func(w *apptest.World, by auth.Actor, fields string) (wire.Plan, error) {
		return w.Plans.Update(w.Ctx, by, w.Plan.ID, apptest.Fields[wire.PlanPatch](w.T, fields))
	}
	archive := func(w *apptest.World) {
		apptest.Try(w.Plans.Archive(w.Ctx, w.Admin, w.Plan.ID)).OK(w.T)
		w.Happened("plan.archived")
	}
	apptest.New(t).Run([]apptest.Scenario{
		{Name: "a new name", Answer: "next", Events: "plan.updated", Do: func(w *apptest.World) (any, error) {
			plan, err := update(w, w.Admin, `"name": " next "`)
			return plan.Name, err
		}},
		{Name: "the same name is no change", Do: func(w *apptest.World) (any, error) {
			return update(w, w.Admin, `"name": "release"`)
		}},
		{Name: "a member may not", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return update(w, w.Agent("ops"), `"paused": true`)
		}},
		{Name: "one bad field keeps the others out", Refused: "required", Field: "name", Do: func(w *apptest.World) (any, error) {
			return update(w, w.Admin, `"paused": true, "name": ""`)
		}},
		{Name: "archiving twice", Answer: "true", Do: func(w *apptest.World) (any, error) {
			archive(w)
			plan, err := w.Plans.Archive(w.Ctx, w.Admin, w.Plan.ID)
			return plan.Archived, err
		}},
		{Name: "an archived plan's settings", Refused: "plan_archived", Do: func(w *apptest.World) (any, error) {
			archive(w)
			return update(w, w.Admin, `"name": "next"`)
		}},
		{Name: "an archived plan's cards", Refused: "plan_archived", Do: func(w *apptest.World) (any, error) {
			card := w.Card("a")
			w.Mark()
			archive(w)
			return w.Tasks.Update(w.Ctx, w.Admin, tasks.Ref{ID: card.ID}, apptest.Fields[wire.TaskPatch](w.T, `"title": "b"`))
		}},
		{Name: "a restored plan can be changed", Events: "plan.restored, plan.updated", Do: func(w *apptest.World) (any, error) {
			archive(w)
			apptest.Try(w.Plans.Restore(w.Ctx, w.Admin, w.Plan.ID)).OK(w.T)
			return update(w, w.Admin, `"name": "next"`)
		}},
		{Name: "going private shuts others out", Refused: "not_found", Events: "plan.updated", Do: func(w *apptest.World) (any, error) {
			outsider := w.Agent("ops")
			w.Set(`"private": true`)
			return w.Plans.Get(w.Ctx, w.Again(outsider).OK(w.T), w.Plan.ID)
		}},
	})
}

func TestTheListHasThePlansThatItsReaderSees(t *testing.T) {
	w := apptest.New(t)
	w.WithPlan(wire.NewPlan{Name: "private", Private: true})
	w.WithPlan(wire.NewPlan{Name: "open"})
	old := w.WithPlan(wire.NewPlan{Name: "old"}).Plan
	apptest.Try(w.Plans.Archive(w.Ctx, w.Admin, old.ID)).OK(t)
	names := func(by auth.Actor, archived wire.Archived) string {
		plans := apptest.All(t, 1, func(p wire.Paging) (wire.List[wire.Plan], error) { return w.Plans.List(w.Ctx, by, archived, p) })
		return apptest.Join(plans, func(plan wire.Plan) string { return plan.Name })
	}
	expect.Equal(t, "an admin's", names(w.Admin, wire.ArchivedNo), "release private open")
	expect.Equal(t, "the archived", names(w.Admin, wire.ArchivedYes), "old")
	expect.Equal(t, "an agent's", names(w.Agent("ops"), wire.ArchivedAny), "release open old")
	expect.Equal(t, "a confined token's", names(w.Token(wire.NewToken{Name: "inside", PlanID: w.Plan.ID}), wire.ArchivedAny), "release")
}

func TestACopyKeepsPrivacyAndViewsButNoPause(t *testing.T) {
	w := apptest.New(t).WithPlan(wire.NewPlan{Name: "source", Private: true})
	w.Set(`"paused": true, "caps": {"runs_at_once": 2}`)
	apptest.Try(w.Plans.SaveView(w.Ctx, w.Admin, w.Plan.ID, wire.NewSavedView{Name: "bugs", Query: "label=bug"})).OK(t)
	w.Card("a")
	w.Mark()

	copied := apptest.Try(w.Plans.Copy(w.Ctx, w.Admin, w.Plan.ID, wire.PlanCopy{Name: "copy"})).OK(t)
	expect.Equal(t, "private, paused and cap", []any{copied.Private, copied.Paused, copied.Caps.RunsAtOnce.Value}, []any{true, false, 2})
	expect.Equal(t, "its view", apptest.Try(w.Plans.Views(w.Ctx, w.Admin, copied.ID)).OK(t).Items[0].Query, "label=bug")
	w.On(wire.Plan{ID: copied.ID}).Happened("plan.created")
	w.Happened("")
}

func TestAnAgentsCopyGivesNoOrders(t *testing.T) {
	w := apptest.New(t)
	agent := w.Agent("ops")
	w.Set(`"agents_approve": true`)
	copied := apptest.Try(w.Plans.Copy(w.Ctx, agent, w.Plan.ID, wire.PlanCopy{Name: "copy"})).OK(t)
	expect.Equal(t, "agents_approve", copied.AgentsApprove, false)

	w.Set(`"defaults": {"check": "make"}`)
	apptest.Try(w.Plans.Copy(w.Ctx, agent, w.Plan.ID, wire.PlanCopy{Name: "copy"})).Refused(t, "forbidden")
}
