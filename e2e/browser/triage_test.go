package browser

import (
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestTheBacklogIsTriagedByKeyboard(t *testing.T) {
	s := newSite(t)
	s.plan = webtest.OK[wire.Plan](s.Admin.Do("POST /plans", wire.NewPlan{Name: "Triaged", Template: "agents"}))
	original := s.card("login page crashes", "todo")
	repeat, wanted := s.card("crash on the login page", "backlog"), s.card("wanted", "backlog")
	unwanted := s.card("unwanted", "backlog")
	b := s.board()
	b.fill(".quick-add [name=title]", "the login crashed")
	b.sees(".reading .similar", "login page crashes")
	b.fill(".quick-add [name=title]", " ")
	b.until(`String(document.getElementById("to-triage").hidden)`, "true")

	b.visit(s.base + "/plans/" + s.plan.ID + "/triage")
	b.until("document.activeElement.id", "waiting-"+repeat.ID)
	b.press(input.Digit1)
	b.until("document.activeElement.id", "waiting-"+wanted.ID)
	b.press(input.KeyA)
	b.until("document.activeElement.id", "waiting-"+unwanted.ID)
	b.press(input.KeyX)
	b.sees("#toasts", "Closed #4 as cancelled.")
	b.press(input.KeyZ)
	b.until("document.activeElement.id", "waiting-"+unwanted.ID)
	b.press(input.KeyD)
	b.write("3")
	late := s.card("late", "backlog")
	b.sees("#waiting-"+late.ID, "late")
	b.press(input.Enter)
	b.sees("#toasts", "Closed #4 as a duplicate of #3.")
	s.stores("backlog: late | todo: login page crashes wanted")

	again := s.card("login page crash", "todo")
	b.visit(s.base + "/tasks/" + again.ID)
	b.click("#close-card summary")
	b.click("#similar button")
	b.sees("#task-body .notice", "closed, as a duplicate of #1")
	b.visit(s.base + "/tasks/" + original.ID)
	b.sees("#duplicates", "crash on the login page")
}
