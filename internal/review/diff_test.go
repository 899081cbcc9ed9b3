package review_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestAQueryIsAnsweredOrRefused(t *testing.T) {
	ask := func(query wire.DiffQuery) func(*apptest.World) (any, error) {
		return func(w *apptest.World) (any, error) {
			c := inReview(w)
			apptest.Try(c.requestChanges(w.Admin, `"comment": "More"`)).OK(w.T)
			c.work(second, nine+" ten")
			w.Mark()
			diff, err := w.Review.Diff(w.Ctx, w.Viewer(), c.id, query)
			return diff.Commit + " " + apptest.Join(diff.Files, func(f wire.DiffFile) string { return fmt.Sprint(f.Path, " ", f.Added, len(f.Hunks)) }), err
		}
	}
	apptest.New(t).Run([]apptest.Scenario{
		{Name: "the list", Do: ask(wire.DiffQuery{}), Answer: second + " a.go 10 0"},
		{Name: "a file", Do: ask(wire.DiffQuery{Path: "a.go"}), Answer: second + " a.go 10 1"},
		{Name: "an earlier commit", Do: ask(wire.DiffQuery{Commit: first[:7]}), Answer: first + " a.go 9 0"},
		{Name: "since it", Do: ask(wire.DiffQuery{Since: first}), Answer: second + " a.go 1 0"},
		{Name: "since itself", Do: ask(wire.DiffQuery{Since: second}), Answer: second + " "},
		{Name: "since a review, before any", Do: ask(wire.DiffQuery{Commit: first, Since: wire.SinceReview}), Answer: first + " a.go 9 0"},
		{Name: "since a later one", Do: ask(wire.DiffQuery{Commit: first, Since: second}), Refused: "invalid_value", Field: "since"},
		{Name: "another commit", Do: ask(wire.DiffQuery{Commit: third}), Refused: "invalid_value", Field: "commit"},
		{Name: "another file", Do: ask(wire.DiffQuery{Path: "b\x00.go"}), Refused: "not_found", Field: "path"},
		{Name: "less than no context", Do: ask(wire.DiffQuery{Context: -1}), Refused: "invalid_value", Field: "context"},
	})
}

func TestATaskWithNoDiffSaysSo(t *testing.T) {
	c := newCard(apptest.New(t))
	notes := func() string { return strings.Join(c.diff(c.Admin, wire.DiffQuery{}).Notes, " ") }
	expect.Contains(t, notes(), "No attempt has stored a diff")
	c.Complete(c.coder, c.Claim(c.coder), `"commit": "`+first+`"`)
	expect.Contains(t, notes(), "No diff was stored for commit "+first)
	apptest.Try(c.requestChanges(c.Admin, `"comment": "Again"`)).OK(t)
	c.Complete(c.coder, c.Claim(c.coder), `"commit": "`+second+`", "metadata": {"changed_files": []}`)
	expect.Same(t, notes(), "")
}

func TestAWorkerCannotSayThatItsCommitChangesNothing(t *testing.T) {
	w := apptest.New(t)
	for _, key := range []string{"changed_files", "changed_fileſ"} {
		c := newCard(w.For(t))
		claimed := c.Claim(c.coder)
		c.Complete(c.Bearer(claimed.Token), claimed, fmt.Sprintf(`"commit": %q, "metadata": {%q: []}`, first, key))
		expect.Contains(t, strings.Join(c.diff(c.Admin, wire.DiffQuery{}).Notes, " "), "No diff was stored")
		expect.Equal(t, "the card says that nothing changed", c.Task(c.id).Work.Unchanged, false)
	}
}

func TestWorkWithNoCommitHasItsDiffAndItsThreads(t *testing.T) {
	c := newCard(apptest.New(t))
	c.work("", nine)
	apptest.Try(c.comment(onLine(2))).OK(t)
	c.work("", "zero "+nine)
	expect.Same(t, c.diff(c.Admin, wire.DiffQuery{}).Files[0].Added, 10)
	expect.Same(t, c.places(""), "a.go:3")
}

func TestSinceReviewIsEachCallersOwn(t *testing.T) {
	c := inReview(apptest.New(t))
	ana, bo := c.Person("ana", wire.RoleMember), c.Person("bo", wire.RoleMember)
	apptest.Try(c.requestChanges(ana, `"comment": "More"`)).OK(t)
	c.work(second, nine+" ten")
	apptest.Try(c.Tasks.Move(c.Ctx, bo, tasks.Ref{ID: c.id}, wire.Move{Status: "todo"})).OK(t)
	c.work(third, nine+" ten eleven")
	since := func(by auth.Actor) string {
		diff := c.diff(by, wire.DiffQuery{Since: wire.SinceReview})
		expect.Same(t, c.diff(by, wire.DiffQuery{}).LastReviewed, diff.Since)
		return fmt.Sprint(diff.Since, " +", diff.Files[0].Added)
	}
	expect.Equal(t, "since", []string{since(ana), since(bo), since(c.Admin)}, []string{first + " +2", second + " +1", second + " +1"})
	apptest.Try(c.Tasks.Approve(c.Ctx, ana, tasks.Ref{ID: c.id}, wire.ReviewComment{})).OK(t)
	expect.Equal(t, "after her approval of this very commit", since(ana), first+" +2")
}

func TestWorkHandedOffAfterAVerdictWasNotReviewed(t *testing.T) {
	c := inReview(apptest.New(t))
	apptest.Try(c.requestChanges(c.Admin, `"comment": "More"`)).OK(t)
	stopped := c.Claim(c.coder, `"supervised": true`)
	apptest.Try(c.Tasks.Move(c.Ctx, c.Admin, tasks.Ref{ID: c.id}, wire.Move{Status: "review"})).OK(t)
	apptest.Try(c.requestChanges(c.Admin, `"comment": "Again"`)).OK(t)
	apptest.Try(c.Runs.HandOff(c.Ctx, c.coder, stopped.Run.ID, wire.Handoff{Commit: second})).OK(t)
	c.work(third, nine+" ten")
	expect.Same(t, c.diff(c.Admin, wire.DiffQuery{}).LastReviewed, first)
}

func TestAFileStaysViewedUntilItChanges(t *testing.T) {
	c := inReview(apptest.New(t))
	ana := c.Person("ana", wire.RoleViewer)
	mark := func(in wire.ViewedFile) apptest.Answer[wire.ViewedFile] {
		return apptest.Try(c.Review.MarkViewed(c.Ctx, ana, c.id, in))
	}
	viewed := func(by auth.Actor) bool {
		file := apptest.Try(c.Review.File(c.Ctx, by, c.id, wire.DiffQuery{Path: "a.go"})).OK(t)
		expect.Same(t, c.diff(by, wire.DiffQuery{}).Files[0].Viewed, file.Viewed)
		return file.Viewed
	}
	mark(wire.ViewedFile{Path: "a.go", Viewed: true}).OK(t)
	seen := mark(wire.ViewedFile{Path: "a.go", Viewed: true}).OK(t)
	expect.Equal(t, "hers alone", []bool{viewed(ana), viewed(c.Admin)}, []bool{true, false})
	c.Happened("")
	for _, round := range []struct{ commit, words string }{{second, nine}, {third, nine + " ten"}} {
		apptest.Try(c.requestChanges(c.Admin, `"comment": "Again"`)).OK(t)
		c.work(round.commit, round.words)
		expect.Equal(t, "at "+round.commit, viewed(ana), round.words == nine)
	}
	mark(seen).OK(t)
	expect.Equal(t, "after a mark from a stale page", viewed(ana), false)
	mark(wire.ViewedFile{Path: "a.go", Viewed: true}).OK(t)
	mark(wire.ViewedFile{Path: "a.go"}).OK(t)
	expect.Equal(t, "with the mark off", viewed(ana), false)
	mark(wire.ViewedFile{Hash: "x", Viewed: true}).Refused(t, "invalid_value")
	mark(wire.ViewedFile{Viewed: true}).Refused(t, "required")
}

func TestOnlyTheRunnerSaysWhatChanged(t *testing.T) {
	c := newCard(apptest.New(t))
	claimed := c.Claim(c.coder)
	worker, run := c.Bearer(claimed.Token), claimed.Run.ID
	store := func(by auth.Actor, archive []byte) apptest.Answer[wire.StoredContents] {
		return apptest.Try(c.Runs.StoreContents(c.Ctx, by, run, files.From("", bytes.NewReader(archive))))
	}
	for _, name := range []string{wire.DiffArtifact, wire.RoundDiffArtifact, " changes.diff\t"} {
		apptest.Try(c.Runs.AddArtifact(c.Ctx, worker, run, files.From(name, strings.NewReader("x")))).Refused(t, "forbidden")
	}
	apptest.Try(c.Runs.AddArtifact(c.Ctx, worker, run, files.From("my.diff", strings.NewReader("x")))).OK(t)
	large := apptest.Zip(map[string]string{"new/a.go": strings.Repeat("x", 600<<10)})
	store(worker, large).Refused(t, "forbidden")
	store(c.coder, large[:len(large)-30]).Refused(t, "invalid_file")
	store(c.coder, nil).Refused(t, "invalid_file")
	expect.Same(t, store(c.coder, large).OK(t).Bytes, len(large))
	c.finish(claimed, first, "one")
	store(c.coder, large).Refused(t, "run_ended")

	content := func(side wire.Side) (string, error) {
		file, err := c.Review.Content(c.Ctx, c.Admin, c.id, first, "a.go", side)
		return string(file.Data), err
	}
	expect.Same(t, apptest.Try(content("")).OK(t), "one\n")
	apptest.Try(content(wire.SideOld)).Refused(t, "no_contents")
	apptest.Try(content("both")).Refused(t, "invalid_value")

	c.SQL(`UPDATE runs SET ended_at = now() - interval '2 hours'`)
	apptest.Done(c.Runs.SweepLogs(c.Ctx, time.Hour)).OK(t)
	apptest.Try(content(wire.SideNew)).Refused(t, "no_contents")
	expect.Equal(t, "the diff after the sweep", c.diff(c.Admin, wire.DiffQuery{}).Files[0].Added, 1)
}
