//go:build firefox

package firefox

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func column(name string) string { return fmt.Sprintf("[data-column=%q]", name) }

func TestTheMainTrip(t *testing.T) {
	s := webtest.Start(t)
	ana := s.Invite("Ana", wire.RoleAdmin)
	plan := webtest.OK[wire.Plan](s.Admin.Do("POST /plans", `{"name": "Launch",
		"columns": [{"name": "todo"}, {"name": "doing"}, {"name": "review", "kind": "review"}, {"name": "done"}]}`))
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: "builder"})
	agent.Task(plan.ID, "Sand", "doing")
	stores := func(picture string) {
		t.Helper()
		expect.Eventually(t, "the stored board is "+picture, func() bool { return s.Admin.Picture(plan.ID) == picture })
	}
	b := launch(t)

	t.Log("sign in")
	b.visit(s.URL + "/plans/" + plan.ID)
	b.fill("#email", ana.Email)
	b.fill("#password", webtest.Password+enter)
	b.until(find("#link")+"?.dataset.state", "live")

	t.Log("add a card")
	b.fill(column("todo")+" .quick-add [name=title]", "Paint @ana #door"+enter)
	stores("todo: Paint | doing: Sand")
	task := webtest.All[wire.Task](s.Admin, "/plans/"+plan.ID+"/tasks?assignee=Ana")[0]
	card := fmt.Sprintf("[data-task-id=%q]", task.ID)

	t.Log("drag it")
	b.moveTo(card, 0)
	b.act("pointer", mouseDown)
	b.moveTo(card, 20)
	b.until("document.body.className", "dragging")
	b.moveTo(column("doing")+" .card", 0)
	b.until(find(column("doing")+" "+card)+" !== null", "true")
	b.act("pointer", mouseUp)
	expect.Eventually(t, "the card is in doing", func() bool { return s.Admin.Get(task.ID).Status == "doing" })
	b.photograph("board")

	t.Log("open and edit it")
	b.click(card)
	b.fill("#task-title", "Varnish")
	b.fill("#task-description", "Two **coats**.")
	b.click("#save")
	b.sees("#field-task-description .prose strong", "coats")
	b.sees(card, "Varnish")
	expect.Equal(t, "the stored description", s.Admin.Get(task.ID).Description, "Two **coats**.")

	t.Log("see a live update")
	agent.Do("POST /tasks/"+task.ID+"/comments", wire.NewComment{Body: "It is dry."})
	s.Admin.Move(task.ID, wire.Move{Status: "review"})
	b.sees("#comments", "It is dry.")
	b.sees(column("review"), "Varnish")
	b.photograph("review")

	t.Log("approve")
	b.click("#approve-form button")
	b.sees(column("done"), "Varnish")
	stores("doing: Sand | done: Varnish")
}
