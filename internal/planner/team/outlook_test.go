package team_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/portability/imports"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func TestThirtyRecentCardsGiveAnOutlook(t *testing.T) {
	w := apptest.New(t).WithPlan(wire.NewPlan{Name: "shop", Template: "agents"})
	coder := w.Agent("coder")
	read := func(query wire.OutlookQuery) wire.Outlook {
		return apptest.Try(w.Team.Outlook(w.Ctx, w.Admin, w.Plan.ID, query)).OK(t)
	}
	finish := func() {
		card := w.Card("done", `"status": "todo", "needs_review": true`)
		w.Complete(coder, w.Claim(coder), `"usage": {"cost_usd": 1.5}`)
		apptest.Try(w.Tasks.Approve(w.Ctx, w.Admin, tasks.Ref{ID: card.ID}, wire.ReviewComment{})).OK(t)
	}
	for range 29 {
		finish()
	}
	w.Card("later", `"status": "backlog", "labels": ["billing"], "due": "2999-01-01"`)
	thin := read(wire.OutlookQuery{})
	expect.Equal(t, "with 29", say.Outlook(thin)+". "+thin.Notes[0], "No date yet: too little history. A date needs 30 finished cards, and the plan has 29.")
	finish()

	w.Card("in review", `"status": "todo", "needs_review": true`)
	w.Complete(coder, w.Claim(coder), `"usage": {"cost_usd": 1.5}`)
	blocked := w.Card("blocked", `"status": "blocked"`)
	w.Card("behind it", `"status": "todo"`, apptest.After(blocked))
	w.Card("next", `"status": "todo"`)
	all := read(wire.OutlookQuery{Seed: 3})
	expect.Equal(t, "the plan", fmt.Sprint(all.Cards, all.Samples, len(all.LeftOut), *all.CostUSD.P85, *all.Due.Chance), "3 30 2 3 1")
	if latest := time.Now().UTC().Add(time.Hour).Format(time.DateOnly); *all.Finish.P95 > latest {
		t.Errorf("cards of under a second each end on %s", *all.Finish.P95)
	}
	if again := read(wire.OutlookQuery{Seed: 3}); again.AsOf.Equal(all.AsOf) && !reflect.DeepEqual(all, again) {
		t.Errorf("one seed gave\n%+v\n%+v", all, again)
	}
	billing := read(wire.OutlookQuery{Label: "billing"})
	expect.Equal(t, "a label", fmt.Sprint(billing.Cards, len(billing.LeftOut), *billing.CostUSD.P50), "1 0 1.5")
	expect.Equal(t, "another", say.Outlook(read(wire.OutlookQuery{Label: "none"})), "Nothing is left to do")
	for field, query := range map[string]wire.OutlookQuery{"doc": {Doc: "nope"}, "parent_id": {ParentID: "x"}, "due": {Due: "soon"}} {
		expect.Equal(t, "the field", apptest.Try(w.Team.Outlook(w.Ctx, w.Admin, w.Plan.ID, query)).Refused(t, "invalid_value").Field, field)
	}
	box := apptest.Try(w.Inbox.Find(w.Ctx, w.Admin, wire.InboxQuery{Sort: wire.SortByGain})).OK(t)
	expect.Equal(t, "the inbox", apptest.Join(box.Items, func(item wire.InboxItem) string { return item.Title }), "in review")

	w.SQL(`UPDATE runs SET cost_estimated = true WHERE task_id IN (SELECT id FROM tasks WHERE number < 3)`)
	w.Card("dear", `"priority": 9, "budget_usd": 1`)
	apptest.Try(w.Runs.Fail(w.Ctx, coder, w.Claim(coder).Run.ID, apptest.Fields[wire.Failure](t, `"usage": {"cost_usd": 2}`))).OK(t)
	priced := read(wire.OutlookQuery{})
	expect.Contains(t, fmt.Sprint(say.Outlook(priced), priced.Notes, priced.LeftOut), "$3.00 (with estimates)", "2 of 30 runs", "it has reached its budget")
}

func TestTheTimelineKeepsTheCalendar(t *testing.T) {
	w := apptest.New(t)
	w.Card("three days", `"status": "todo", "assignee": "ana", "effort": 3`)
	finish := func() string { return apptest.Try(w.Team.Forecast(w.Ctx, w.Admin, w.Plan.ID)).OK(t).Finish }
	day := time.Now().UTC().AddDate(0, 0, 3)
	weekday := strings.ToLower(day.Format("Mon"))
	plan := w.Set(fmt.Sprintf(`"calendar": {"working_days": [%q], "holidays": [%q]}`, weekday, day.Format(time.DateOnly)))
	expect.Equal(t, "the zone", plan.Calendar.TimeZone, "UTC")
	expect.Equal(t, "one day in a week, after a holiday", finish(), day.AddDate(0, 0, 21).Format(time.DateOnly))
	for field, bad := range map[string]wire.Calendar{
		"calendar.time_zone": {TimeZone: "Mars/Olympus"}, "calendar.working_days": {WorkingDays: []string{}},
		"calendar.working_days[1]": {WorkingDays: []string{"mon", "funday"}}, "calendar.holidays[0]": {Holidays: []string{"1/1/27"}},
	} {
		refused := apptest.Try(w.Plans.Update(w.Ctx, w.Admin, w.Plan.ID, wire.PlanPatch{Calendar: wire.Set(bad)})).Refused(t, "invalid_value")
		expect.Equal(t, "the field", refused.Field, field)
	}
	expect.Equal(t, "removed", w.Set(`"calendar": null`).Calendar, nil)
}

func TestAnImportedPlanGoesAtThePaceOfItsFile(t *testing.T) {
	w := apptest.New(t)
	// bring imports 50 cards, of which some were finished on one day after another. It does not say when they were made.
	bring := func(finished int) wire.Outlook {
		file := bytes.NewBufferString("ID,Title,Status,Completed\n0,undated,done,\n")
		for n := 1; n <= 50; n++ {
			status, day := "todo", ""
			if n <= finished {
				status, day = "done", time.Now().UTC().AddDate(0, 0, n-31).Format(time.DateOnly)
			}
			fmt.Fprintf(file, "%d,card,%s,%s\n", n, status, day)
		}
		upload := &imports.Upload{Body: file, Size: int64(file.Len())}
		apptest.Try(w.Imports.Import(w.Ctx, w.Admin, upload, wire.ImportOptions{PlanID: w.Plan.ID})).OK(t)
		return apptest.Try(w.Team.Outlook(w.Ctx, w.Admin, w.Plan.ID, wire.OutlookQuery{})).OK(t)
	}
	expect.Contains(t, strings.Join(bring(10).Notes, " "), "the plan has 10. That leaves out 1 card that arrived done")
	median := *bring(30).Finish.P50
	if in := func(days int) string { return time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly) }; median < in(17) || median > in(23) {
		t.Errorf("20 cards, at one a day, end on %s", median)
	}
}
