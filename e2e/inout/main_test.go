// Package inout_test imports, exports, purges, backs up and restores on a real server.
package inout_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func start(t *testing.T) (*webtest.Server, *webtest.Client) {
	t.Parallel()
	server := webtest.Start(t, webtest.LoopbackHooks)
	return server, server.Admin
}

func bring(c *webtest.Client, query, file string) wire.Imported {
	return webtest.OK[wire.Imported](c.Do("POST /imports?"+query, file))
}

func export(t webtest.T, c *webtest.Client, planID, format string) string {
	t.Helper()
	res := c.Do("GET /plans/"+planID+"/export?format="+format, nil)
	expect.Equal(t, "the export's status", res.Status, 200)
	return string(res.Body)
}

func cards(c *webtest.Client, planID string) []wire.Task {
	return webtest.All[wire.Task](c, "/plans/"+planID+"/tasks?archived=any")
}

var (
	anID = regexp.MustCompile(`"[0-9a-f]{12}"`)
	// What a file said of a card's links and column is hashed with their ids, after the first 36 bytes.
	hashedIDs = regexp.MustCompile(`("hashes":"[^"]{48})[^"]*`)
)

// canonical returns an export's lines with each id numbered in the order that it first appears, and without what
// an import rightly changes: the plan's head, and the events after the first count.
func canonical(file string, events int64) []string {
	numbers := map[string]int{}
	file = anID.ReplaceAllStringFunc(hashedIDs.ReplaceAllString(file, "$1"), func(id string) string {
		if numbers[id] == 0 {
			numbers[id] = len(numbers) + 1
		}
		return fmt.Sprint(numbers[id])
	})
	before, log, _ := strings.Cut(file, `"events":[`)
	lines := strings.Split(before, "\n")
	lines[0] = regexp.MustCompile(`"(exported_at|seq|created_at|updated_at)":[^,]+`).ReplaceAllString(lines[0], "")
	for _, line := range strings.Split(log, "\n")[1 : events+1] {
		var event wire.Fields
		var data wire.Fields // whose order an import may change
		_ = json.NewDecoder(strings.NewReader(line)).Decode(&event)
		_ = json.Unmarshal(event["data"], &data)
		delete(event, "data")
		lines = append(lines, fmt.Sprintf("%s %s", event, data))
	}
	return lines
}

// checkFolds checks that the plan's events have no gap, and add up to its tasks.
func checkFolds(t webtest.T, c *webtest.Client, planID string) {
	t.Helper()
	folded := map[string]wire.Task{}
	for i, event := range c.Events(planID) {
		if expect.Equal(t, "seq", event.Seq, int64(i+1)); event.Set != nil {
			folded[event.TaskID], _ = folded[event.TaskID].With(event.Set)
		}
	}
	all := cards(c, planID)
	expect.Equal(t, "tasks in the log", len(folded), len(all))
	for _, task := range all {
		got, _ := json.Marshal(folded[task.ID])
		want, _ := json.Marshal(task)
		expect.Equal(t, "a task from the log", string(got), string(want))
	}
}

// furnish gives a plan one of everything. It returns the card whose every text holds the word.
func furnish(s *webtest.Server, plan wire.Plan, word string) wire.Task {
	c, in := s.Admin, " /plans/"+plan.ID
	do := func(route string, body any) { webtest.OK[struct{}](c.Do(route, body, "Idempotency-Key", route)) }
	task := webtest.OK[wire.Task](c.Do("POST"+in+"/tasks", fmt.Sprintf(
		`{"title": %[1]q, "description": %[1]q, "status": "todo", "labels": [%[1]q], "metadata": {%[1]q: 9007199254740993}, "check": "make test", "workspace": "dir:site"}`, word),
		"Idempotency-Key", "first"))
	do("POST"+in+"/tasks", `{"title": "Follows", "deps": ["`+task.ID+`"], "parent_id": "`+task.ID+`", "status": "todo", "due": "2027-01-31"}`)
	do("POST /tasks/"+task.ID+"/comments", wire.NewComment{Body: word})
	run := " /runs/" + webtest.OK[wire.Claimed](c.Do("POST"+in+"/claim", `{"task_id": "`+task.ID+`"}`)).Run.ID
	c.Do("POST"+run+"/log", wire.LogChunk{Text: word})
	c.Do("POST"+run+"/steps", `{"steps": [{"id": "1", "kind": "tool", "title": "`+word+`", "command": "`+word+`"}]}`)
	do("POST"+run+"/artifacts", wire.NewArtifact{Name: "notes.txt", Content: []byte(word)})
	do("POST"+run+"/artifacts/upload?name=changes.diff", "--- /dev/null\n+++ b/a.txt\n@@ -0,0 +1 @@\n+"+word+"\n")
	do("POST"+run+"/contents", string(apptest.Zip(map[string]string{"new/a.txt": word + "\n"})))
	do("POST"+run+"/complete", `{"summary": "`+word+`"}`)
	do("PUT /tasks/"+task.ID+"/diff/viewed", wire.ViewedFile{Path: "a.txt", Viewed: true})
	do("POST /tasks/"+task.ID+"/request-changes", wire.ReviewComment{Comments: []wire.LineComment{{Path: "a.txt", Line: 1, Body: word, Suggestion: &word}}})
	do("POST /threads/"+webtest.OK[wire.List[wire.Thread]](c.Do("GET /tasks/"+task.ID+"/threads", nil)).Items[0].ID+"/replies", wire.NewReply{Body: word})
	do("POST"+in+"/messages", `{"type": "task_offer", "task_id": "`+task.ID+`", "body": "`+word+`", "deadline_s": 3600}`)
	do("PUT"+in+"/docs/notes", `{"content": "- [ ] T1 Sand\n- [ ] T2 Paint (depends on T1)\n"}`)
	do("POST"+in+"/docs/notes/apply", `{}`)
	do("POST /imports?plan_id="+plan.ID, "ID,Title,Status,Depends on,Comment\n7,Mask,todo,,With tape\n8,Prime,todo,7,\n")
	do("POST /imports?source=sprints&plan_id="+plan.ID, "Title,Sprint,Sprint end\nTidy,One,2999-01-15\nHang,Two,2999-01-29\n")
	do("POST"+in+"/milestones/One/close", nil)
	do("PUT"+in+"/resources/ladder", `{"units": 2}`)
	s.SQL(`INSERT INTO attachments VALUES ($1, $2, $2, 'a.txt', 'text/plain', $3, 'admin', now())`, plan.ID, task.ID, []byte(word))
	s.SQL(`INSERT INTO saved_views VALUES ($1, 'aaaaaaaaaaaa', 'Mine', 'label=a', 'list')`, plan.ID)
	return task
}
