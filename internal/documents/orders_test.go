package documents_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func ordersOf(task wire.Task) string { return fmt.Sprintf("%s %v", task.Check, task.Paths) }

func TestOrdersAreReadAndWrittenBack(t *testing.T) {
	for line, want := range map[string]string{
		"a check:`go test ./... && echo @ana #1` paths:`x/**, y` ~2": "a|go test ./... && echo @ana #1|[x/** y]|0",
		`a Check:"grep \"\d\" f" paths:x,y paths:z`:                  `a|grep "\d" f|[x y z]|0`,
		"a check:``echo `date` `` (depends on #1)":                   "a|echo `date`|[]|0",
		"a check:`echo (depends on T9)`":                             "a|echo (depends on T9)|[]|0",
		"Mend check:lint":                                            "Mend check:lint||[]|1",
		"A health check: `curl /up`":                                 "A health check: `curl /up`||[]|1",
		"a check:`make` first":                                       "a check:`make` first||[]|1",
		"a check:“make all”":                                         "a check:“make all”||[]|1",
		"a\n  Check: `make`":                                         "a||[]|1",
		outline.Escape("a check:`rm x` paths:y"):                     "a check:`rm x` paths:y||[]|0",
	} {
		read := apptest.Try(outline.Read("- [ ] " + line)).OK(t)
		card := read.Cards[0]
		expect.Equal(t, line, fmt.Sprintf("%s|%s|%v|%d", card.Title.Value, card.Check.Value, card.Paths.Value, len(read.Warnings)), want)

		entry := outline.Entry{Name: "T1", Title: card.Title.Value, Check: card.Check.Value, Paths: card.Paths.Value, Needs: []string{"#1"}}
		again := apptest.Try(outline.Read(entry.Markdown())).OK(t).Cards[0]
		expect.Equal(t, entry.Markdown(), []any{again.Title, again.Check, again.Paths}, []any{card.Title, card.Check, card.Paths})
	}
	_, err := outline.Read("- [ ] a check:`x` check:`y`")
	expect.Contains(t, err.Error(), "line 1", "has 2 checks")
}

func TestALineSetsItsOrdersAndTheyMergeWithTheBoard(t *testing.T) {
	w := apptest.New(t)
	w.Set(`"defaults": {"check": "make"}`)
	revise := func(lines ...string) wire.Applied {
		write(w, w.Admin, lines...)
		return apply(w, wire.DocApply{}).OK(t)
	}
	made := revise("- [ ] a check:`one` paths:x", "- [ ] b", "- [ ] c check:`one`").Created
	now := func() string {
		return apptest.Join(made, func(card wire.Task) string { return ordersOf(w.Task(card.ID)) })
	}
	expect.Same(t, now(), "one [x] make [] one []")

	w.Edit(made[2].ID, `"check": "mine"`)
	long := strings.Repeat("x", 1500)
	for range 2 { // a clash comes up until it is settled
		revised := revise("- [ ] a", "- [ ] b check:`"+long+"`", "- [ ] c check:`two` paths:y")
		expect.Same(t, now(), "make [] "+long+" [] mine [y]")
		expect.Contains(t, strings.Join(revised.Warnings, "\n"), "line 3: the check of #3", "clash")
	}
	expect.Equal(t, "the edit", revise("- [ ] a", "- [ ] b", "- [ ] c check:`mine` paths:y").Edits[0].Fields, []wire.FieldEdit{{Field: "check", Old: long, New: "make"}})

	write(w, w.Admin, "- [ ] d paths:../up")
	expect.Contains(t, apply(w, wire.DocApply{}).Err.Error(), "line 1", "inside the workspace")
}

func TestOnlyAPersonsApprovalLetsADocumentGiveOrders(t *testing.T) {
	w := apptest.New(t)
	w.Set(`"agents_approve": true`)
	writer, peer := w.Agent("writer"), w.Agent("peer")
	approve := func(by auth.Actor, doc wire.Doc, cards bool) error {
		_, err := w.Docs.Approve(w.Ctx, by, refOf(doc), wire.DocApproval{Revision: doc.Revision, Apply: wire.Set(cards)})
		return err
	}
	applyAs := func(in wire.DocApply) (wire.Applied, error) { return w.Docs.Apply(w.Ctx, writer, launch(w), in) }
	refused := func(err error, field string) {
		t.Helper()
		expect.Contains(t, fmt.Sprint(err), "changes the "+field, "only people and admin tokens")
	}

	doc := write(w, writer, "- [ ] a check:`make` paths:x")
	expect.Same(t, ordersOf(apptest.Try(applyAs(wire.DocApply{DryRun: true})).OK(t).Created[0]), "make [x]")
	refused(approve(peer, doc, true), "paths")
	expect.Same(t, approve(peer, doc, false), nil)
	refused(apptest.Try(applyAs(wire.DocApply{})).Err, "paths")
	_, err := w.Docs.ApproveUnseen(w.Ctx, w.Admin, launch(w), wire.DocApproval{Revision: doc.Revision})
	expect.Contains(t, fmt.Sprint(err), "sets a check or paths")

	expect.Same(t, approve(w.Admin, doc, false), nil)
	card := apptest.Try(applyAs(wire.DocApply{})).OK(t).Created[0]
	refused(approve(peer, write(w, writer, "- [ ] a check:`make`"), true), "paths")
	refused(approve(peer, write(w, writer, "- [ ] a paths:x"), true), "check")
	expect.Same(t, approve(peer, write(w, writer, "- [ ] a @ana check:`make` paths:x"), true), nil)
	expect.Same(t, ordersOf(w.Task(card.ID)), "make [x]")

	// A planning card's plan is a session's, and its cards would otherwise take that card's orders.
	w.Card("plan it", `"planning": true`, `"check": "make"`, `"priority": 9`)
	worker := w.Bearer(w.Claim(writer).Token)
	plan := writeOwn(w, worker, "", "# Parts\n- [ ] part check:`other`")
	own := documents.SessionRef(worker, w.Plan.ID, "")
	apptest.Try(w.Docs.RequestReview(w.Ctx, worker, own, wire.ReviewRequest{})).OK(t)
	approved := apptest.Try(w.Docs.Approve(w.Ctx, w.Admin, refOf(plan), wire.DocApproval{Revision: plan.Revision})).OK(t)
	expect.Same(t, ordersOf(approved.Created[0]), "other []")
}
