package queries_test

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func furnished(t *testing.T) (w *apptest.World, first wire.Task) {
	w = apptest.New(t)
	first = w.Card("sand", `"assignee": "ops", "labels": ["wood"], "priority": 2, "due": "2027-01-10", "description": "- [x] coarse\n- [ ] fine"`)
	w.Card("paint", apptest.After(first), `"labels": ["wood", "wet"], "due": "2027-01-20"`)
	w.Card("dry", `"status": "done", "parent_id": "`+first.ID+`", "due": "2027-01-01"`)
	w.Comment(w.Admin, first.ID, "Go GENTLY")
	return w, first
}

func TestEachFilterAndOrderGivesTheSameCardsPageByPage(t *testing.T) {
	w, first := furnished(t)
	for filter, want := range map[wire.TaskFilter]string{
		{}:                                    "sand paint dry",
		{Status: "todo"}:                      "sand paint",
		{State: wire.StateWaiting}:            "paint",
		{Assignee: queries.None}:              "paint dry",
		{Label: "wet"}:                        "paint",
		{Priority: "1"}:                       "sand",
		{ParentID: first.ID}:                  "dry",
		{Q: "gently coarse"}:                  "sand",
		{Q: "#2"}:                             "paint",
		{Q: "?"}:                              "",
		{Due: "overdue", Today: "2027-01-15"}: "sand",
		{Sort: "-due"}:                        "paint sand dry",
		{Sort: "title", Label: "wood"}:        "paint sand",
		{Sort: "-status", Due: "2027-01-15"}:  "dry sand",
	} {
		got := apptest.All(t, 1, func(p wire.Paging) (wire.List[wire.Task], error) {
			return w.Queries.List(w.Ctx, w.Admin, w.Plan.ID, filter, p)
		})
		expect.Equal(t, fmt.Sprintf("%+v", filter), apptest.Titles(got), want)
	}
}

func TestACardCountsWhatIsAroundItAndLiesInItsLane(t *testing.T) {
	w, first := furnished(t)
	view := apptest.Try(w.Queries.FirstCards(w.Ctx, w.Admin, w.Plan.ID, wire.TaskFilter{}, board.ByLabel, queries.Depth{Least: 1})).OK(t)
	cell := view.Cells[queries.Cell{ColumnID: first.ColumnID, Lane: "wood"}]
	expect.Equal(t, "facts", cell.Items[0].CardFacts, queries.CardFacts{Described: true, Subtasks: 1, SubtasksDone: 1, Comments: 1, Checks: 2, ChecksDone: 1})
	more := apptest.Try(w.Queries.MoreCards(w.Ctx, w.Admin, w.Plan.ID, wire.TaskFilter{}, board.ByLabel, "wood", wire.Paging{Cursor: cell.Next})).OK(t)
	expect.Equal(t, "the next in its lane", more.Cells[queries.Cell{ColumnID: first.ColumnID, Lane: "wood"}].Items[0].Title, "paint")

	detail := apptest.Try(w.Queries.Detail(w.Ctx, w.Admin, first.ID, 10)).OK(t)
	expect.Equal(t, "around it", []string{detail.Dependents[0].Title, detail.Subtasks[0].Title, detail.Comments[0].Body}, []string{"paint", "dry", "Go GENTLY"})
}

func TestAMomentShowsTheBoardAsItWas(t *testing.T) {
	w, first := furnished(t)
	then := w.Mark()
	w.Edit(first.ID, `"title": "sanded", "status": "done"`)
	w.Card("hang")
	moment := apptest.Try(w.Queries.Moment(w.Ctx, w.Admin, w.Plan.ID, then, 10)).OK(t)
	todo := moment.Columns[1].Tasks
	expect.Equal(t, "todo", []any{apptest.Titles(todo), todo[1].State}, []any{"sand paint", wire.StateWaiting})
}

func TestNothingIsReadOfAPlanThatTheActorCannotSee(t *testing.T) {
	w, first := furnished(t)
	stranger := w.Token(wire.NewToken{Name: "stranger", PlanID: w.WithPlan(wire.NewPlan{Name: "other"}).Plan.ID})
	apptest.Try(w.Queries.Task(w.Ctx, stranger, first.ID)).Refused(t, "not_found")
	apptest.Try(w.Queries.Detail(w.Ctx, stranger, first.ID, 1)).Refused(t, "not_found")
	apptest.Try(w.Queries.Comments(w.Ctx, stranger, first.ID, wire.Paging{})).Refused(t, "not_found")
	apptest.Try(w.Queries.History(w.Ctx, stranger, first.ID, wire.Paging{})).Refused(t, "not_found")
	apptest.Try(w.Queries.Attachments(w.Ctx, stranger, first.ID)).Refused(t, "not_found")
	apptest.Try(w.Queries.Facets(w.Ctx, stranger, w.Plan.ID)).Refused(t, "not_found")
}
