package charts_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/planboard-dev/planboard/internal/portability/backup"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

var bugs = wire.ShareFilter{Labels: []string{"bug"}}

// read leaves out the cards' ages, which change between two reads.
func read(w *apptest.World, days int, filter wire.ShareFilter) wire.Charts {
	w.T.Helper()
	charts := apptest.Try(w.Charts.Read(w.Ctx, w.Admin, w.Plan.ID, days, filter)).OK(w.T)
	for i := range charts.Ageing.Items {
		charts.Ageing.Items[i].Seconds = 0
	}
	return charts
}

func store(w *apptest.World) {
	w.T.Helper()
	expect.Equal(w.T, "storing the totals", w.Charts.Store(w.Ctx, w.Plan.ID), nil)
}

func move(w *apptest.World, id, status string) { w.Edit(id, fmt.Sprintf(`"status": %q`, status)) }

func cursor(w *apptest.World) int64 {
	return int64(w.Count(`SELECT coalesce(max(cursor), 0) FROM chart_cursors`))
}

func standing(w *apptest.World) wire.Stages { return read(w, 1, wire.ShareFilter{}).Flow[0].Stages }

// addCards makes cards, each with an event of its own. Its writes are small, since the race detector slows them.
func addCards(w *apptest.World, n int, status string) (made []wire.Task) {
	card := wire.BatchTask{TaskFields: wire.TaskFields{Title: wire.Set("card"), Status: wire.Set(status)}}
	for cards := range slices.Chunk(slices.Repeat([]wire.BatchTask{card}, n), 100) {
		made = append(made, apptest.Try(w.Tasks.CreateBatch(w.Ctx, w.Admin, w.Plan.ID, wire.Batch{Tasks: cards})).OK(w.T).Items...)
	}
	return made
}

func TestChartsAreTheSameWhereverTheCursorStands(t *testing.T) {
	w := apptest.New(t)
	random := rand.New(rand.NewPCG(1, 2))
	statuses := []string{"backlog", "todo", "in_progress", "in_progress", "blocked", "done", "done"}
	var cards []wire.Task
	for i := range 12 {
		cards = append(cards, w.Card(fmt.Sprint("card ", i), []string{`"labels": ["bug"]`, `"labels": []`}[i%2]))
	}
	for range 120 {
		move(w, cards[random.IntN(len(cards))].ID, statuses[random.IntN(len(statuses))])
	}
	expect.Equal(t, "the purge", w.Purge.Task(w.Ctx, w.Admin, cards[0].ID), nil)
	// The events lie over 40 days, and some run backward, as an imported log's may.
	w.SQL(`UPDATE events SET body = regexp_replace(body::text, '"at":"[^"]*"', '"at":"' || to_char(
		(now() - interval '40 days' + (seq - seq % 7 * 2) * interval '7 hours') AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"') || '"')::json`)
	head := w.Mark()
	all := func() []wire.Charts {
		return []wire.Charts{read(w, 60, wire.ShareFilter{}), read(w, 10, wire.ShareFilter{}), read(w, 60, bugs)}
	}
	fromTheLog := all()
	expect.Equal(t, "the cursor of a short log", cursor(w), 0)
	if whole := fromTheLog[0]; whole.CycleTime.Count < 2 || whole.Ageing.Count < 2 {
		t.Fatalf("the history tries too little: %+v", whole)
	}
	for seq := int64(9); cursor(w) < head; seq += 9 {
		w.SQL(`UPDATE plans SET seq = $1`, min(seq, head))
		store(w)
		w.SQL(`UPDATE plans SET seq = $1`, head)
		expect.Equal(t, fmt.Sprint("the charts with the cursor at ", seq), all(), fromTheLog)
	}
}

func TestTwoServersCountALongLogOnceAndLaterOnesDoNotReadIt(t *testing.T) {
	w := apptest.New(t)
	servers := []*apptest.World{w, w.Beside()}
	for range 11 {
		addCards(w, 1000, "backlog")
	}
	got := make(chan wire.Stages)
	for i := range 4 {
		go func() {
			charts, err := servers[i%2].Charts.Read(w.Ctx, w.Admin, w.Plan.ID, 1, wire.ShareFilter{})
			if err != nil {
				t.Error(err)
				charts.Flow = make([]wire.FlowDay, 1)
			}
			got <- charts.Flow[0].Stages
		}()
	}
	expect.Equal(t, "what each read", []wire.Stages{<-got, <-got, <-got, <-got}, []wire.Stages{{Backlog: 11000}, {Backlog: 11000}, {Backlog: 11000}, {Backlog: 11000}})
	expect.Equal(t, "the cursor", cursor(w), w.Mark())

	w.SQL(`DELETE FROM events`)
	expect.Equal(t, "a new server's", standing(w.Beside()), wire.Stages{Backlog: 11000})
}

func TestTheBackgroundCountsOnlyPlansThatAreFarBehind(t *testing.T) {
	w := apptest.New(t)
	addCards(w, 100, "todo")
	w.Charts.CatchUpAll(w.Ctx)
	expect.Equal(t, "the cursor", cursor(w), 0)
	addCards(w, 101, "todo")
	w.Charts.CatchUpAll(w.Ctx)
	expect.Equal(t, "the cursor", cursor(w), w.Mark())
}

func TestAListIsFilledUpWhenItsStoredCardsHaveMovedOn(t *testing.T) {
	w := apptest.New(t)
	cards := addCards(w, 103, "in_progress")
	store(w)
	move(w, cards[0].ID, "done")
	move(w, cards[1].ID, "backlog")
	ageing := read(w, 1, wire.ShareFilter{}).Ageing
	expect.Equal(t, "the count, the length and the ends",
		[]any{ageing.Count, len(ageing.Items), ageing.Items[0].TaskID, ageing.Items[99].TaskID}, []any{101, 100, cards[2].ID, cards[101].ID})
}

func TestAPurgedCardLeavesTheStoredTotals(t *testing.T) {
	w := apptest.New(t)
	w.Card("stays", `"status": "in_progress"`)
	before := read(w, 7, wire.ShareFilter{})
	gone := w.Card("goes", `"status": "in_progress"`)
	move(w, gone.ID, "done")
	store(w)
	expect.Equal(t, "the purge", w.Purge.Task(w.Ctx, w.Admin, gone.ID), nil)
	expect.Equal(t, "the charts", read(w, 7, wire.ShareFilter{}), before)
	store(w)
	expect.Equal(t, "the charts once stored", read(w, 7, wire.ShareFilter{}), before)
	expect.Equal(t, "stored cards", w.Count(`SELECT count(*) FROM chart_cards`), 1)

	expect.Equal(t, "the plan's purge", w.Purge.Plan(w.Ctx, w.Admin, w.Plan.ID), nil)
	expect.Equal(t, "rows left", w.Count(`SELECT (SELECT count(*) FROM chart_cards) + (SELECT count(*) FROM chart_days)`), 0)
}

func TestARestoreTakesTheTotalsBackWithTheLog(t *testing.T) {
	w := apptest.New(t)
	card := w.Card("a", `"status": "backlog"`)
	store(w)
	move(w, card.ID, "in_progress")
	database, file := backup.Database{URL: w.DatabaseURL, DataDir: t.TempDir()}, filepath.Join(t.TempDir(), "copy")
	expect.Equal(t, "the backup", database.Take(w.Ctx, file), nil)
	move(w, card.ID, "done")
	store(w)
	expect.Equal(t, "before", standing(w), wire.Stages{Done: 1})

	expect.Equal(t, "the restore", database.Restore(w.Ctx, file, true), nil)
	w.Card("b", `"status": "backlog"`)
	expect.Equal(t, "after", standing(w), wire.Stages{Backlog: 1, Active: 1})
}
