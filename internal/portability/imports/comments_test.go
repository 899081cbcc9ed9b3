package imports_test

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

const byZoe = "2025-01-02T10:00:00Z;Zoe Park;"

// bringComment imports one card with one comment.
func bringComment(w *apptest.World, by auth.Actor, cell string) wire.Imported {
	w.T.Helper()
	return apptest.Try(bring(w, by, "ID,Title,Comment\n1,Sand,"+cell+"\n", wire.ImportOptions{PlanID: w.Plan.ID})).OK(w.T)
}

// shown returns the first card as its panel has it.
func shown(w *apptest.World) ([]wire.Comment, []wire.Event) {
	w.T.Helper()
	detail := apptest.Try(w.Queries.Detail(w.Ctx, w.Admin, w.Cards()[0].ID, 20)).OK(w.T)
	return detail.Comments, detail.History
}

func firstComment(w *apptest.World) wire.Comment {
	w.T.Helper()
	all, _ := shown(w)
	return all[0]
}

func reword(w *apptest.World, by auth.Actor, id, body string) apptest.Answer[wire.Comment] {
	return apptest.Try(w.Tasks.EditComment(w.Ctx, by, id, wire.CommentPatch{Body: body}))
}

func TestAnImportedCommentKeepsItsAuthor(t *testing.T) {
	w := apptest.New(t)
	ana := w.Person("ana", wire.RoleMember)
	bringComment(w, ana, byZoe+"I refuse")
	zoes, own := firstComment(w), w.Comment(ana, w.Cards()[0].ID, "Mine")
	apptest.Try(w.People.UpdateProfile(w.Ctx, ana, wire.ProfilePatch{Name: wire.Set("Ana Lopez")})).OK(t)
	w.SQL(`UPDATE audit SET at = at - interval '10 years'`)
	apptest.Done(w.Auth.Sweep(w.Ctx)).OK(t)
	ana = w.Again(ana).OK(t)

	all, _ := shown(w)
	expect.Equal(t, "authors", apptest.Join(all, func(c wire.Comment) string { return "<" + c.Author + ">" }), "<Zoe Park> <Ana Lopez>")
	reword(w, ana, zoes.ID, "I agree").Refused(t, "forbidden")
	reword(w, ana, own.ID, "Still mine").OK(t)
	apptest.Try(w.Tasks.DeleteComment(w.Ctx, ana, zoes.ID)).OK(t)
}

func TestImportedHistoryKeepsItsActors(t *testing.T) {
	w := apptest.New(t)
	ana, bo := w.Person("ana", wire.RoleMember), w.Person("bo", wire.RoleMember)
	w.Comment(bo, w.Card("Sand").ID, "Gently")
	made := apptest.Try(bring(w, ana, export(w, wire.ExportOptions{Format: "json"}), wire.ImportOptions{})).OK(t)
	all, history := shown(w.On(made.Plan))
	expect.Equal(t, "the author", all[0].Author, "bo")
	expect.Equal(t, "actors", apptest.Join(history, func(e wire.Event) string { return e.Actor }), "bo admin")
}

func TestOnlyItsImporterEditsACommentByAFile(t *testing.T) {
	for name, prefix := range map[string]string{"dated": byZoe, "undated": ""} {
		t.Run(name, func(t *testing.T) {
			w := apptest.New(t)
			ana := w.Person("ana", wire.RoleMember)
			bringComment(w, ana, prefix+"Do not ship this")
			got := bringComment(w, w.Agent("bot"), prefix+"Do ship this")
			expect.Equal(t, "someone else", told(got.Edits), `#1 comment "Do not ship this">"Do ship this" refused`)
			expect.Contains(t, strings.Join(got.Warnings, "\n"), "someone else wrote or imported")
			expect.Equal(t, "unmarked", firstComment(w).EditedAt.IsZero(), true)

			for _, text := range []string{"Do ship this", "Do not ship this"} {
				bringComment(w, ana, prefix+text)
				expect.Equal(t, "its importer", comments(w, w.Cards()[0].ID), "<"+text+">")
			}
			expect.Equal(t, "unmarked", firstComment(w).EditedAt.IsZero(), false)
		})
	}
}

func TestACommentThatTheBoardChangedDoesNotComeBack(t *testing.T) {
	const text = "Go gentyl with it"
	for _, c := range []struct {
		name, prefix, onBoard string
		oldMemo               bool
	}{
		{"deleted", "", "", false},
		{"deleted and dated", byZoe, "", false},
		{"deleted after release 0.1", "", "", true},
		{"deleted and dated, after release 0.1", byZoe, "", true},
		{"edited", "", "Slowly", false},
		{"edited after release 0.1", "", "Slowly", true},
		{"edited and dated, after release 0.1", "2025-01-02T10:00:00Z;admin;", "Slowly", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := apptest.New(t)
			bringComment(w, w.Admin, c.prefix+text)
			if c.oldMemo {
				w.SQL(`UPDATE imported_tasks SET said = '{}'`)
			}
			comment, want := firstComment(w), ""
			if c.onBoard == "" {
				apptest.Try(w.Tasks.DeleteComment(w.Ctx, w.Admin, comment.ID)).OK(t)
			} else {
				want = "<" + reword(w, w.Admin, comment.ID, c.onBoard).OK(t).Body + ">"
			}
			for range 2 {
				expect.Contains(t, told(bringComment(w, w.Admin, c.prefix+text+" now").Edits), "clash")
				expect.Equal(t, "the same file", told(bringComment(w, w.Admin, c.prefix+text).Edits), "")
			}
			expect.Equal(t, "comments", comments(w, comment.TaskID), want)
		})
	}
}

func TestAnExportBringsNoOldCommentBack(t *testing.T) {
	w := apptest.New(t)
	card := w.Card("Sand")
	secret, typo := w.Comment(w.Admin, card.ID, "A secret"), w.Comment(w.Admin, card.ID, "Wrong")
	file := export(w, wire.ExportOptions{Format: "json", NoHistory: true})
	apptest.Try(w.Tasks.DeleteComment(w.Ctx, w.Admin, secret.ID)).OK(t)
	reword(w, w.Admin, typo.ID, "Right").OK(t)
	for range 2 {
		expect.Equal(t, "edits", told(merge(w, file).Edits), "")
	}
	expect.Equal(t, "comments", comments(w, card.ID), "<Right>")
}

func TestANewCommentMayHaveTheTextOfADeletedOne(t *testing.T) {
	w := apptest.New(t)
	bringComment(w, w.Admin, "")
	id := w.Cards()[0].ID
	apptest.Try(w.Tasks.DeleteComment(w.Ctx, w.Admin, w.Comment(w.Admin, id, "Yes").ID)).OK(t)
	bringComment(w, w.Admin, byZoe+"Yes")
	expect.Equal(t, "comments", comments(w, id), "<Yes>")
}

func TestWhatAnUndoTookFromTheCommentsCanBeImportedAgain(t *testing.T) {
	w := apptest.New(t)
	bringComment(w, w.Admin, "")
	for _, text := range []string{"Gently", "Softly"} {
		undo(w, w.Admin, bringComment(w, w.Admin, byZoe+text).ID, wire.ImportUndo{}).OK(t)
		w.SQL(`UPDATE imported_tasks SET said = '{}'`)
		bringComment(w, w.Admin, byZoe+text)
		expect.Equal(t, "comments", comments(w, w.Cards()[0].ID), "<"+text+">")
	}
}
