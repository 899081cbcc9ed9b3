package apptest

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// Fields reads the members of a JSON object, such as `"priority": 5`, as a V. A struct of optional fields is long to
// write in Go.
func Fields[V any](t expect.T, members ...string) (value V) {
	t.Helper()
	object := "{" + strings.Join(members, ", ") + "}"
	decoder := json.NewDecoder(strings.NewReader(object))
	decoder.DisallowUnknownFields()
	expect.Equal(t, object, decoder.Decode(&value), nil)
	return value
}

// After returns the JSON member that makes a card depend on others.
func After(deps ...wire.Task) string {
	ids := make([]string, len(deps))
	for i, dep := range deps {
		ids[i] = fmt.Sprintf("%q", dep.ID)
	}
	return `"deps": [` + strings.Join(ids, ", ") + `]`
}

// Card makes a card as Admin, with more fields as JSON members. It is in todo unless they give a status.
func (w *World) Card(title string, fields ...string) wire.Task {
	w.T.Helper()
	in := Fields[wire.NewTask](w.T, fields...)
	in.Title = wire.Set(title)
	in.Status = wire.Set(in.Status.Or("todo"))
	return Try(w.Tasks.Create(w.Ctx, w.Admin, w.Plan.ID, in)).OK(w.T)
}

// Edit changes a card's fields as Admin.
func (w *World) Edit(id string, fields ...string) wire.Task {
	w.T.Helper()
	return Try(w.Tasks.Update(w.Ctx, w.Admin, tasks.Ref{ID: id}, Fields[wire.TaskPatch](w.T, fields...))).OK(w.T)
}

// Comment comments on a card.
func (w *World) Comment(by auth.Actor, id, body string) wire.Comment {
	w.T.Helper()
	return Try(w.Tasks.Comment(w.Ctx, by, tasks.Ref{ID: id}, wire.NewComment{Body: body})).OK(w.T)
}

// Task reads a card.
func (w *World) Task(id string) wire.Task {
	w.T.Helper()
	return Try(w.Queries.Task(w.Ctx, w.Admin, id)).OK(w.T)
}

// Set changes the plan's settings as Admin.
func (w *World) Set(fields ...string) wire.Plan {
	w.T.Helper()
	return Try(w.Plans.Update(w.Ctx, w.Admin, w.Plan.ID, Fields[wire.PlanPatch](w.T, fields...))).OK(w.T)
}

// Claim returns the run that an agent starts, or nil if no card is ready for it.
func (w *World) Claim(by auth.Actor, fields ...string) *wire.Claimed {
	w.T.Helper()
	return Try(w.Runs.Claim(w.Ctx, by, w.Plan.ID, Fields[wire.Claim](w.T, fields...))).OK(w.T)
}

// Complete ends a run with its work done.
func (w *World) Complete(by auth.Actor, claimed *wire.Claimed, fields ...string) wire.Run {
	w.T.Helper()
	return Try(w.Runs.Complete(w.Ctx, by, claimed.Run.ID, Fields[wire.Completion](w.T, fields...))).OK(w.T)
}

// Titles returns the titles of cards, with spaces between them.
func Titles(cards []wire.Task) string {
	return Join(cards, func(card wire.Task) string { return card.Title })
}

// Join returns a word for each item, with spaces between them.
func Join[V any](items []V, word func(V) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return strings.Join(words, " ")
}

// All follows a list's cursors to its end, with that many items in a page.
func All[V any](t expect.T, limit int, list func(wire.Paging) (wire.List[V], error)) (items []V) {
	t.Helper()
	for paging := (wire.Paging{Limit: limit}); ; {
		page := Try(list(paging)).OK(t)
		items = append(items, page.Items...)
		if page.Next == "" {
			return items
		}
		paging.Cursor = page.Next
	}
}
