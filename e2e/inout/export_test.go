package inout_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planboard-dev/planboard/internal/portability/formats"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func init() {
	_ = flag.Set("rapid.checks", "15")
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
}

func checkEqualAfterImport(t webtest.T, c *webtest.Client, planID string) wire.Plan {
	t.Helper()
	file, seq := export(t, c, planID, "json"), webtest.OK[wire.Plan](c.Do("GET /plans/"+planID, nil)).Seq
	copied := bring(c, "keep_commands=true", file)
	got, want := canonical(export(t, c, copied.Plan.ID, "json"), seq), canonical(file, seq)
	for i := range want {
		expect.Equal(t, fmt.Sprint("line ", i+1), got[i], want[i])
	}
	expect.Equal(t, "events that the import added", copied.Plan.Seq-seq, 2)
	checkFolds(t, c, copied.Plan.ID)
	return copied.Plan
}

func TestAnExportHoldsEverythingButSecrets(t *testing.T) {
	s, c := start(t)
	plan := c.Plan("source")
	hook := webtest.OK[wire.Webhook](c.Do("POST /plans/"+plan.ID+"/webhooks", `{"url": "http://127.0.0.1:1/hook", "events": ["plan.archived"]}`))
	furnish(s, plan, "word")
	file := export(t, c, plan.ID, "json")
	expect.Equal(t, "a list is empty", strings.Contains(file, "\":[],\n"), false)
	expect.Equal(t, "it has a secret", strings.Contains(file, hook.Secret) || strings.Contains(file, "secret"), false)
	copied := checkEqualAfterImport(t, c, plan.ID)
	expect.Equal(t, "cards that its document adds again", len(webtest.OK[wire.Applied](c.Do("POST /plans/"+copied.ID+"/docs/notes/apply", `{}`)).Created), 0)
}

func TestAnExportThatIsTooLargeToImportCanBeMadeSmaller(t *testing.T) {
	s, c := start(t)
	plan := c.Plan("source")
	task := furnish(s, plan, "word")
	s.SQL(`INSERT INTO attachments SELECT $1, $2, lpad(n::text, 12, '0'), 'big.txt', 'text/plain', convert_to(repeat('a', 10000000), 'UTF8'), 'admin', now()
		FROM generate_series(1, 8) n`, plan.ID, task.ID)
	whole := export(t, c, plan.ID, "json")
	_, err := formats.Read(whole, wire.ImportOptions{})
	_, advice, _ := strings.Cut(fmt.Sprint(err), ", or ")
	smaller := bring(c, "", export(t, c, plan.ID, "json&"+strings.TrimSuffix(advice, ")"))).Plan
	expect.Equal(t, "cards", outline(cards(c, smaller.ID), true), outline(cards(c, plan.ID), true))
	runs := webtest.All[wire.Run](c, "/tasks/"+cards(c, smaller.ID)[0].ID+"/runs")
	expect.Equal(t, "runs, and their files", []int{len(runs), len(runs[0].Artifacts)}, []int{1, 0})
	checkFolds(t, c, smaller.ID)
}

// outline is what CSV and Markdown keep of a board, by title.
func outline(all []wire.Task, withArchived bool) (lines []string) {
	titles := map[string]string{}
	for _, task := range all {
		if withArchived || !task.Archived {
			titles[task.ID] = task.Title
		}
	}
	for _, task := range all {
		var deps []string
		for _, id := range task.Deps {
			if titles[id] != "" {
				deps = append(deps, titles[id])
			}
		}
		due, parent := "", ""
		if task.Due != nil {
			due = *task.Due
		}
		if task.ParentID != nil {
			parent = titles[*task.ParentID]
		}
		if titles[task.ID] != "" {
			lines = append(lines, fmt.Sprintf("%q %q %s %s %q %q %q %q %v %d", task.Title, task.Description, task.Status, due, deps, parent, task.Labels, task.Assignee, task.Effort, task.Priority))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestAnyPlanComesBackFromEachFormat(t *testing.T) {
	_, admin := start(t)
	words := rapid.SampledFrom([]string{"=SUM(A1)", "+1", "-x", "@all", "'=a", `say "hi"`, "a, b; c", "ü日本", "<b>", "#7", "[x] no", `back\slash`, "(depends on T1)", "**bold**"})
	rapid.Check(t, func(t *rapid.T) {
		c := admin.In(t)
		plan := c.Plan("any", "ideas", "ready", "doing", "shipped")
		var ids []string
		for i := range rapid.IntRange(1, 8).Draw(t, "cards") {
			fields := wire.TaskFields{
				Title: wire.Set(fmt.Sprint(words.Draw(t, "title"), " n", i)), Labels: wire.Set(rapid.SliceOfN(words, 0, 2).Draw(t, "labels")),
				Description: wire.Set(rapid.SampledFrom([]string{"", "One\n\n- [ ] two\n## Three", "```\n- x\n```", "=1+1"}).Draw(t, "description")),
				Status:      wire.Set(rapid.SampledFrom(plan.Columns).Draw(t, "column").Name), Assignee: wire.Set(words.Draw(t, "assignee")),
				Due:    wire.Set(rapid.SampledFrom([]string{"", "2027-01-02"}).Draw(t, "due")),
				Effort: wire.Set(rapid.SampledFrom([]float64{0, 1, 2.125}).Draw(t, "effort")), Priority: wire.Set(rapid.IntRange(-2, 2).Draw(t, "priority")),
			}
			if i > 0 {
				fields.Deps, fields.ParentID = wire.Set(rapid.SliceOfN(rapid.SampledFrom(ids), 0, 3).Draw(t, "deps")), wire.Set(rapid.SampledFrom(append([]string{""}, ids...)).Draw(t, "parent"))
			}
			ids = append(ids, webtest.OK[wire.Task](c.Do("POST /plans/"+plan.ID+"/tasks", fields)).ID)
		}
		for range rapid.IntRange(0, 8).Draw(t, "edits") { // some are refused, which changes nothing
			edit := rapid.SampledFrom([][2]string{
				{"POST /tasks/%s/move", `{"status": "shipped"}`}, {"POST /tasks/%s/move", `{"before": "` + ids[0] + `"}`}, {"DELETE /tasks/%s", ""},
				{"POST /tasks/%s/comments", `{"body": "<ok>"}`}, {"POST /tasks/%s/block", `{"reason": "why"}`}, {"PATCH /tasks/%s", `{"metadata": {"a": [1e400, "\u0000"]}}`},
			}).Draw(t, "edit")
			c.Do(fmt.Sprintf(edit[0], rapid.SampledFrom(ids).Draw(t, "card")), edit[1])
		}
		checkEqualAfterImport(t, c, plan.ID)
		for format, withArchived := range map[string]bool{"csv": true, "markdown": false} {
			file := export(t, c, plan.ID, format)
			expect.Equal(t, file, outline(cards(c, bring(c, "", file).Plan.ID), true), outline(cards(c, plan.ID), withArchived))
			expect.Equal(t, "cards that "+format+" adds to its own plan", bring(c, "dry_run=true&plan_id="+plan.ID, file).Tasks, 0)
		}
	})
}

func TestCSVKeepsFormulasAsText(t *testing.T) {
	_, c := start(t)
	plan := c.Plan("any")
	for _, title := range []string{"=1+1", "+1", "-1", "@a", " =1"} {
		c.Task(plan.ID, title, "")
	}
	file := export(t, c, plan.ID, "csv")
	for _, want := range []string{"\ufeffNumber,", "\r\n1,'=1+1,", "\r\n2,'+1,", "\r\n3,'-1,", "\r\n4,'@a,", "\r\n5,' =1,"} {
		expect.Equal(t, want+" in "+file, strings.Contains(file, want), true)
	}
}

func TestEditedAndDeletedCommentsComeBackAsTheyAre(t *testing.T) {
	_, c := start(t)
	plan := c.Plan("source")
	comments := "POST /tasks/" + c.Task(plan.ID, "a", "").ID + "/comments"
	kept, gone := webtest.OK[wire.Comment](c.Do(comments, `{"body": "thw"}`)), webtest.OK[wire.Comment](c.Do(comments, `{"body": "oops"}`))
	webtest.OK[wire.Comment](c.Do("PATCH /comments/"+kept.ID, `{"body": "the"}`))
	webtest.OK[wire.Comment](c.Do("DELETE /comments/"+gone.ID, nil))
	copied := webtest.All[wire.Task](c, "/plans/"+checkEqualAfterImport(t, c, plan.ID).ID+"/tasks")[0]
	got := webtest.All[wire.Comment](c, "/tasks/"+copied.ID+"/comments")
	expect.Equal(t, "its comments", []any{len(got), got[0].Body, got[0].EditedAt.IsZero()}, []any{1, "the", false})
}
