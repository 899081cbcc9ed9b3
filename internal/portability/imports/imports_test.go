package imports_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/portability/imports"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

const sheet = "ID,Title,Status,Owner,Depends on,Comment\n1,Sand,todo,painter,,Gently\n2,Paint,todo,,1,\n3,Dry,done,,,\n"

func bring(w *apptest.World, by auth.Actor, file string, options wire.ImportOptions) (wire.Imported, error) {
	return w.Imports.Import(w.Ctx, by, &imports.Upload{Body: strings.NewReader(file), Size: int64(len(file))}, options)
}

// into imports a file into the World's plan, and answers with what it counted.
func into(w *apptest.World, by auth.Actor, file string, options wire.ImportOptions) (any, error) {
	w.Mark()
	options.PlanID = w.Plan.ID
	got, err := bring(w, by, file, options)
	return fmt.Sprintf("%d new, %d updated, %d unchanged, %d warnings", got.Tasks, got.Updated, got.Unchanged, len(got.Warnings)), err
}

func TestImportingAgain(t *testing.T) {
	// again imports the sheet, lets the board change, and imports a newer file.
	again := func(change func(w *apptest.World, cards []wire.Task), file string, options wire.ImportOptions) func(*apptest.World) (any, error) {
		return func(w *apptest.World) (any, error) {
			apptest.Try(into(w, w.Admin, sheet, wire.ImportOptions{})).OK(w.T)
			if change != nil {
				change(w, w.Cards())
			}
			return into(w, w.Admin, file, options)
		}
	}
	sanded := strings.Replace(sheet, "Sand,todo", "Sand,done", 1)
	var none wire.ImportOptions
	apptest.New(t).Run([]apptest.Scenario{
		{
			Name: "the same file", Do: again(nil, sheet, none),
			Answer: "0 new, 0 updated, 3 unchanged, 0 warnings", Events: "plan.imported",
		},
		{
			Name: "a new row", Do: again(nil, sheet+"4,Hang,todo,,2,\n", none),
			Answer: "1 new, 0 updated, 3 unchanged, 0 warnings", Events: "task.created Hang, plan.imported",
		},
		{
			Name: "a preview", Do: again(nil, sheet+"4,Hang,todo,,2,\n", wire.ImportOptions{DryRun: true}),
			Answer: "1 new, 0 updated, 3 unchanged, 0 warnings",
		},
		{
			Name: "a row that is gone removes nothing", Do: again(nil, strings.TrimSuffix(sheet, "3,Dry,done,,,\n"), none),
			Answer: "0 new, 0 updated, 2 unchanged, 0 warnings", Events: "plan.imported",
		},
		{
			Name: "a finished row frees its dependent", Do: again(nil, sanded, none),
			Answer: "0 new, 1 updated, 2 unchanged, 0 warnings", Events: "task.moved Sand, task.updated Paint, plan.imported",
		},
		{
			Name: "another source has ids of its own", Do: again(nil, "ID,Title\n1,Roof\n", wire.ImportOptions{Source: "shed"}),
			Answer: "1 new, 0 updated, 0 unchanged, 0 warnings", Events: "task.created Roof, plan.imported",
		},
		{
			Name:   "the board's own edit stays",
			Do:     again(func(w *apptest.World, cards []wire.Task) { w.Edit(cards[0].ID, `"assignee": "sander"`) }, sheet, none),
			Answer: "0 new, 0 updated, 3 unchanged, 0 warnings", Events: "plan.imported",
		},
		{
			Name:   "a running card is not moved",
			Do:     again(func(w *apptest.World, _ []wire.Task) { w.Claim(w.Admin, `"agent": "painter"`) }, sanded, none),
			Answer: "0 new, 0 updated, 3 unchanged, 1 warnings", Events: "plan.imported",
		},
		{
			Name: "a file that is cut short", Do: again(nil, sheet+"4,Hang,todo,,,\n5,\"Cut", none),
			Refused: "invalid_file",
		},
	})
}

func TestAPreviewOfANewPlanMakesNone(t *testing.T) {
	w := apptest.New(t)
	preview := apptest.Try(bring(w, w.Admin, sheet, wire.ImportOptions{Filename: "door.csv", DryRun: true})).OK(t)
	expect.Equal(t, "its id", preview.Plan.ID, "")
	expect.Equal(t, "plans", w.Count(`SELECT count(*) FROM plans`), 1)

	made := apptest.Try(bring(w, w.Admin, sheet, wire.ImportOptions{Filename: "door.csv"})).OK(t)
	expect.Equal(t, "the name", made.Plan.Name, "door")
	expect.Equal(t, "the preview's board", preview.Board, made.Board)
	expect.Equal(t, "the board", w.On(made.Plan).Picture(), "todo: Sand Paint | done: Dry")
}

func TestWhoMayImport(t *testing.T) {
	w := apptest.New(t)
	member, viewer := w.Agent("ops"), w.Viewer()
	w.Run([]apptest.Scenario{
		{Name: "a member", Events: "task.created Sand, plan.imported", Do: func(w *apptest.World) (any, error) {
			return into(w, member, "Title,Status\nSand,todo\n", wire.ImportOptions{})
		}},
		{Name: "a viewer", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return into(w, viewer, sheet, wire.ImportOptions{})
		}},
		{Name: "a member, who would add a column", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return into(w, member, "Title,Status\nSand,Oven\n", wire.ImportOptions{})
		}},
		{Name: "a plan's admin, who would keep commands", Refused: "forbidden", Field: "keep_commands", Do: func(w *apptest.World) (any, error) {
			lead := w.Token(wire.NewToken{Name: "lead", Role: wire.RoleAdmin, PlanID: w.Plan.ID})
			return into(w, lead, sheet, wire.ImportOptions{KeepCommands: true})
		}},
		{Name: "a confined token, which would make a plan", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return bring(w, w.Token(wire.NewToken{Name: "inside", PlanID: w.Plan.ID}), sheet, wire.ImportOptions{Name: "new"})
		}},
	})
}

func TestOneFileImportedOnTwoServersAtOnceMakesEachCardOnce(t *testing.T) {
	w := apptest.New(t)
	servers := []*apptest.World{w, w.Beside()}
	results := apptest.AtOnce(4, func(i int) error {
		return apptest.Try(bring(servers[i%2], w.Admin, sheet, wire.ImportOptions{PlanID: w.Plan.ID})).Err
	})
	expect.Equal(t, "results", results, map[string]int{"ok": 4})
	expect.Equal(t, "the board", w.Picture(), "todo: Sand Paint | done: Dry")
}

func TestCardsKeepTheDatesOnWhichTheyWereFinished(t *testing.T) {
	w := apptest.New(t)
	merge(w, "ID,Title,Status,Completed", "1,Sand,done,2020-01-01", "2,Paint,todo,", "3,Dry,todo,", "4,Hang,done,2999-01-01")
	merge(w, "ID,Title,Status,Completed", "1,Sand,done,2020-01-01", "2,Paint,done,2020-01-02", "3,Dry,done,", "4,Hang,done,2999-01-01")
	for number, when := range []string{"= '2020-01-01Z'", "= '2020-01-02Z'", "= updated_at", "IS NULL"} {
		expect.Equal(t, "done_at "+when, w.Count(`SELECT count(*) FROM tasks WHERE number = $1 AND done_at `+when, number+1), 1)
	}
}
