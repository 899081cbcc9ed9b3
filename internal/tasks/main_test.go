package tasks_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

const (
	gated    = `"needs_review": true`
	inRepo   = `"workspace": "repo:app"`
	asLander = `"kind": "land", "repos": ["app"]`
)

func ref(task wire.Task) tasks.Ref { return tasks.Ref{ID: task.ID} }

func move(w *apptest.World, by auth.Actor, task wire.Task, status string) (wire.Task, error) {
	return w.Tasks.Move(w.Ctx, by, ref(task), wire.Move{Status: status})
}

func moved(w *apptest.World, by auth.Actor, task wire.Task, status string) wire.Task {
	w.T.Helper()
	return apptest.Try(move(w, by, task, status)).OK(w.T)
}

// undo takes back the change that gave a task its version.
func undo(w *apptest.World, by auth.Actor, task wire.Task) (wire.Task, error) {
	_, err := w.Tasks.Undo(w.Ctx, by, w.Plan.ID, wire.Undo{Changes: []wire.Change{{TaskID: task.ID, Version: task.Version}}})
	return w.Task(task.ID), err
}

// worked returns a card that a worker has completed.
func worked(w *apptest.World, by auth.Actor, fields ...string) wire.Task {
	card := w.Card("a", fields...)
	w.Complete(by, w.Claim(by), `"commit": "abc1234"`)
	w.Mark()
	return w.Task(card.ID)
}

// approved returns a card whose work waits to land.
func approved(w *apptest.World) wire.Task {
	w.Set(`"land": true`)
	card := moved(w, w.Admin, worked(w, w.Agent("coder"), inRepo), "done")
	w.Mark()
	return card
}

// stands answers with a card's column and state, and a word for each thing that it carries.
func stands(task wire.Task, err error) (any, error) {
	words := []string{task.Status, string(task.State)}
	if task.Review != nil && task.Review.Unverified {
		words = append(words, "unverified")
	}
	if task.Landing != nil {
		words = append(words, "approved by "+task.Landing.ApprovedBy)
	}
	if task.Blocked != nil {
		words = append(words, fmt.Sprintf("%q", task.Blocked.Reason))
	}
	return strings.Join(words, " "), err
}
