package documents_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// revised writes a text, and applies it.
func revised(w *apptest.World, lines ...string) wire.Applied {
	w.T.Helper()
	write(w, w.Admin, lines...)
	return apply(w, wire.DocApply{}).OK(w.T)
}

func warnings(a wire.Applied) string { return strings.Join(a.Warnings, "\n") }

func TestAParagraphFromTheBoardAndAMendedTypoBothStay(t *testing.T) {
	w := apptest.New(t)
	card := revised(w, "- [ ] Sand", "  Use thw fine paper.").Created[0]
	w.Edit(card.ID, `"description": "Use thw fine paper.\n\nAna has some."`)

	write(w, w.Admin, "- [ ] Sand", "  Use the fine paper.")
	preview := apply(w, wire.DocApply{DryRun: true}).OK(t)
	want := wire.FieldEdit{Field: "description", Old: "Use thw fine paper.\n\nAna has some.", New: "Use the fine paper.\n\nAna has some."}
	expect.Equal(t, "the preview", preview.Edits, []wire.CardEdit{{TaskID: card.ID, Number: 1, Title: "Sand", Fields: []wire.FieldEdit{want}}})
	expect.Equal(t, "warnings", warnings(apply(w, wire.DocApply{}).OK(t)), "")
	expect.Equal(t, "the description", w.Task(card.ID).Description, want.New)
}

func TestAClashIsShownUntilTheTwoAgree(t *testing.T) {
	w := apptest.New(t)
	card := revised(w, "- [ ] Sand @ana ~2").Created[0]
	w.Edit(card.ID, `"assignee": "bo"`)

	first := revised(w, "- [ ] Sand @cy ~3")
	expect.Equal(t, "edits", first.Edits[0].Fields, []wire.FieldEdit{{Field: "assignee", Old: "bo", New: "cy", Kept: wire.KeptClash}, {Field: "effort", Old: "2", New: "3"}})
	expect.Contains(t, warnings(apply(w, wire.DocApply{}).OK(t)), `line 1: the assignee of #1 is "bo" on the board, and "cy" in the document`)
	expect.Equal(t, "the assignee", w.Task(card.ID).Assignee, "bo")
	apptest.Try(w.Docs.ApproveUnseen(w.Ctx, w.Admin, launch(w), wire.DocApproval{Revision: 2})).Refused(t, "needs_preview")

	w.Edit(card.ID, `"assignee": "cy"`)
	expect.Equal(t, "warnings once they agree", warnings(apply(w, wire.DocApply{}).OK(t)), "")
}

func TestAChangeToAStartedCardIsWarnedOfUntilItIsApplied(t *testing.T) {
	w := apptest.New(t)
	made := revised(w, "- [ ] Sand ~2", "- [ ] Paint").Created
	for _, card := range made {
		w.Edit(card.ID, `"status": "in_progress"`)
	}
	write(w, w.Admin, "- [ ] Sand ~5", "- [x] Paint")
	for range 2 {
		applied := apply(w, wire.DocApply{}).OK(t)
		expect.Contains(t, warnings(applied), `#1 "Sand" has started or is archived, so it does not get its line's effort`)
		expect.Contains(t, warnings(applied), `#2 "Paint" has started or is archived, so it does not get its line's tick`)
		expect.Equal(t, "the tick", applied.Edits[1].Fields, []wire.FieldEdit{{Field: "status", Old: "in_progress", New: "done", Kept: wire.KeptStarted}})
	}
	for _, card := range made {
		w.Edit(card.ID, `"status": "todo"`)
	}
	expect.Equal(t, "warnings", warnings(apply(w, wire.DocApply{}).OK(t)), "")
	expect.Equal(t, "applied later", fmt.Sprint(w.Task(made[0].ID).Effort, " ", w.Task(made[1].ID).State), "5 done")
}

func TestSubtasksWithOneTitleStayWithTheirOwnParents(t *testing.T) {
	w := apptest.New(t)
	made := revised(w, "- [ ] Build the API", "  - [ ] Write tests", "- [ ] Build the UI", "  - [ ] Write tests").Created
	applied := revised(w, "- [ ] Build the CLI", "  - [ ] Write tests", "- [ ] Build the public API", "  - [ ] Write tests", "- [ ] Build the UI", "  - [ ] Write tests")
	expect.Equal(t, "applied", outcome(applied), "+[Build the CLI Write tests] ~[Build the public API] =[Write tests Build the UI Write tests] -[]")
	expect.Equal(t, "parents", []string{*w.Task(made[1].ID).ParentID, *w.Task(made[3].ID).ParentID}, []string{made[0].ID, made[2].ID})
}

func TestCardsThatExistAreNotProposedAsNewInSilence(t *testing.T) {
	add := func(w *apptest.World, draft documents.Draft) wire.Applied {
		doc := apptest.Try(w.Docs.Add(w.Ctx, w.Admin, w.Plan.ID, draft)).OK(w.T)
		return apptest.Try(w.Docs.Apply(w.Ctx, w.Admin, documents.Ref{PlanID: w.Plan.ID, Name: doc.Name}, wire.DocApply{})).OK(w.T)
	}
	t.Run("an applied document is merged", func(t *testing.T) {
		w := apptest.New(t)
		revised(w, "- [ ] T1 Sand", "- [ ] T2 Paint (depends on T1)")
		other := wire.Proposal{Tasks: []wire.ProposedTask{{Title: "Hang"}, {Title: "Paint", Labels: []string{"blue"}}}}
		merged := apptest.Try(w.Team.Merge(w.Ctx, w.Admin, w.Plan.ID, wire.Merge{Docs: []string{"launch"}, Proposals: []wire.Proposal{other}})).OK(t)
		applied := apptest.Try(w.Docs.Apply(w.Ctx, w.Admin, documents.Ref{PlanID: w.Plan.ID, Name: merged.Doc.Name}, wire.DocApply{})).OK(t)
		expect.Equal(t, "applied", outcome(applied), "+[Hang] ~[Paint] =[Sand] -[]")
	})
	t.Run("a card is broken down twice", func(t *testing.T) {
		w := apptest.New(t)
		door := w.Card("Door")
		sand := add(w, documents.Draft{Content: "- [ ] Sand\n\n  By hand.\n- [ ] Paint", TaskID: door.ID}).Created[0]
		again := add(w, documents.Draft{Content: "- [ ] Sand\n\n  By machine.\n- [ ] Hang", TaskID: door.ID})
		expect.Equal(t, "applied", outcome(again), "+[Hang] ~[Door] =[Sand] -[]")
		expect.Contains(t, warnings(again), `"By hand." on the board, and "By machine." in the document`)
		expect.Equal(t, "the first description", w.Task(sand.ID).Description, "By hand.")
	})
	t.Run("another card has the title", func(t *testing.T) {
		w := apptest.New(t)
		w.Card("Sand")
		expect.Contains(t, warnings(revised(w, "- [ ] sand")), `line 1: #1 "Sand" is on the board already`)
	})
	t.Run("a card was purged", func(t *testing.T) {
		w := apptest.New(t)
		lines := []string{"- [ ] T1 Use hunter-two", "  - [ ] Sign in", "- [ ] T2 Paint (depends on T1)"}
		apptest.Done(w.Purge.Task(w.Ctx, w.Admin, revised(w, lines...).Created[0].ID)).OK(t)
		applied := apply(w, wire.DocApply{}).OK(t)
		expect.Equal(t, "applied", outcome(applied), "+[] ~[] =[Sign in Paint] -[]")
		expect.Contains(t, warnings(applied), "line 1: its card was purged")
		lines[0] = "- [ ] T1 Use the vault"
		expect.Equal(t, "under another title", apptest.Titles(revised(w, lines...).Created), "Use the vault")
	})
}

func TestACheckboxAmongNumberedSteps(t *testing.T) {
	lines := []string{"1. Sand", "2. Paint", "   - [ ] Buy paint"}
	t.Run("that are cards", func(t *testing.T) {
		w := apptest.New(t)
		revised(w, lines[:2]...)
		applied := revised(w, lines...)
		expect.Equal(t, "applied", outcome(applied)+warnings(applied), "+[Buy paint] ~[Paint] =[Sand] -[]")
		expect.Equal(t, "lines", len(apptest.Try(w.Docs.Lines(w.Ctx, w.Admin, launch(w), wire.Paging{})).OK(t).Items), 3)
	})
	t.Run("that are not", func(t *testing.T) {
		w := apptest.New(t)
		expect.Contains(t, warnings(revised(w, lines...)), `line 3: has a checkbox, so only items with one are cards, and the numbered steps ("Sand", "Paint") are not`)
	})
}

func TestADependencyMayHaveAnAside(t *testing.T) {
	w := apptest.New(t)
	applied := revised(w, "- [ ] T1 Schema", "- [ ] T2 API (depends on T1 (the schema, and its keys))", "- [ ] UI (depends on the API (T2)) #web", "- [ ] Docs (depends on T1")
	made := applied.Created
	expect.Equal(t, "titles", apptest.Titles(made), "Schema API UI Docs (depends on T1")
	expect.Equal(t, "dependencies", [][]string{made[1].Deps, made[2].Deps}, [][]string{{made[0].ID}, {made[1].ID}})
	expect.Equal(t, "warnings", len(applied.Warnings), 1)
	expect.Contains(t, warnings(applied), "line 4: its dependencies could not be read")
}
