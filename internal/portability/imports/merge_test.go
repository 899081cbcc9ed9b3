package imports_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/portability/exports"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// merge imports some lines into the World's plan.
func merge(w *apptest.World, lines ...string) wire.Imported {
	w.T.Helper()
	return apptest.Try(bring(w, w.Admin, strings.Join(lines, "\n")+"\n", wire.ImportOptions{PlanID: w.Plan.ID})).OK(w.T)
}

// told puts an answer's edits on one line.
func told(edits []wire.CardEdit) string {
	var parts []string
	for _, card := range edits {
		if card.New {
			parts = append(parts, "+"+card.Title)
		}
		for _, f := range card.Fields {
			parts = append(parts, strings.TrimSpace(fmt.Sprintf("#%d %s %q>%q %s", card.Number, f.Field, f.Old, f.New, f.Kept)))
		}
	}
	return strings.Join(parts, "; ")
}

func export(w *apptest.World, options wire.ExportOptions) string {
	var file strings.Builder
	apptest.Done(w.Exports.Export(w.Ctx, w.Admin, w.Plan.ID, options, func(exports.File) io.Writer { return &file })).OK(w.T)
	return file.String()
}

func comments(w *apptest.World, id string) string {
	all := apptest.Try(w.Queries.Comments(w.Ctx, w.Admin, id, wire.Paging{})).OK(w.T).Items
	return apptest.Join(all, func(c wire.Comment) string { return "<" + c.Body + ">" })
}

func columns(w *apptest.World) string {
	return apptest.Join(apptest.Try(w.Plans.Get(w.Ctx, w.Admin, w.Plan.ID)).OK(w.T).Columns, func(c wire.Column) string { return "<" + c.Name + ">" })
}

func renameColumn(w *apptest.World, from, to string) {
	w.T.Helper()
	apptest.Try(w.Plans.UpdateColumn(w.Ctx, w.Admin, w.Plan.ID, from, wire.ColumnPatch{Name: wire.Set(to)})).OK(w.T)
}

func TestAnExportThatComesBackChangesOnlyWhatWasChangedInIt(t *testing.T) {
	lastCell := regexp.MustCompile(`,[^,]*\r\n`)
	for name, saved := range map[string]func(w *apptest.World) string{
		"CSV":  func(w *apptest.World) string { return export(w, wire.ExportOptions{Format: "csv"}) },
		"JSON": func(w *apptest.World) string { return export(w, wire.ExportOptions{Format: "json", NoHistory: true}) },
		"CSV with no versions": func(w *apptest.World) string {
			return lastCell.ReplaceAllString(export(w, wire.ExportOptions{Format: "csv"}), "\r\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := apptest.New(t)
			sand, paint := w.Card("Sand", `"status": "todo"`), w.Card("Paint", `"status": "todo", "labels": ["blue"]`)
			file := saved(w)
			w.Edit(sand.ID, `"status": "done", "assignee": "ana"`)
			w.Edit(paint.ID, `"description": "Two coats", "labels": ["green"]`)
			renameColumn(w, "todo", "Next")

			expect.Equal(t, "one title", told(merge(w, strings.Replace(file, "Paint", "Varnish", 1)).Edits), `#2 title "Paint">"Varnish"`)
			expect.Equal(t, "the same export, edited again", told(merge(w, strings.Replace(file, "Paint", "Oil", 1)).Edits), `#2 title "Varnish">"Oil"`)
			expect.Equal(t, "the board", w.Picture(), "Next: Oil | done: Sand")
			expect.Equal(t, "columns", columns(w), "<backlog> <Next> <in_progress> <review> <blocked> <done>")
		})
	}
}

func TestAnExportCutDownToOneRowKeepsItsLinks(t *testing.T) {
	w := apptest.New(t)
	sand := w.Card("Sand")
	w.Card("Paint", apptest.After(sand), `"parent_id": "`+sand.ID+`"`)
	rows := strings.Split(export(w, wire.ExportOptions{Format: "csv"}), "\r\n")
	expect.Equal(t, "edits", told(merge(w, rows[0], strings.Replace(rows[2], "Paint", "Oil", 1)).Edits), `#2 title "Paint">"Oil"`)
}

func TestNothingIsTakenOverOnAWeakMatch(t *testing.T) {
	for _, c := range []struct{ name, first, second, edits, warning string }{
		{"an unrelated file", "ID,Title\n1,Sand\n2,Paint", "ID,Title\n1,Book a hall\n2,Send cards", "+Book a hall; +Send cards", "taken for other work"},
		{"one that shares a title", "Title,Owner\nSand,ana\nPaint,\nTidy up,ana", "Title,Owner\nCook,\nEat,\nTidy up,bo", "+Cook; +Eat; +Tidy up", "taken for other work"},
		{"renumbered rows", "No,Title,Owner\n1,Sand,ana\n2,Paint,bo", "No,Title,Owner\n1,Buy,cy\n2,Sand,ana\n3,Paint,bo", "+Buy", ""},
		{"a row's number is used again", "No,Title\n1,Sand\n2,Paint", "No,Title\n1,Sand\n2,Hang", "+Hang", "has the id of #2"},
		{"one of two equal titles is deleted", "Title,Owner\nCall,ana\nCall,bo", "Title,Owner\nCall,bo", "", ""},
		{"and the other is edited", "Title,Owner,Due\nCall,ana,\nCall,bo,", "Title,Owner,Due\nCall,bo,2027-01-31", `#2 due "">"2027-01-31"`, ""},
		{"a new id with an old title", "ID,Title\n1,Sand\n2,Call", "ID,Title\n1,Sand\n7,Call", "+Call", "has the title of #2"},
		{"a new title under a steady id", "ID,Title\n1,Sand\n2,Paint", "ID,Title\n1,Sand\n2,Varnish", `#2 title "Paint">"Varnish"`, ""},
		{"a tracker's id", "Summary,Issue key\nSand,ENG-1", "Summary,Issue key\nVarnish,ENG-1", `#1 title "Sand">"Varnish"`, ""},
		{"another repository", `[{"number": 1, "title": "Sand", "state": "open"}]`, `[{"number": 1, "title": "Cook", "state": "open"}]`, "+Cook", "taken for other work"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := apptest.New(t)
			merge(w, c.first)
			second := merge(w, c.second)
			expect.Equal(t, "edits", told(second.Edits), c.edits)
			expect.Equal(t, "whether it warns", len(second.Warnings) > 0, c.warning != "")
			expect.Contains(t, strings.Join(second.Warnings, "\n"), c.warning)
			expect.Equal(t, "a second time", told(merge(w, c.second).Edits), "")
		})
	}
}

func TestAFileThatWasSavedBadlyTakesNothingAway(t *testing.T) {
	w := apptest.New(t)
	merge(w, "Title", "Café")
	expect.Equal(t, "new cards, with accents spelled apart", merge(w, "Title", "Cafe\u0301").Tasks, 0)
	const header = "ID,Title,Status,Depends on"
	merge(w, header, "1,Sand,todo,", "2,Paint,todo,1")
	for _, row := range []string{"2,Paint,todo,１", "2,Paint,todo,#REF!", "2,,todo,1"} {
		expect.Equal(t, row, told(merge(w, header, "1,Sand,todo,", row).Edits), "")
	}
}

func TestTwoFilesWithTheSameIDsEachKeepTheirOwnCards(t *testing.T) {
	w := apptest.New(t)
	merge(w, "ID,Title", "1,Sand", "2,Paint")
	merge(w, "ID,Title", "1,Cook", "2,Eat", "3,Wash up")
	expect.Equal(t, "the first again", told(merge(w, "ID,Title", "1,Sand", "2,Paint", "3,Hang").Edits), "+Hang")
	expect.Equal(t, "the second again", told(merge(w, "ID,Title", "1,Cook", "2,Dine", "3,Wash up").Edits), `#4 title "Eat">"Dine"`)
}

func TestACardThatOnlySharesATitleIsFilledInAndNotOverwritten(t *testing.T) {
	w := apptest.New(t)
	w.Card("Sand", `"status": "in_progress", "assignee": "ana"`)
	expect.Equal(t, "edits", told(merge(w, "- [ ] Sand @bo #wood").Edits), `#1 assignee "ana">"bo" clash; #1 labels "">"wood"`)
	expect.Equal(t, "the board", w.Picture(), "in_progress: Sand")
}

func TestAnExportKeepsWhereCardsCameFrom(t *testing.T) {
	file := []string{"ID,Title,Status,Labels,Depends on,Parent,Comment", "1,Sand,Oven,wood,,,Go gently with it", "2,Paint,todo,,1,,", "3,Dry,todo,,,2,"}
	server := apptest.New(t)
	for _, noHistory := range []bool{false, true} {
		w := server.WithPlan(wire.NewPlan{Name: "door"})
		merge(w, file...)
		w.Edit(w.Cards()[1].ID, `"deps": [], "status": "done"`)
		renameColumn(w, "Oven", "Kiln")
		merge(w, export(w, wire.ExportOptions{Format: "csv"}))

		w = w.On(apptest.Try(bring(w, w.Admin, export(w, wire.ExportOptions{Format: "json", NoHistory: noHistory}), wire.ImportOptions{})).OK(t).Plan)
		same := merge(w, file...)
		expect.Equal(t, "the same file", fmt.Sprint(told(same.Edits), same.Warnings, same.Unchanged), "[] 3")
		expect.Equal(t, "a newer one", told(merge(w, file[0], "1,Sand,todo,oak,,,Go very gently with it", file[2], file[3]).Edits),
			`#1 labels "wood">"oak"; #1 status "Kiln">"todo"; #1 comment "Go gently with it">"Go very gently with it"`)
	}
}

func TestEditsOnBothSidesAreMerged(t *testing.T) {
	for name, released := range map[string]bool{"now": false, "with only what release 0.1 stored": true} {
		t.Run(name, func(t *testing.T) {
			w := apptest.New(t)
			const header = "ID,Title,Labels,Description,Owner,Room"
			merge(w, header, "1,Sand,\"wood,old\",\"One\nTwo\",ana,hall")
			if released {
				w.SQL(`UPDATE imported_tasks SET said = '{}'`)
				w.SQL(`DELETE FROM imported_lanes`)
			}
			id := w.Cards()[0].ID
			w.Edit(id, `"labels": ["wood", "old", "mine"], "description": "One\nTwo\n\nMine", "assignee": "bo", "metadata": {"ID": "1", "Room": "hall", "mine": 1e400}`)

			first := merge(w, header, "1,Sand,\"wood,oak\",\"First\nTwo\",cy,shed")
			expect.Contains(t, strings.Join(first.Warnings, "\n"), `the assignee of #1 is "bo" on the board, and "cy" in the file`)
			// The base is now one that the card never had.
			second := merge(w, header, "1,Sand,oak,\"First\nSecond\",cy,shed")
			expect.Equal(t, "the clash, again", second.Edits[0].Fields[0], wire.FieldEdit{Field: "assignee", Old: "bo", New: "cy", Kept: wire.KeptClash})
			task := w.Task(id)
			expect.Equal(t, "the card", fmt.Sprintf("%q %q %s %s", task.Labels, task.Description, task.Assignee, task.Metadata),
				`["mine" "oak"] "First\nSecond\n\nMine" bo {"ID":"1","Room":"shed","mine":1e400}`)
		})
	}
}

func trello(list, comment string) string {
	return fmt.Sprintf(`{"lists": [{"id": "l", "name": %q}], "cards": [{"id": "a", "name": "Sand", "idList": "l"}], "actions": [
		{"type": "commentCard", "date": "2026-01-01T10:00:00Z", "memberCreator": {"fullName": "Ana"}, "data": {"card": {"id": "a"}, "text": %q}}]}`, list, comment)
}

func TestAnEditedCommentIsNotDoubled(t *testing.T) {
	w := apptest.New(t)
	merge(w, trello("todo", "Gently"))
	id := w.Cards()[0].ID
	w.Comment(w.Admin, id, "Mine")
	merge(w, trello("todo", "Softly"))
	expect.Equal(t, "edited in the file", comments(w, id), "<Softly> <Mine>")

	w.SQL(`UPDATE comments SET body = 'By hand' WHERE body = 'Softly'`)
	expect.Equal(t, "edited on the board", told(merge(w, trello("todo", "Softly")).Edits), "")
	expect.Equal(t, "on both", told(merge(w, trello("todo", "Firmly")).Edits), `#1 comment "By hand">"Firmly" clash`)
	expect.Equal(t, "comments", comments(w, id), "<By hand> <Mine>")
}

func TestAFileCannotEditSomeonesOwnComment(t *testing.T) {
	w := apptest.New(t)
	merge(w, "ID,Title", "1,Sand")
	id := w.Cards()[0].ID
	own := w.Comment(w.Person("ana", wire.RoleMember), id, "Do not do it")
	for _, text := range []string{"Do not do it", "Do do it"} {
		merge(w, "ID,Title,Comment", "1,Sand,"+own.CreatedAt.Format("2006-01-02T15:04:05.999999Z")+";"+own.Author+";"+text)
	}
	expect.Equal(t, "comments", comments(w, id), "<Do not do it>")
}

func TestARenamedListIsNotDoubled(t *testing.T) {
	for name, file := range map[string]func(lane string) string{
		"Trello":   func(lane string) string { return trello(lane, "Gently") },
		"a table":  func(lane string) string { return "ID,Title,Status\n1,Sand," + lane },
		"Markdown": func(lane string) string { return "## To do\n## " + lane + " <!-- active -->\n- [ ] Sand" },
	} {
		t.Run(name, func(t *testing.T) {
			w := apptest.New(t)
			merge(w, file("Oven"))
			merge(w, file("Kiln"))
			expect.Equal(t, "renamed in the file", columns(w), "<backlog> <todo> <in_progress> <review> <blocked> <Kiln> <done>")
			renameColumn(w, "Kiln", "Fire")
			expect.Equal(t, "warnings", merge(w, file("Kiln")).Warnings, []string{})
			expect.Contains(t, strings.Join(merge(w, file("Stove")).Warnings, "\n"), `is "Fire" on the board, and "Stove" in the file`)
			w.SQL(`DELETE FROM imported_lanes`) // as after an import by release 0.1
			merge(w, file("Kiln"))
			expect.Equal(t, "renamed on the board", columns(w)+" "+w.Picture(), "<backlog> <todo> <in_progress> <review> <blocked> <Fire> <done> Fire: Sand")
		})
	}
}

func TestACancelledIssueIsArchivedAndFoundByItsKey(t *testing.T) {
	w := apptest.New(t)
	const header = "Summary,Issue key,Status"
	merge(w, header, "Sand,ENG-41,To Do", "Paint,ENG-410,To Do", "Gild,ENG-42,Won't Do")
	expect.Equal(t, "the board", w.Picture(), "todo: Sand Paint")
	for range 2 { // before the index is filled, and after
		hits := apptest.Try(w.Search.Find(w.Ctx, w.Admin, wire.Search{Q: "eng-41"}, wire.Paging{})).OK(t).Items
		expect.Equal(t, "found", apptest.Join(hits, func(hit wire.Hit) string { return hit.Title }), "Sand")
		apptest.Done(w.Search.Fill(w.Ctx)).OK(t)
	}
	apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, tasks.Ref{ID: w.Cards()[1].ID})).OK(t)
	merge(w, header, "Sand,ENG-41,Cancelled", "Paint,ENG-410,To Do", "Gild,ENG-42,To Do")
	expect.Equal(t, "cancelled, archived by hand, and reopened", w.Picture(), "todo: Gild")
}

func TestAPreviewSaysWhereItIsCut(t *testing.T) {
	w := apptest.New(t)
	long := strings.Repeat("word ", 400)
	rows := []string{"ID,Title,Description", "0,Sand," + long + "old"}
	merge(w, rows...)
	rows[1] = "0,Sand," + long + "new"
	for i := range 1001 {
		rows = append(rows, fmt.Sprintf("%d,Card %[1]d,", i+1))
	}
	preview := apptest.Try(bring(w, w.Admin, strings.Join(rows, "\n")+"\n", wire.ImportOptions{PlanID: w.Plan.ID, DryRun: true})).OK(t)
	edit := preview.Edits[0].Fields[0]
	expect.Equal(t, "listed, and left out", []int{len(preview.Edits), preview.EditsLeftOut}, []int{1000, 2})
	expect.Equal(t, "a long text", fmt.Sprint(edit.Cut, edit.Old[len(edit.Old)-4:], edit.New[len(edit.New)-4:]), "true old new")
}

func TestNoEditOnEitherSideDisappearsWithoutBeingReported(t *testing.T) {
	w := apptest.New(t)
	random := rand.New(rand.NewPCG(1, 2))
	type card struct{ owner, labels, text string }
	inFile := slices.Repeat([]card{{"ana", "first", "one\ntwo\nthree"}}, 12)
	send := func() wire.Imported {
		rows := []string{"ID,Title,Owner,Labels,Description"}
		for i, c := range inFile {
			rows = append(rows, fmt.Sprintf(`%d,Card %[1]d,%s,"%s","%s"`, i, c.owner, c.labels, c.text))
		}
		return merge(w, rows...)
	}
	// edit writes a word that no card has had, and returns the field that it is in.
	edit := func(c *card, word string) string {
		switch lines := strings.Split(c.text, "\n"); random.IntN(3) {
		case 0:
			c.owner = word
			return "assignee"
		case 1:
			c.labels += "," + word
			return "labels"
		default:
			lines[random.IntN(len(lines))] = word
			c.text = strings.Join(lines, "\n")
			return "description"
		}
	}
	read := func(task wire.Task) card {
		return card{task.Assignee, strings.Join(task.Labels, ","), task.Description}
	}
	send()
	for round := range 6 {
		ours, theirs, fields := fmt.Sprint("ours", round), fmt.Sprint("theirs", round), map[int]string{}
		for i, task := range w.Cards() {
			c := read(task)
			edit(&c, ours)
			w.Edit(task.ID, fmt.Sprintf(`"assignee": %q, "labels": ["%s"], "description": %q`, c.owner, strings.ReplaceAll(c.labels, ",", `","`), c.text))
			fields[i] = edit(&inFile[i], theirs)
		}
		reported := told(send().Edits)
		for i, task := range w.Cards() {
			now := fmt.Sprint(read(task))
			clash := regexp.MustCompile(fmt.Sprintf(`#%d %s "[^;]*">"[^;]*%s[^;]*" clash`, task.Number, fields[i], theirs))
			expect.Contains(t, now, ours)
			if strings.Contains(now, theirs) == clash.MatchString(reported) {
				t.Fatalf("round %d: #%d is %q, and the import said %s", round, task.Number, now, reported)
			}
		}
	}
}
