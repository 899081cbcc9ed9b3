package inout_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

const sheet = "ID,Title,Status,Owner,Depends on,Comment\n1,Sand,To do,painter,,Gently\n2,Paint,To do,,1,\n3,Dry,Done,,,\n"

func TestImportingAgainUpdatesAndKeepsTheBoardsOwnEdits(t *testing.T) {
	_, c := start(t)
	preview := bring(c, "dry_run=true", sheet)
	expect.Equal(t, "plans after a preview", len(webtest.All[wire.Plan](c, "/plans")), 0)
	first := bring(c, "filename=door.csv", sheet)
	expect.Equal(t, "the preview", preview.Board, first.Board)
	expect.Equal(t, "name", first.Plan.Name, "door")
	into, made := "plan_id="+first.Plan.ID, cards(c, first.Plan.ID)
	expect.Equal(t, "state", made[1].State, wire.StateWaiting)
	counts := func(i wire.Imported) [3]int { return [3]int{i.Tasks, i.Updated, i.Unchanged} }
	expect.Equal(t, "the same file", counts(bring(c, into, sheet)), [3]int{0, 0, 3})

	c.Patch(made[0].ID, `{"assignee": "sander"}`)
	c.Patch(made[2].ID, `{"deps": ["`+made[1].ID+`"]}`)
	newer := "ID,Title,Status,Owner,Depends on,Comment\n1,Sand twice,Done,painter,3,Gently\n2,Paint,To do,,1,Blue\n3,Dry,Done,,,\n4,Hang,In review,,2,\n"
	expect.Equal(t, "a preview of a newer file", counts(bring(c, into+"&dry_run=true", newer)), [3]int{1, 2, 1})
	again := bring(c, into, newer)
	expect.Equal(t, "a newer file", counts(again), [3]int{1, 2, 1})
	expect.Equal(t, "warnings", again.Warnings, []string{`line 2 ("Sand twice"): a link would make a cycle with those on the board, and was dropped`})
	now := cards(c, first.Plan.ID)
	expect.Equal(t, "cards", fmt.Sprint(now[0].Title, "|", now[0].Assignee, "|", now[0].State, "|", now[1].State, "|", now[3].Status), "Sand twice|sander|done|ready|In review")
	expect.Equal(t, "comments", len(webtest.All[wire.Comment](c, "/tasks/"+made[0].ID+"/comments")), 1)
	expect.Equal(t, "another source", counts(bring(c, into+"&source=shed", sheet)), [3]int{3, 0, 0})
	checkFolds(t, c, first.Plan.ID)
}

func TestAnImportHappensOnceOrNotAtAll(t *testing.T) {
	s, c := start(t)
	var file strings.Builder
	file.WriteString("ID,Title,Parent\n")
	for i := 1; i <= 2100; i++ { // more than one chunk, with every parent in the last
		fmt.Fprintf(&file, "%d,Card %[1]d,2101\n", i)
	}
	c.Do("POST /imports", file.String()+`2101,"Cut`).Refused(422, "invalid_file")
	file.WriteString("2101,Parent,\n")
	once := func() wire.Imported {
		return webtest.OK[wire.Imported](c.Do("POST /imports", file.String(), "Idempotency-Key", "k"))
	}
	first := once()
	expect.Equal(t, "a repeat", once(), first)
	expect.Equal(t, "cards", first.Plan.Total, 2101)

	plan := c.Plan("source")
	furnish(s, plan, "word")
	c.Do("POST /imports", strings.Replace(export(t, c, plan.ID, "json"), `"run_logs":[`, `"run_logs":[{"run_id":"000000000000"},`, 1)).Refused(422, "invalid_file")
	expect.Equal(t, "plans", len(webtest.All[wire.Plan](c, "/plans")), 2)
}

func TestCommandsComeInOnlyFromOurOwnFileAndAnAdmin(t *testing.T) {
	s, c := start(t)
	plan := c.Plan("source")
	furnish(s, plan, "word")
	webtest.OK[wire.Plan](c.Do("PATCH /plans/"+plan.ID, `{"defaults": {"check": "make", "workspace": "dir:site"}}`))
	webtest.OK[wire.Claimed](c.Do("POST /plans/"+plan.ID+"/claim", nil))
	file := export(t, c, plan.ID, "json")
	member, _ := c.NewToken(wire.NewToken{Name: "member"})
	member.Do("POST /imports?keep_commands=true", file).Refused(403, "forbidden")
	orders := func(task wire.Task) string { return task.Workspace + "|" + task.Check }
	for _, caller := range []*webtest.Client{member, c} {
		copied := bring(caller, "", file).Plan
		expect.Equal(t, "the plan's default", copied.Defaults.Check.Value, "")
		for _, task := range cards(c, copied.ID) {
			expect.Equal(t, "orders, and whether it runs", fmt.Sprint(orders(task), task.Run != nil), "scratch|false")
		}
		checkFolds(t, c, copied.ID)
	}
	expect.Equal(t, "for an admin who says so", orders(cards(c, bring(c, "keep_commands=true", file).Plan.ID)[0]), "dir:site|make test")
	bring(c, "keep_commands=true&plan_id="+plan.ID, "Title,Check,Workspace\nNew,make,dir:site\n")
	all := cards(c, plan.ID)
	expect.Equal(t, "from a spreadsheet, in a plan with defaults", orders(all[len(all)-1]), "scratch|")
}
