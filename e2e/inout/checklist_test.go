package inout_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// checklist shows three boxes, of which one is ticked. The others are code.
const checklist = "- [x] one\n- [ ] two\n\n> 1. [ ] three\n\n```\n- [x] fenced\n```\n\n    - [ ] indented\n"

var (
	tickedOnCard = regexp.MustCompile(`title="(\d+ of \d+) ticked"`)
	boxInPanel   = regexp.MustCompile(`data-box="([^"]+)"`)
)

func TestACardCountsTheBoxesThatItShowsWhicheverWayItsTextCame(t *testing.T) {
	s, c := start(t)
	pages := c.Under(s.URL)
	counts := func(what, planID string, want ...string) {
		t.Helper()
		var got []string
		for _, match := range tickedOnCard.FindAllStringSubmatch(string(pages.Do("GET /plans/"+planID, nil).Body), -1) {
			got = append(got, match[1])
		}
		expect.Equal(t, what, got, want)
	}
	plan := c.Plan("release")
	in := "/plans/" + plan.ID
	task := webtest.OK[wire.Task](c.Do("POST "+in+"/tasks", wire.TaskFields{Title: wire.Set("a"), Description: wire.Set(checklist)}))
	counts("created", plan.ID, "1 of 3")

	boxes := boxInPanel.FindAllStringSubmatch(string(pages.Do("GET /tasks/"+task.ID+"/panel", nil).Body), -1)
	expect.Equal(t, "boxes in the panel", len(boxes), 3)
	pages.Do("POST /tasks/"+task.ID+"/tick", "ticked=true&box="+boxes[1][1], "Content-Type", "application/x-www-form-urlencoded")
	counts("ticked", plan.ID, "2 of 3")
	edited := c.Patch(task.ID, `{"description": "none"}`)
	counts("edited", plan.ID)
	webtest.OK[wire.List[wire.Task]](c.Do("POST "+in+"/undo", wire.Undo{Changes: []wire.Change{{TaskID: task.ID, Version: edited.Version}}}))
	counts("undone", plan.ID, "2 of 3")
	c.Patch(task.ID, `{"title": "b", "status": "todo"}`)
	counts("renamed and moved", plan.ID, "2 of 3")

	counts("a copy of the plan", webtest.OK[wire.Plan](c.Do("POST "+in+"/copy", wire.PlanCopy{Name: "again", Tasks: true})).ID, "2 of 3")
	other := c.Plan("other")
	webtest.OK[wire.Task](c.Do("POST /tasks/"+task.ID+"/copy", wire.Transfer{PlanID: other.ID}))
	counts("a copy of the card", other.ID, "2 of 3")
	counts("our own export", bring(c, "", export(t, c, plan.ID, "json")).Plan.ID, "2 of 3")
	sheet := func(text string) string { return fmt.Sprintf("id,title,description\n1,a,\"%s\"\n", text) }
	imported := bring(c, "filename=a.csv", sheet(checklist)).Plan.ID
	counts("a sheet", imported, "1 of 3")
	bring(c, "filename=a.csv&plan_id="+imported, sheet("- [ ] only"))
	counts("the sheet again", imported, "0 of 1")

	migration, err := os.ReadFile("../../db/migrations/0020_checklists.sql")
	expect.Equal(t, "reading the migration", err, nil)
	s.SQL(`DO $$ BEGIN ALTER TABLE tasks DROP checks, DROP checks_done; DROP TABLE uncounted_checklists; ` + string(migration) + ` END $$`)
	upgraded := webtest.Start(t, webtest.Beside(s))
	pages = upgraded.Admin.Under(upgraded.URL)
	counts("an older database", plan.ID, "2 of 3")
}

// Postgres keeps a long text apart from its row, and counts the blocks that it reads there.
func TestNoPageReadsADescriptionThatItDoesNotShow(t *testing.T) {
	s, c := start(t)
	s.SQL(`ALTER TABLE tasks SET (autovacuum_enabled = false, toast.autovacuum_enabled = false)`)
	plan := webtest.OK[wire.Plan](c.Do("POST /plans", wire.NewPlan{Name: "release", Template: "agents"}))
	var task wire.Task
	for i, status := range []string{"todo", "todo", "blocked", "review", "done", "backlog"} {
		task = webtest.OK[wire.Task](c.Do("POST /plans/"+plan.ID+"/tasks", wire.TaskFields{
			Title: wire.Set(fmt.Sprint("card ", i)), Status: wire.Set(status), Assignee: wire.Set("admin"), Due: wire.Set("2020-01-01"),
			Description: wire.Set(strings.Repeat("- [ ] a box with words\n", 11_000)),
		}))
	}
	webtest.OK[wire.Task](c.Do("DELETE /tasks/"+task.ID, nil))
	database, err := db.Open(t.Context(), s.DatabaseURL)
	expect.Equal(t, "opening the database", err, nil)
	expect.Eventually(t, "the search index has read them all", func() bool {
		unread, err := database.Find(t.Context(), new(int), `SELECT 1 FROM search_index WHERE grams IS NULL LIMIT 1`)
		return !unread && err == nil
	})
	expect.Equal(t, "closing the database", database.Close(), nil)
	share := strings.TrimPrefix(webtest.OK[wire.Share](c.Do("POST /plans/"+plan.ID+"/shares", nil)).URL, s.URL)
	blocksRead := func(paths ...string) int {
		server := webtest.Start(t, webtest.Beside(s))
		for _, path := range paths {
			expect.Equal(t, path, server.Admin.Under(server.URL).Do("GET "+path, nil).Status, 200)
		}
		server.Stop()
		return blocksOfLongTexts(t, s.DatabaseURL)
	}
	s.Stop()
	before := blocksRead()

	paths := []string{"/", "/inbox", "/my-cards", "/overview", "/agents", share, share + "/board.json"}
	for page := range strings.FieldsSeq(`? ?lanes=assignee ?due=overdue /board /list /list?sort=title /archived /replay /charts /digest
		/planner /planner/graph /planner/team /planner/allocate /planner/schedule /planner/resolve`) {
		paths = append(paths, "/plans/"+plan.ID+page)
	}
	expect.Equal(t, "blocks of descriptions that the pages read", blocksRead(paths...)-before, 0)
	expect.Equal(t, "a card's own page reads some", blocksRead("/tasks/"+task.ID) > before, true)
}

// blocksOfLongTexts waits for every other connection to end, since each reports what it has read as it does.
func blocksOfLongTexts(t *testing.T, url string) (blocks int) {
	t.Helper()
	database, err := db.Open(t.Context(), url)
	expect.Equal(t, "opening the database", err, nil)
	expect.Eventually(t, "the server's connections have ended", func() (alone bool) {
		alone, err = database.Find(t.Context(), new(int), `
			SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' HAVING count(*) = 1`)
		return alone
	})
	time.Sleep(700 * time.Millisecond) // Postgres 14 answers from a file that may be half a second old
	_, err = database.Find(t.Context(), &blocks, `SELECT toast_blks_read + toast_blks_hit FROM pg_statio_user_tables WHERE relname = 'tasks'`)
	expect.Equal(t, "reading the count", errors.Join(err, database.Close()), nil)
	return blocks
}
