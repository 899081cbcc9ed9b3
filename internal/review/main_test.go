package review_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

const first, second, third = "aaaaaaa111", "bbbbbbb222", "ccccccc333"

// card is a task that needs a review, and the agent that works on it.
type card struct {
	*apptest.World
	id    string
	coder auth.Actor
}

func newCard(w *apptest.World) card {
	return card{w, w.Card("a", `"needs_review": true`).ID, w.Agent("coder")}
}

// inReview returns a card whose work adds a.go, with the lines one to nine.
func inReview(w *apptest.World) card {
	c := newCard(w)
	c.work(first, nine)
	c.Mark()
	return c
}

const nine = "one two three four five six seven eight nine"

// work has the agent report a commit that adds a.go, with a line for each word.
func (c card) work(commit, words string) { c.finish(c.Claim(c.coder), commit, words) }

func (c card) finish(claimed *wire.Claimed, commit, words string) {
	lines := strings.Fields(words)
	diff := fmt.Sprintf("--- /dev/null\n+++ b/a.go\n@@ -0,0 +1,%d @@\n+%s\n", len(lines), strings.Join(lines, "\n+"))
	archive := apptest.Zip(map[string]string{"new/a.go": strings.Join(lines, "\n") + "\n"})
	apptest.Try(c.Runs.AddArtifact(c.Ctx, c.coder, claimed.Run.ID, files.From(wire.DiffArtifact, strings.NewReader(diff)))).OK(c.T)
	apptest.Try(c.Runs.StoreContents(c.Ctx, c.coder, claimed.Run.ID, files.From("", bytes.NewReader(archive)))).OK(c.T)
	c.Complete(c.coder, claimed, fmt.Sprintf(`"commit": %q`, commit))
}

func (c card) requestChanges(by auth.Actor, fields ...string) (wire.Task, error) {
	return c.Tasks.RequestChanges(c.Ctx, by, tasks.Ref{ID: c.id}, apptest.Fields[wire.ReviewComment](c.T, fields...))
}

// comment asks for changes with comments on lines, as the admin.
func (c card) comment(comments ...string) (wire.Task, error) {
	return c.requestChanges(c.Admin, `"comments": [`+strings.Join(comments, ", ")+`]`)
}

func onLine(line int) string {
	return fmt.Sprintf(`{"path": "a.go", "line": %d, "body": "Why?"}`, line)
}

func (c card) threads(query wire.ThreadQuery) []wire.Thread {
	c.T.Helper()
	return apptest.Try(c.Review.Threads(c.Ctx, c.Admin, c.id, query)).OK(c.T).Items
}

// places gives where each thread is in a commit.
func (c card) places(commit string) string {
	return apptest.Join(c.threads(wire.ThreadQuery{Commit: commit}), func(t wire.Thread) string {
		return fmt.Sprintf("%s:%d", t.Path, t.Line) + map[bool]string{true: "(outdated)"}[t.Outdated]
	})
}

func (c card) diff(by auth.Actor, query wire.DiffQuery) wire.Diff {
	c.T.Helper()
	return apptest.Try(c.Review.Diff(c.Ctx, by, c.id, query)).OK(c.T)
}
