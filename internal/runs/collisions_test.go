package runs_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// colliding has the cards a and b in review, at the commits first and second.
type colliding struct {
	*apptest.World
	coder auth.Actor
	a, b  wire.Task
}

var inReadme = wire.Conflicts{Files: []string{"README"}}

func newColliding(w *apptest.World, coder auth.Actor) colliding {
	c := colliding{World: w, coder: coder}
	w.Set(`"land": true`, `"stack": true`)
	c.a, c.b = c.inReview("a", first), c.inReview("b", second)
	w.Mark()
	return c
}

func (c colliding) inReview(title, commit string, fields ...string) wire.Task {
	card := c.Card(title, append(fields, `"workspace": "repo:app"`, `"needs_review": true`)...)
	c.Complete(c.coder, c.claim(card, wire.RunWork), `"commit": "`+commit+`"`)
	return c.Task(card.ID)
}

func (c colliding) claim(card wire.Task, kind wire.RunKind) *wire.Claimed {
	return c.Claim(c.coder, `"supervised": true`, `"repos": ["app"]`, fmt.Sprintf(`"task_id": %q, "kind": %q`, card.ID, kind))
}

func (c colliding) report(card wire.Task, in wire.Trials) (wire.Task, error) {
	return c.Tasks.ReportCollisions(c.Ctx, c.coder, tasks.Ref{ID: card.ID}, in)
}

func (c colliding) collide(card, other wire.Task) {
	trial := wire.TaskTrial{ID: other.ID, Commit: other.Work.Commit, Conflicts: inReadme}
	apptest.Try(c.report(card, wire.Trials{Commit: card.Work.Commit, Tasks: []wire.TaskTrial{trial}})).OK(c.T)
}

// picture says what each card collides with, as the log has it.
func (c colliding) picture() string {
	var lines []string
	for _, card := range c.Cards() {
		if len(card.Collisions) > 0 {
			lines = append(lines, card.Title+": "+apptest.Join(card.Collisions, board.CollisionName))
		}
	}
	return strings.Join(lines, "; ")
}

func (c colliding) move(card wire.Task, status string) wire.Task {
	return apptest.Try(c.Tasks.Move(c.Ctx, c.Admin, tasks.Ref{ID: card.ID}, wire.Move{Status: status})).OK(c.T)
}

func TestACollisionIsOnBothCardsOnceAndAStaleOrBadReportChangesNothing(t *testing.T) {
	w := apptest.New(t)
	c := newColliding(w, w.Agent("coder"))
	above := c.inReview("above", pushed, apptest.After(c.a))
	withB := func(commit string, conflicts wire.Conflicts) []wire.TaskTrial {
		return []wire.TaskTrial{{ID: c.b.ID, Commit: commit, Conflicts: conflicts}}
	}
	w.Mark()
	for field, in := range map[string]wire.Trials{
		"commit":         {Commit: "main"},
		"tasks[0].files": {Commit: first, Tasks: withB(second, wire.Conflicts{Files: strings.Fields("a b c d e f g h i j k")})},
		"tasks[1].id":    {Commit: first, Tasks: append(withB(second, inReadme), wire.TaskTrial{ID: "0123456789ab", Commit: second, Conflicts: inReadme})},
		"base.branch":    {Commit: first, Base: &wire.BaseTrial{Commit: pushed}},
	} {
		_, err := c.report(c.a, in)
		expect.Equal(t, "the field at fault", apptest.Done(err).Refused(t, apptest.Code(err)).Field, field)
	}
	apptest.Try(c.report(c.a, wire.Trials{Commit: pushed, Tasks: withB(second, inReadme)})).OK(t)
	apptest.Try(c.report(c.a, wire.Trials{Commit: first, Tasks: withB(pushed, inReadme)})).OK(t)
	c.collide(c.a, c.a)
	c.collide(c.a, above)
	w.Happened("")

	c.collide(c.a, c.b)
	c.collide(c.b, c.a)
	w.Happened("task.updated b, task.updated a")
	expect.Equal(t, "b's collisions", w.Task(c.b.ID).Collisions, []wire.Collision{{ID: c.a.ID, Number: 1, Conflicts: inReadme}})
	expect.Equal(t, "b's updated_at", w.Task(c.b.ID).UpdatedAt, c.b.UpdatedAt)
	expect.Equal(t, "collides_with", [][]string{w.Task(c.a.ID).CollidesWith, w.Task(above.ID).CollidesWith}, [][]string{{c.b.ID}, {}})
}

func TestACollisionLeavesBothCardsWithTheWorkThatItIsAbout(t *testing.T) {
	w := apptest.New(t)
	coder := w.Agent("coder")
	for name, end := range map[string]func(c colliding){
		"sent back":  func(c colliding) { c.move(c.a, "todo") },
		"moved away": func(c colliding) { c.Edit(c.a.ID, `"workspace": "repo:other"`) },
		"archived":   func(c colliding) { apptest.Try(c.Tasks.Archive(c.Ctx, c.Admin, tasks.Ref{ID: c.a.ID})).OK(c.T) },
		"landed": func(c colliding) {
			c.move(c.a, "done")
			landing := c.claim(c.a, wire.RunLand)
			expect.Equal(c.T, "while it lands", c.picture(), "a: #2; b: #1")
			c.Complete(coder, landing, `"commit": "`+pushed+`"`)
		},
		"both leave in one write": func(c colliding) {
			columns := slices.Clone(c.Plan.Columns)
			columns[3].Kind = wire.KindDone
			encoded := apptest.Try(json.Marshal(columns)).OK(c.T)
			c.Set(`"columns": ` + string(encoded))
		},
		"the card below changes": func(c colliding) {
			c.collide(c.inReview("above", pushed, apptest.After(c.a)), c.b)
			expect.Equal(c.T, "before", c.picture(), "a: #2; b: #1 #3; above: #2")
			c.move(c.a, "todo")
		},
		"the card below lands": func(c colliding) {
			c.collide(c.inReview("above", pushed, apptest.After(c.a)), c.b)
			c.move(c.a, "done")
			c.Complete(coder, c.claim(c.a, wire.RunLand), `"commit": "`+first+`"`)
		},
		"purged": func(c colliding) { apptest.Done(c.Purge.Task(c.Ctx, c.Admin, c.a.ID)).OK(c.T) },
		"an approval is undone past it": func(c colliding) {
			approved := c.move(c.b, "done")
			c.move(c.a, "todo")
			undo := wire.Undo{Changes: []wire.Change{{TaskID: approved.ID, Version: approved.Version}}}
			undone := apptest.Try(c.Tasks.Undo(c.Ctx, c.Admin, c.Plan.ID, undo)).OK(c.T)
			expect.Equal(c.T, "waits for a verdict", board.AwaitsVerdict(undone.Items[0]), true)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newColliding(w.For(t).WithPlan(wire.NewPlan{Name: name}), coder)
			c.collide(c.a, c.b)
			end(c)
			expect.Equal(t, "the collisions", c.picture(), "")
			for _, card := range c.Cards() {
				expect.Equal(t, "the stored card", c.Task(card.ID), card)
			}
		})
	}
}

func TestACollisionWithTheBaseFollowsItForwardAndTheNextAttemptMergesIt(t *testing.T) {
	w := apptest.New(t)
	c := newColliding(w, w.Agent("coder"))
	try := func(card wire.Task, branch, commit, after string, conflicts wire.Conflicts) {
		trial := wire.BaseTrial{Branch: branch, Commit: commit, After: after, Conflicts: conflicts}
		apptest.Try(c.report(card, wire.Trials{Commit: card.Work.Commit, Base: &trial})).OK(t)
	}
	try(c.a, "main", "aaaaaaa", "", wire.Conflicts{})
	try(c.a, "main", "bbbbbbb", "", inReadme)
	try(c.a, "main", "aaaaaaa", "", wire.Conflicts{})
	try(c.a, "main", "ccccccc", "bbbbbbb", inReadme)
	w.Happened("task.updated a")
	expect.Equal(t, "with the base", []any{c.picture(), w.Task(c.a.ID).CollidesWith}, []any{"a: main", []string{}})

	try(c.a, "main", "ddddddd", "bbbbbbb", wire.Conflicts{})
	try(c.a, "main", "ccccccc", "bbbbbbb", inReadme)
	try(c.b, "main", "ddddddd", "", inReadme)
	expect.Equal(t, "once the base has moved", c.picture(), "b: main")

	w.Set(`"base_branch": "next"`)
	try(c.b, "main", "ddddddd", "", inReadme)
	try(c.a, "next", "eeeeeee", "", inReadme)
	expect.Equal(t, "with another base", c.picture(), "a: next")

	c.move(c.a, "todo")
	c.move(c.b, "todo")
	merges := func(card wire.Task) bool { return c.claim(card, wire.RunWork).Context.Checkout.MergeBase }
	expect.Equal(t, "which merge the base", []bool{merges(c.a), merges(c.b)}, []bool{true, false})
}

func TestAClaimPrefersACardThatOverlapsNoRunningWorkButStarvesNone(t *testing.T) {
	w := apptest.New(t)
	coder := w.Agent("coder")
	take := func(n int) string {
		var taken []wire.Task
		for range n {
			taken = append(taken, w.Claim(coder).Task)
		}
		return apptest.Titles(taken)
	}
	rework := w.Card("rework")
	w.Complete(coder, w.Claim(coder), `"metadata": {"changed_files": ["docs/a.md"]}`, `"commit": "`+first+`"`)
	w.Card("running", `"paths": ["docs"]`)
	w.Card("urgent", `"paths": ["docs/*.md"]`, `"priority": 1`)
	w.Card("urgent-too", `"paths": ["docs/*.md"]`, `"priority": 1`)
	w.Card("elsewhere", `"paths": ["docs"]`, `"workspace": "repo:other"`, `"priority": 1`)
	w.Card("free")
	expect.Equal(t, "priority comes first", take(5), "urgent elsewhere urgent-too free running")

	apptest.Try(w.Tasks.Move(w.Ctx, w.Admin, tasks.Ref{ID: rework.ID}, wire.Move{Status: "todo"})).OK(t)
	for i := range board.MaxPasses + 1 {
		w.Card(fmt.Sprint(i+1), fmt.Sprintf(`"paths": ["src/%d"]`, i))
	}
	expect.Equal(t, "a card's turn comes", take(board.MaxPasses+2), "1 2 3 4 5 rework 6")
}
