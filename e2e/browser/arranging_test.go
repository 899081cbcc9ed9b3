package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// choose picks an option of a select, whose own list a headless browser does not show.
func (b *tab) choose(selector, value string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`((select) => (select.value = %q, select.dispatchEvent(new Event("input", {bubbles: true})), select.value))(%s)`, value, find(selector)), value)
}

func (b *tab) focus(task wire.Task) {
	b.t.Helper()
	link := find(cardOf(task) + " [data-opens]")
	b.until("("+link+".focus(), document.activeElement === "+link+")", "true")
}

func (b *tab) reload() {
	b.t.Helper()
	b.eval("window.old = true, location.reload()")
	b.until("!window.old && document.readyState", "complete")
}

func TestFiltersLiveInTheURLAndHoldForLiveUpdates(t *testing.T) {
	s := newSite(t)
	a, other := s.card("apple", "todo"), s.card("berry", "todo")
	s.agent.Patch(a.ID, `{"labels": ["bug"]}`)
	b := s.board()
	b.choose("#filter-label", "bug")
	b.shows("todo: apple")
	b.until(find(".count")+".dataset.passing", "1")
	b.focus(a)
	s.agent.Patch(other.ID, `{"labels": ["bug"]}`)
	b.shows("todo: apple berry")
	s.agent.Patch(a.ID, `{"labels": []}`)
	b.shows("todo: berry")
	b.until("document.activeElement.parentElement.dataset.taskId", other.ID)

	b.press(input.Slash)
	b.write("会議")
	b.until(find(".no-match")+".checkVisibility()", "true")
	webtest.OK[wire.Comment](s.agent.Do("POST /tasks/"+other.ID+"/comments", `{"body": "明日の会議で"}`))
	b.shows("todo: berry")
	b.click("#views summary")
	b.fill("#view-name", "Meetings")
	b.press(input.Enter)
	b.until(find("#views a")+"?.search", "?label=bug&q=%E4%BC%9A%E8%AD%B0")
	b.open(other)
	b.reload()
	b.shows("todo: berry")
}

func TestANewLabelIsOfferedAtOnceAndAFilterHoldsFromTabToTab(t *testing.T) {
	s := newSite(t)
	a := s.card("a", "todo")
	b := s.board()
	b.press(input.KeyC)
	b.write("b @builder #bug")
	b.press(input.Enter)
	b.shows("todo: a b")
	b.focus(a)
	b.press(input.KeyA)
	b.until(`[...document.activeElement.list.options].map(({value}) => value)`, "builder,Admin,-")
	b.press(input.Escape)
	b.eval(find("#filter-label") + ".focus()")
	b.choose("#filter-label", "bug")
	b.shows("todo: b")
	b.focus(s.Admin.Board(s.plan.ID).Columns[0].Tasks[1])
	b.press(input.KeyG)
	b.press(input.KeyL)
	b.counts("tbody tr", 1)
	b.click(".tabs a")
	b.shows("todo: b")
}

func TestTheListSortsFollowsAndEdits(t *testing.T) {
	s := newSite(t)
	z := s.card("z", "todo")
	s.card("m", "doing")
	b := s.board()
	const titles = `[...document.querySelectorAll("tbody a")].map((a) => a.textContent).join(" ")`
	b.click(`.tabs a[href$="/list"]`)
	b.click("#sort-title")
	b.until(titles, "m z")
	s.card("a", "todo")
	b.until(titles, "a m z")
	b.click(cardOf(z) + " input")
	b.choose("#bulk [name=status]", s.plan.Columns[2].ID)
	b.click("#bulk .primary")
	s.stores("todo: a | doing: m | done: z")
	b.choose("#filter-state", "done")
	b.until(titles, "z")
	b.click(cardOf(z) + " a")
	b.holds("#task-title", "z")
}

func TestAKeyPicksAColumnAndARefusalNamesItsField(t *testing.T) {
	s := newSite(t)
	a := s.card("a", "todo")
	b := s.board()
	b.focus(a)
	b.press(input.KeyM)
	b.choose("#bulk select", s.plan.Columns[1].ID)
	b.press(input.Enter)
	s.stores("doing: a")
	b.seesNo("#bulk")
	b.sees("#toasts", "Changed 1 card")
	b.press(input.KeyZ)
	b.sees("#toasts", "Undone")
	b.until(`[...document.querySelectorAll(".toast button")].map((button) => button.textContent)`, "Redo")

	b.expectRefusals()
	b.focus(a)
	b.press(input.KeyL)
	b.write(strings.Repeat("x", 2000))
	b.press(input.Enter)
	b.sees("#toasts", "The labels field has")

	b.visit(s.base + "/tasks/" + a.ID)
	b.until("document.activeElement.id", "panel")
	b.press(input.KeyM)
	b.choose("#task-status", s.plan.Columns[2].ID)
	b.press(input.Enter)
	s.stores("done: a")
}

func TestTheFocusPassesOnWhenAnEditTakesTheSelectionAway(t *testing.T) {
	s := newSite(t)
	_, edited, next := s.card("a", "todo"), s.card("b", "todo"), s.card("c", "todo")
	b := s.board()
	b.choose("#filter-assignee", "-")
	b.until(find(".count")+".dataset.passing", "3")
	b.focus(edited)
	b.press(input.KeyA)
	b.write("builder")
	b.press(input.Enter)
	b.shows("todo: a c")
	b.until("document.activeElement.parentElement.dataset.taskId", next.ID)
}

func TestKeysThePaletteSelectionAndUndo(t *testing.T) {
	s := newSite(t)
	a, c := s.card("a", "todo"), s.card("c", "todo")
	far := s.agent.Task(s.Admin.Plan("Other").ID, "Renew the certificate", "")
	b := s.board()
	b.press(input.Key('?'))
	b.sees("#keys", "Move the card")
	b.press(input.Escape)
	for _, key := range []input.Key{input.KeyJ, input.KeyX, input.KeyJ, input.KeyX, input.KeyL} {
		b.press(key)
	}
	b.sees("#bulk-count", "2 selected")
	b.write("bug")
	b.press(input.Enter)
	b.sees(cardOf(c), "bug")
	b.seesNo("#bulk")

	b.focus(a)
	b.press(input.ControlLeft, input.KeyK)
	b.write("archive")
	b.press(input.Enter)
	b.shows("todo: c")
	b.click(".toast:last-child button")
	b.shows("todo: a c")
	b.expectRefusals()
	s.agent.Patch(c.ID, `{"labels": ["mine"]}`)
	b.press(input.KeyZ)
	b.sees("#toasts", "has since changed the labels of #2")

	b.focus(a)
	b.press(input.KeyF)
	b.reload()
	b.linkIs("live")
	b.seesNo(cardOf(a))
	b.press(input.ControlLeft, input.KeyK)
	b.write("certif")
	b.sees("#option-0", "Renew the certificate")
	b.press(input.Enter)
	b.until(find("#panel .task")+".dataset.task", far.ID)
}

func TestTheBulkBarClearsADueDate(t *testing.T) {
	s := newSite(t)
	task := s.agent.Patch(s.card("a", "todo").ID, `{"due": "2020-01-01"}`)
	b := s.board()
	b.expectRefusals()
	b.focus(task)
	b.press(input.KeyX)
	b.eval(find("#bulk [name=due]") + `.value = "2030-01-01"`)
	b.click("#bulk [name=clear_due]")
	b.click("#bulk .primary")
	b.sees("#toasts", "both set and cleared")
	b.eval(find("#bulk [name=due]") + `.value = ""`)
	b.click("#bulk .primary")
	b.sees("#toasts", "Changed 1 card")
	if due := s.Admin.Get(task.ID).Due; due != nil {
		t.Errorf("it is still due on %s", *due)
	}
}
