package inout_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// asReleased takes a database back to when each run had an attempt of its own, and no task had work.
const asReleased = `
	UPDATE runs SET attempt = ordinal;
	ALTER TABLE runs DROP ordinal, DROP handoff_due, DROP reporter_id, ADD PRIMARY KEY (task_id, attempt, plan_id);
	ALTER TABLE tasks DROP work;`

func TestACardsWorkSurvivesAnExportAndIsFoundInOlderData(t *testing.T) {
	s, c := start(t)
	plan := webtest.OK[wire.Plan](c.Do("POST /plans", `{"name": "Shop", "land": true, "defaults": {"workspace": "repo:app", "check": "make"}}`))
	agent, _ := c.NewToken(wire.NewToken{Name: "coder"})
	run := func(planID string, kind wire.RunKind, verb, body string) wire.Run {
		claimed := webtest.OK[wire.Claimed](agent.Do("POST /plans/"+planID+"/claim", wire.Claim{Kind: kind, Supervised: true, Repos: []string{"app"}}))
		return webtest.OK[wire.Run](agent.Do("POST /runs/"+claimed.Run.ID+"/"+verb, body))
	}
	kept := c.Task(plan.ID, "kept", "todo")
	run(plan.ID, wire.RunWork, "complete", `{"branch": "card", "commit": "1111111", "metadata": {"changed_files": []}, "check": {"command": "make", "passed": true}}`)
	c.Do("POST /tasks/"+kept.ID+"/approve", nil)
	run(plan.ID, wire.RunLand, "fail", `{"outcome": "cancelled", "commit": "9999999"}`)
	run(plan.ID, wire.RunLand, "fail", `{"outcome": "cancelled"}`)
	discarded := c.Task(plan.ID, "discarded", "todo")
	run(plan.ID, wire.RunWork, "block", `{"reason": "which?", "commit": "2222222"}`)
	c.Do("POST /plans/"+plan.ID+"/retry", `{"task_ids": ["`+discarded.ID+`"], "discard": true}`)
	c.Do("POST /tasks/"+discarded.ID+"/move", wire.Move{Status: "done"})

	check := func(what, planID string) {
		for _, card := range cards(c, planID) {
			want := map[string]*wire.TaskWork{"kept": {Branch: "card", Commit: "1111111", Attempt: 1, Verified: true, Unchanged: true, Accepted: "1111111"}}[card.Title]
			expect.Equal(t, what+": the work of "+card.Title, card.Work, want)
			if want != nil {
				c.Do("POST /tasks/"+card.ID+"/request-changes", `{"comment": "again"}`)
			}
		}
		expect.Equal(t, what+": the next attempt", run(planID, wire.RunWork, "complete", `{}`).Attempt, 2)
	}
	file := export(t, c, plan.ID, "json")
	check("an export", bring(c, "keep_commands=true", file).Plan.ID)
	check("an older export", bring(c, "keep_commands=true", withoutWork(t, file)).Plan.ID)

	migration, err := os.ReadFile("../../db/migrations/0015_work.sql")
	expect.Equal(t, "reading the migration", err, nil)
	database, err := db.Open(t.Context(), s.DatabaseURL)
	expect.Equal(t, "opening the database", err, nil)
	defer database.Close()
	expect.Equal(t, "migrating", database.Exec(t.Context(), "DO $$ BEGIN "+asReleased+string(migration)+" END $$"), nil)
	check("an older database", plan.ID)
}

// withoutWork is asReleased for an export.
func withoutWork(t *testing.T, file string) string {
	var whole map[string]any
	expect.Equal(t, "reading the export", json.Unmarshal([]byte(file), &whole), nil)
	for _, task := range whole["tasks"].([]any) {
		delete(task.(map[string]any), "work")
	}
	for _, item := range whole["runs"].([]any) {
		run := item.(map[string]any)
		run["attempt"] = run["ordinal"]
		delete(run, "ordinal")
	}
	older, err := json.Marshal(whole)
	expect.Equal(t, "writing the export", err, nil)
	return string(older)
}

func TestAnImportKeepsAReviewAgentOnlyWithCommandsAndHidesNoCardBehindIt(t *testing.T) {
	_, c := start(t)
	plan := webtest.OK[wire.Plan](c.Do("POST /plans", `{"name": "Shop", "review_agent": "critic", "defaults": {"needs_review": true}}`))
	critic, _ := c.NewToken(wire.NewToken{Name: "critic"})
	for _, title := range []string{"passed", "running"} {
		c.Task(plan.ID, title, "todo")
		work := webtest.OK[wire.Claimed](c.Do("POST /plans/"+plan.ID+"/claim", `{}`)).Run
		webtest.OK[wire.Run](c.Do("POST /runs/"+work.ID+"/complete", `{"commit": "1111111"}`))
		review := webtest.OK[wire.Claimed](critic.Do("POST /plans/"+plan.ID+"/claim", `{"kind": "review"}`)).Run
		if title == "passed" {
			webtest.OK[wire.Run](critic.Do("POST /runs/"+review.ID+"/complete", `{}`))
		}
	}
	file := export(t, c, plan.ID, "json")
	for options, want := range map[string]string{"": "", "keep_commands=true": "critic"} {
		imported := bring(c, options, file).Plan
		expect.Equal(t, "the review agent, with "+options, imported.ReviewAgent, want)
		for _, card := range cards(c, imported.ID) {
			expect.Equal(t, "the state", card.State, wire.StateReview)
			expect.Equal(t, "the review", card.AgentReview().Status, map[string]wire.AgentReviewStatus{"passed": wire.AgentReviewPassed}[card.Title])
		}
	}
}
