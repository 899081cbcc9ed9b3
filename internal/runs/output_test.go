package runs_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func write(w *apptest.World, runID string, offset int64, text string) {
	w.T.Helper()
	apptest.Done(w.Runs.AppendLog(w.Ctx, w.Admin, runID, wire.LogChunk{Offset: offset, Text: text})).OK(w.T)
}

func read(w *apptest.World, runID string, offset int64) wire.Log {
	w.T.Helper()
	return apptest.Try(w.Runs.Log(w.Ctx, w.Admin, runID, offset, 0)).OK(w.T)
}

func TestALongLogKeepsItsStartAndItsEnd(t *testing.T) {
	w := apptest.New(t)
	claimed := start(w, w.Admin)
	var end int64
	for i := range 20 {
		text := fmt.Sprintf("<%d>\x00%s", i, strings.Repeat("é", 100_000))
		write(w, claimed.Run.ID, end, text)
		write(w, claimed.Run.ID, end, text) // a repeat is ignored
		end += int64(len(text))
	}
	log := read(w, claimed.Run.ID, 0)
	expect.Contains(t, log.Text, "<0>", "bytes omitted", "<19>")
	if len(log.Text) > 2500<<10 || strings.Count(log.Text, "<19>") != 1 || log.Next != end || log.Ended {
		t.Fatalf("the log has %d bytes, and goes on at %d of %d", len(log.Text), log.Next, end)
	}
	w.Happened("")

	rest := apptest.Meanwhile(func() (wire.Log, error) { return w.Runs.Log(w.Ctx, w.Admin, claimed.Run.ID, end, expect.Patience) })
	w.Complete(w.Admin, claimed)
	expect.Equal(t, "what a follower gets", rest().OK(t), wire.Log{Next: end, Ended: true})
}

func TestALogIsReadFromAnyOffsetAfterAChunkThatSplitACharacter(t *testing.T) {
	w := apptest.New(t)
	id := start(w, w.Admin).Run.ID
	write(w, id, 0, "a")
	write(w, id, 0, "🙂")
	expect.Equal(t, "the last byte", read(w, id, 3), wire.Log{Next: 4})
}

func TestALogIsDeletedOnlyAfterItsRetention(t *testing.T) {
	w := apptest.New(t)
	endedAgo := func(age string) string {
		claimed := start(w, w.Admin)
		write(w, claimed.Run.ID, 0, "one ")
		write(w, claimed.Run.ID, 4, "two")
		w.Complete(w.Admin, claimed)
		w.SQL(`UPDATE runs SET ended_at = now() - $2::interval WHERE id = $1`, claimed.Run.ID, age)
		return claimed.Run.ID
	}
	newer, older := endedAgo("29 days"), endedAgo("31 days")

	apptest.Done(w.Runs.SweepLogs(w.Ctx, 0)).OK(t)
	expect.Equal(t, "kept for ever", read(w, older, 0).Text, "one two")
	apptest.Done(w.Runs.SweepLogs(w.Ctx, 30*24*time.Hour)).OK(t)
	expect.Equal(t, "the newer log", read(w, newer, 0).Text, "one two")
	expect.Contains(t, read(w, older, 0).Text, "has been deleted")
}

func TestARunKeepsFiftyArtifacts(t *testing.T) {
	w := apptest.New(t)
	claimed := start(w, w.Admin)
	add := func(name string) error {
		return apptest.Try(w.Runs.AddArtifact(w.Ctx, w.Admin, claimed.Run.ID, files.From(name, strings.NewReader("x")))).Err
	}
	apptest.Done(add("0")).OK(t)
	results := apptest.AtOnce(60, func(i int) error { return add(fmt.Sprint("file ", i)) })
	expect.Equal(t, "sixty more at once", results, map[string]int{"ok": 49, "too_many": 11})
	apptest.Done(add("0")).OK(t) // it takes the place of the earlier one

	expect.Equal(t, "artifacts", len(w.Complete(w.Admin, claimed).Artifacts), 50)
	apptest.Done(add("0")).Refused(t, "run_ended")
}
