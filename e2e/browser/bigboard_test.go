package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestShiftDownAboveShowMoreMovesOnePlace(t *testing.T) {
	s := newSite(t)
	many := s.assigned(13, func(int) string { return "ana" })
	s.assigned(1, func(int) string { return "builder" })
	b := s.board()
	b.choose("#filter-lanes", "assignee")
	b.counts(cell("todo", "ana")+" > .card", 10)
	b.focus(many[9])
	b.press(input.ShiftLeft, input.ArrowDown)
	s.stores("todo: t0 t1 t2 t3 t4 t5 t6 t7 t8 t10 t9 t11 t12 t0")
	if got := s.agent.Get(many[9].ID).Assignee; got != "ana" {
		t.Errorf("it went to %q", got)
	}
}

func TestAFilterCountsAndSelectsCardsThatHaveNotLoaded(t *testing.T) {
	s := newSite(t)
	cards := s.assigned(110, func(i int) string { return map[bool]string{true: "ana"}[i < 104] })
	b := s.board()
	b.choose("#filter-assignee", "ana")
	b.until(find(".count")+".dataset.passing", "104")
	s.agent.Patch(cards[103].ID, `{"assignee": ""}`)
	b.until(find(".count")+".dataset.passing", "103")
	b.focus(cards[0])
	b.press(input.ControlLeft, input.KeyA)
	b.sees("#bulk-count", "50 selected")
	b.sees("#select-all", "Select all 103")
	b.click("#select-all")
	b.sees("#bulk-count", "103 selected")
	b.choose("#bulk [name=priority]", "5")
	b.click("#bulk .primary")
	b.sees("#toasts", "Changed 103 cards")
	b.sees(cardOf(cards[0]), "Urgent")
}

func TestClosingACardKeepsThePageOfTheList(t *testing.T) {
	s := newSite(t)
	last := s.assigned(101, func(int) string { return "" })[100]
	b := s.board()
	b.visit(s.base + "/plans/" + s.plan.ID + "/list")
	b.click("#list > p a")
	b.counts("tbody tr", 1)
	page := b.eval("location.href")
	b.click(cardOf(last) + " a")
	b.holds("#task-title", last.Title)
	b.eval(`addEventListener("popstate", () => (window.back = true))`)
	b.press(input.Escape)
	b.until("window.back && location.href", page)
	b.counts("tbody tr", 1)
}

func TestMoveToFollowsTheColumnsAndARenameIsOneChange(t *testing.T) {
	s := newSite(t)
	task := s.card("a", "todo")
	s.card("b", "todo")
	webtest.OK[wire.List[wire.Visitor]](s.me().Do("PUT /plans/"+s.plan.ID+"/visit", wire.Visit{Seq: 3, Leaving: true}))
	webtest.OK[wire.Plan](s.Admin.Do("PATCH /plans/"+s.plan.ID+"/columns/todo", `{"name": "Next"}`))
	b := s.board()
	b.sees("#news", "The columns changed since")
	b.counts("[data-changed]", 0)
	choices := []string{"Move to", "Next", "Doing", "Done"}
	for _, page := range []string{"", "/list"} {
		b.visit(s.base + "/plans/" + s.plan.ID + page)
		b.focus(task)
		b.press(input.KeyX)
		name := fmt.Sprint("Extra", len(page))
		webtest.OK[wire.Plan](s.Admin.Do("POST /plans/"+s.plan.ID+"/columns", wire.NewColumn{Name: name}))
		choices = append(choices, name)
		b.until(`[...document.querySelector("#bulk [name=status]").options].map((option) => option.text)`, strings.Join(choices, ","))
	}
}

func TestOnAPhoneTheSelectionsBarHidesNoCard(t *testing.T) {
	s := newSite(t)
	last := s.assigned(20, func(int) string { return "" })[19]
	b := s.board()
	b.must(b.page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: 375, Height: 700, DeviceScaleFactor: 1}))
	b.focus(last)
	b.press(input.KeyX)
	b.sees("#bulk-count", "1 selected")
	b.pointIn(cardOf(last), 0.5)
	b.until(find(cardOf(last))+".getBoundingClientRect().bottom <= "+find("#bulk")+".getBoundingClientRect().top", "true")
}

func TestQuickAddShowsWhatItReadAndOneKeyKeepsTheWords(t *testing.T) {
	s := newSite(t)
	b := s.board()
	b.press(input.KeyC)
	for _, line := range [][3]string{{"Prepare for Black Friday", "Prepare for Black", "Due"}, {"Set colour to #ff0000", "Set colour to", "ff0000"}} {
		b.write(line[0])
		b.until(find(".reading .card-title")+"?.textContent", line[1])
		b.sees(".reading .facts", line[2])
		b.press(input.ShiftLeft, input.Enter)
		b.seesNo(".reading .facts")
	}
	b.write("Move standup to Monday")
	b.click("[data-literal]")
	b.write("Ship on Monday")
	b.press(input.Enter)
	s.stores("todo: Prepare for Black Friday Set colour to #ff0000 Move standup to Monday Ship")
}
