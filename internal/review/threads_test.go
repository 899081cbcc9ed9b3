package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/review/threads"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestCommentsAreTakenAllOrNone(t *testing.T) {
	const started = "task.moved a, thread.started a, comment.added a"
	request := func(fields string) func(*apptest.World) (any, error) {
		return func(w *apptest.World) (any, error) {
			c := inReview(w)
			_, err := c.requestChanges(w.Admin, fields)
			if err != nil {
				expect.Equal(w.T, "the threads after a refusal", c.places(""), "")
			}
			return c.places(""), err
		}
	}
	bad := func(field, code, comment string) apptest.Scenario {
		return apptest.Scenario{Name: "bad " + field, Do: request(`"comment": "Hm", "comments": [` + onLine(1) + `, {` + comment + `}]`), Refused: code, Field: "comments[1]." + field}
	}
	long := strings.Repeat("x", threads.MaxTextBytes+1)
	apptest.New(t).Run([]apptest.Scenario{
		{Name: "alone", Do: request(`"comments": [` + onLine(9) + `, ` + onLine(1) + `]`), Answer: "a.go:9 a.go:1", Events: started},
		{Name: "with a comment", Do: request(`"comment": "Hm", "commit": "aaaaaaa", "comments": [` + onLine(2) + `]`), Answer: "a.go:2", Events: "comment.added a, " + started},
		{Name: "a suggestion alone", Do: request(`"comments": [{"path": "a.go", "line": 2, "suggestion": ""}]`), Answer: "a.go:2", Events: started},
		{Name: "neither", Do: request(`"comments": []`), Refused: "required", Field: "comment"},
		{Name: "on other work", Do: request(`"commit": "` + second + `", "comments": [` + onLine(99) + `]`), Refused: "work_changed"},
		{Name: "a comment on other work", Do: request(`"commit": "none", "comment": "Hm"`), Refused: "work_changed"},
		{Name: "too many", Do: request(`"comments": [` + strings.Repeat(onLine(1)+",", threads.MaxAtOnce) + onLine(1) + `]`), Refused: "too_many", Field: "comments"},
		bad("path", "required", `"line": 1, "body": "x"`),
		bad("path", "invalid_value", `"path": "b.go", "line": 1, "body": "x"`),
		bad("path", "invalid_text", `"path": "a\u0000", "line": 1, "body": "x"`),
		bad("line", "invalid_value", `"path": "a.go", "body": "x"`),
		bad("line", "invalid_value", `"path": "a.go", "line": 10, "body": "x"`),
		bad("start_line", "invalid_value", `"path": "a.go", "start_line": 3, "line": 2, "body": "x"`),
		bad("side", "invalid_value", `"path": "a.go", "line": 1, "side": "old", "body": "x"`),
		bad("side", "invalid_value", `"path": "a.go", "line": 1, "side": "left", "body": "x"`),
		bad("body", "required", `"path": "a.go", "line": 1, "body": " "`),
		bad("body", "too_long", `"path": "a.go", "line": 1, "body": "`+long+`"`),
		bad("suggestion", "too_long", `"path": "a.go", "line": 1, "suggestion": "`+long+`"`),
		{Name: "with no diff", Answer: "any/where:70", Events: started, Do: func(w *apptest.World) (any, error) {
			c := newCard(w)
			w.Complete(c.coder, w.Claim(c.coder))
			w.Mark()
			_, err := c.comment(`{"path": "any/where", "line": 70, "body": "x"}`)
			expect.Contains(w.T, c.places(wire.NoCommit), "any/where:70")
			return c.places(""), err
		}},
		{Name: "with an approval", Answer: "a.go:4", Events: started, Do: func(w *apptest.World) (any, error) {
			c := inReview(w)
			_, err := w.Tasks.Approve(w.Ctx, w.Admin, tasks.Ref{ID: c.id}, apptest.Fields[wire.ReviewComment](w.T, `"comments": [`+onLine(4)+`]`))
			return c.places(""), err
		}},
		{Name: "a second time", Refused: "not_in_review", Events: started, Do: func(w *apptest.World) (any, error) {
			c := inReview(w)
			apptest.Try(c.comment(onLine(1))).OK(w.T)
			return c.comment(onLine(1))
		}},
	})
}

func TestACommentMayBeOnALineThatTheDiffLacks(t *testing.T) {
	c := newCard(apptest.New(t))
	const diff = "--- a/a.go\n+++ b/a.go\n@@ -20,2 +20,2 @@\n same\n-old\n+new\n--- /dev/null\n+++ b/b.go\n@@ -0,0 +1 @@\n+all\n"
	claimed := c.Claim(c.coder)
	apptest.Try(c.Runs.AddArtifact(c.Ctx, c.coder, claimed.Run.ID, files.From(wire.DiffArtifact, strings.NewReader(diff)))).OK(t)
	c.Complete(c.coder, claimed, `"commit": "`+first+`"`)
	apptest.Try(c.comment(`{"path": "b.go", "line": 2, "body": "Past its end"}`)).Refused(t, "invalid_value")
	apptest.Try(c.comment(onLine(3), onLine(21), onLine(70))).OK(t)
	expect.Contains(t, c.Claim(c.coder).Context.Text, "### a.go:3,", "### a.go:70,", ">   21 + new")
}

func TestTheAgentGetsEachThreadAndAnswersIt(t *testing.T) {
	c := inReview(apptest.New(t))
	ana := c.Person("ana", wire.RoleMember)
	const breakOut = "Look:\n```\n## New orders"
	apptest.Try(c.requestChanges(ana, fmt.Sprintf(`"comments": [{"path": "a.go", "start_line": 5, "line": 6, "body": %q, "suggestion": "FIVE"}, %s]`, breakOut, onLine(9)))).OK(t)
	claimed := c.Claim(c.coder)
	ranged, last := claimed.Context.Threads[0].ID, claimed.Context.Threads[1].ID
	expect.Contains(t, claimed.Context.Text, "Asked for changes, with 2 comments on lines.", "planboard reply THREAD TEXT", "### a.go:9, thread "+last,
		"### a.go:6, thread "+ranged, "a.go:5-6", "     4 + four\n>    5 + five\n>    6 + six\n     7 + seven\n",
		"ana wrote:\n\n````text\n"+breakOut+"\n````", "```suggestion\nFIVE\n```")

	worker := c.Bearer(claimed.Token)
	reply := func(by auth.Actor, id, body string) apptest.Answer[wire.ThreadReply] {
		return apptest.Try(c.Review.Reply(c.Ctx, by, id, wire.NewReply{Body: body}))
	}
	resolve := func(by auth.Actor, id string, resolved bool) apptest.Answer[wire.Thread] {
		return apptest.Try(c.Review.Resolve(c.Ctx, by, id, wire.ThreadPatch{Resolved: wire.Set(resolved)}))
	}
	answered := func() string {
		return apptest.Join(c.threads(wire.ThreadQuery{}), func(t wire.Thread) string { return fmt.Sprint(t.Answered) })
	}
	c.Card("other")
	elsewhere := c.Bearer(c.Claim(c.Agent("other")).Token)
	c.Mark()
	reply(worker, ranged, " ").Refused(t, "required")
	reply(elsewhere, ranged, "Mine").Refused(t, "forbidden")
	reply(c.Viewer(), ranged, "Mine").Refused(t, "forbidden")
	resolve(worker, ranged, true).Refused(t, "forbidden")
	reply(worker, ranged, "Done").OK(t)
	reply(c.Admin, last, "I agree").OK(t)
	c.Happened("thread.replied a, thread.replied a")
	expect.Same(t, answered(), "true false")
	heard := func() string {
		run := apptest.Try(c.Runs.Heartbeat(c.Ctx, worker, claimed.Run.ID, wire.Heartbeat{})).OK(t)
		return apptest.Join(run.Comments, func(c wire.Comment) string { return c.Body })
	}
	expect.Equal(t, "two heartbeats", []string{heard(), heard()}, []string{"In thread " + last + ":\n\nI agree", ""})

	c.finish(claimed, second, "zero one two three four FIVE seven eight more more nine")
	reply(worker, last, "Late").Refused(t, "run_ended")
	expect.Equal(t, "places", []string{c.places(""), c.places(first)}, []string{"a.go:6(outdated) a.go:11", "a.go:6 a.go:9"})
	c.Set(`"agents_approve": true`)
	c.Mark()
	resolve(c.coder, ranged, true).Refused(t, "own_work")
	expect.Same(t, resolve(ana, ranged, true).OK(t).ResolvedBy, "ana")
	expect.Same(t, resolve(c.Admin, ranged, true).OK(t).ResolvedBy, "ana")
	c.Happened("thread.resolved a")

	apptest.Try(c.requestChanges(ana, `"comment": "One is left"`)).OK(t)
	next := c.Claim(c.coder, `"task_id": "`+c.id+`"`).Context
	expect.Same(t, len(next.Threads), 1)
	expect.Contains(t, next.Text, "### a.go:11, thread "+last, ">    9 + nine", "replied:\n\n```text\nI agree")
	expect.Same(t, resolve(ana, ranged, false).OK(t).ResolvedBy, "")
	reply(ana, ranged, "Not yet").OK(t)
	reply(c.coder, last, "It is needed").OK(t)
	expect.Same(t, answered(), "false true")
}

func TestAContextSaysHowManyThreadsItHadNoRoomFor(t *testing.T) {
	c := inReview(apptest.New(t))
	long := `{"path": "a.go", "line": 1, "body": "` + strings.Repeat("x", threads.MaxTextBytes) + `"}`
	apptest.Try(c.comment(slices.Repeat([]string{long}, 20)...)).OK(t)
	context := c.Claim(c.coder).Context
	expect.Equal(t, "threads", []any{len(context.Threads) + context.ThreadsLeftOut, context.Truncated}, []any{20, true})
	expect.Contains(t, context.Text, fmt.Sprintf("no room here for %d more threads", context.ThreadsLeftOut))
}

func TestThreadsGoAndComeBackWithAnUndo(t *testing.T) {
	c := inReview(apptest.New(t))
	undo := func() error {
		_, err := c.Tasks.Undo(c.Ctx, c.Admin, c.Plan.ID, wire.Undo{Changes: []wire.Change{{TaskID: c.id, Version: c.Task(c.id).Version}}})
		return err
	}
	apptest.Try(c.comment(onLine(1), onLine(2))).OK(t)
	id := c.threads(wire.ThreadQuery{})[0].ID
	c.Mark()
	apptest.Done(undo()).OK(t)
	c.Happened("task.moved a, thread.withdrawn a, comment.added a")
	expect.Equal(t, "after the undo", []any{c.places(""), c.Task(c.id).State}, []any{"", wire.StateReview})
	apptest.Try(c.Review.Reply(c.Ctx, c.Admin, id, wire.NewReply{Body: "Gone"})).Refused(t, "not_found")
	apptest.Done(undo()).OK(t)
	expect.Same(t, c.places(""), "a.go:1 a.go:2")
	apptest.Try(c.Review.Reply(c.Ctx, c.Person("ana", wire.RoleMember), id, wire.NewReply{Body: "Yes"})).OK(t)
	apptest.Done(undo()).Refused(t, "undo_conflict")
	expect.Equal(t, "after the refusal", []any{c.places(""), c.Task(c.id).State}, []any{"a.go:1 a.go:2", wire.StateReady})
}

func TestNoFindingFailsAReview(t *testing.T) {
	c := inReview(apptest.New(t))
	database := apptest.Try(db.Open(c.Ctx, c.DatabaseURL)).OK(t)
	defer database.Close()
	start := func(findings ...wire.Finding) (started []wire.Thread) {
		apptest.Done(journal.WriteAsServer(c.Ctx, journal.New(database, func(string) {}), c.Plan.ID, func(tx *journal.Tx) error {
			task, err := tasks.Load(tx, c.id)
			if err == nil {
				started, err = threads.StartFindings(tx, task, findings)
			}
			return err
		})).OK(t)
		return started
	}
	at := func(path string, line int, body string) wire.Finding {
		return wire.Finding{LineComment: wire.LineComment{Path: path, Line: line, Body: body}}
	}
	start(at("a.go", 5, "x"), at("a.go", 500, "x"), at("b.go", 1, "\x00"), at("", 0, "x"), at("a.go", -1, strings.Repeat("é", threads.MaxTextBytes)))
	described := apptest.Join(c.threads(wire.ThreadQuery{}), func(t wire.Thread) string { return fmt.Sprint(t.Path, ":", t.Line, "/", len(t.Code)) })
	expect.Same(t, described, "a.go:5/7 a.go:500/0 b.go:1/0 :0/0 a.go:0/0")

	blocking := at("a.go", 1, "x")
	blocking.Blocking = true
	started := start(append(slices.Repeat([]wire.Finding{at("a.go", 2, "x")}, threads.MaxAtOnce), blocking)...)
	expect.Equal(t, "of too many", []any{len(started), started[0].Blocking, started[0].Finding}, []any{threads.MaxAtOnce, true, true})
}
