package search_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func find(w *apptest.World, by auth.Actor, in wire.Search) []wire.Hit {
	w.T.Helper()
	return apptest.All(w.T, 100, func(p wire.Paging) (wire.List[wire.Hit], error) { return w.Search.Find(w.Ctx, by, in, p) })
}

func titles(hits []wire.Hit) string {
	return apptest.Join(hits, func(hit wire.Hit) string { return hit.Title })
}

func TestSearchFindsTheSameWithAndWithoutItsIndex(t *testing.T) {
	w := apptest.New(t)
	const tokyo = "東京の会議室を予約"
	login := w.Card("Authentication")
	w.Card(tokyo, `"description": "100% of O'Neil's rooms"`)
	w.Card("Straße", `"description": "ΟΔΟΣ Résumé API", "labels": ["backend"]`)
	large := w.Card("large")
	w.Comment(w.Admin, login.ID, "the cookie expires")
	for range 3 {
		w.Comment(w.Admin, large.ID, strings.Repeat("x", 200_000)+" needle")
	}
	// A search reads the newest 300 cards before it asks the index.
	fillers := slices.Repeat([]wire.BatchTask{{TaskFields: wire.TaskFields{Title: wire.Set("filler")}}}, 320)
	apptest.Try(w.Tasks.CreateBatch(w.Ctx, w.Admin, w.Plan.ID, wire.Batch{Tasks: fillers})).OK(t)
	found := func(q string) string { return titles(find(w, w.Admin, wire.Search{Q: q})) }

	for range 2 {
		for q, want := range map[string]string{
			"THENTIC": "Authentication", "cookie auth": "Authentication", "needle": "large",
			"#2": tokyo, "会議": tokyo, "京": tokyo, "0%": tokyo, "o'neil": tokyo,
			"STRASSE": "Straße", "οδος": "Straße", "Re\u0301sume\u0301": "Straße", "ＡＰＩ": "Straße", "BACKEND": "Straße",
			"cookie 会議": "", "a_t": "",
		} {
			expect.Equal(t, q, found(q), want)
		}
		expect.Equal(t, "every page of a common word", strings.Count(found("fill"), "filler"), 320)
		expect.Equal(t, "fills at once", apptest.AtOnce(2, func(int) error { return w.Search.Fill(w.Ctx) }), map[string]int{"ok": 2})
	}
	w.Edit(login.ID, `"title": "Signing in"`)
	w.Edit(large.ID, `"labels": ["later"]`)
	expect.Equal(t, "a new label", found("later"), "large")
	expect.Equal(t, "the old title", found("thentic"), "")
	expect.Equal(t, "the new one", found("signing"), "Signing in")
	expect.Equal(t, "an excerpt", find(w, w.Admin, wire.Search{Q: "cookie"})[0].Excerpt, "the cookie expires")
}

func TestWhereASearchLooks(t *testing.T) {
	w := apptest.New(t)
	w.Card("word-live")
	apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, tasks.Ref{ID: w.Card("word-archived").ID})).OK(t)
	private := w.WithPlan(wire.NewPlan{Name: "private", Private: true})
	private.Card("word-private")
	outsider := w.Agent("outsider")

	expect.Equal(t, "an admin's, newest first", titles(find(w, w.Admin, wire.Search{Q: "word"})), "word-private word-live")
	expect.Equal(t, "in one plan", titles(find(w, w.Admin, wire.Search{Q: "word", PlanID: private.Plan.ID})), "word-private")
	expect.Equal(t, "an outsider's", titles(find(w, outsider, wire.Search{Q: "word", Archived: wire.ArchivedAny})), "word-archived word-live")
	expect.Equal(t, "an outsider's by number", titles(find(w, outsider, wire.Search{Q: "#1"})), "word-live")
	apptest.Try(w.Search.Find(w.Ctx, outsider, wire.Search{Q: "\x00"}, wire.Paging{})).Refused(t, "invalid_text")
}

func TestMyCardsComeByDueDateAndThenByPriority(t *testing.T) {
	w := apptest.New(t)
	const mine = `"assignee": "ops"`
	w.Card("plain", mine)
	w.Card("urgent", mine, `"priority": 5`)
	w.Card("later", mine, `"due": "2027-02-01", "priority": 9`)
	w.WithPlan(wire.NewPlan{Name: "other"}).Card("sooner", mine, `"due": "2027-01-01"`)
	w.Card("done", mine, `"status": "done"`)
	w.Card("theirs", `"assignee": "other"`)
	w.WithPlan(wire.NewPlan{Name: "private", Private: true}).Card("secret", mine)

	ops := w.Agent("ops")
	hits := apptest.All(t, 1, func(p wire.Paging) (wire.List[wire.Hit], error) { return w.Search.Assigned(w.Ctx, ops, p) })
	expect.Equal(t, "the cards", titles(hits), "sooner later urgent plain")
}
