package browser

import (
	"fmt"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestThePanelHasItsOwnURLAndBackClosesIt(t *testing.T) {
	s := newSite(t)
	first, second := s.card("a", "todo"), s.card("b", "todo")
	b := s.board()
	b.eval("window.loadedOnce = true")

	b.open(first)
	b.until("location.pathname", "/tasks/"+first.ID)
	b.open(second)
	b.eval("history.back()")
	b.seesNo("#panel")
	b.until("location.pathname", "/plans/"+s.plan.ID)
	b.eval("history.forward()")
	b.holds("#task-title", "b")
	b.until("window.loadedOnce", "true")

	b.visit(s.base + "/tasks/" + first.ID)
	b.holds("#task-title", "a")
	b.linkIs("live")
	b.press(input.Escape)
	b.until("location.pathname", "/plans/"+s.plan.ID)
	b.until("document.activeElement.parentElement.dataset.taskId", first.ID)
}

func TestTypingSurvivesSomeoneElsesUpdate(t *testing.T) {
	s := newSite(t)
	task := s.card("a", "todo")
	b := s.board()
	b.open(task)
	b.fill("#new-comment", "a draft")
	b.fill("#task-description", "half a ")

	s.agent.Patch(task.ID, `{"title": "theirs", "status": "doing", "assignee": "builder"}`)
	webtest.OK[wire.Comment](s.agent.Do("POST /tasks/"+task.ID+"/comments", wire.NewComment{Body: "on **it**"}))
	b.sees(".comment strong", "it")
	b.holds("#task-title", "theirs")
	b.holds("#task-status", s.plan.Columns[1].ID)
	b.write("thought")
	b.holds("#task-description", "half a thought")

	b.save()
	b.sees("#task-form .prose", "half a thought")
	b.holds("#new-comment", "a draft")

	b.click(".editor summary")
	b.write("more ")
	webtest.OK[wire.Task](s.agent.Do("DELETE /tasks/"+task.ID, nil))
	b.until(`document.activeElement.matches("#task-unsent textarea") && document.activeElement.value.includes("more")`, "true")
	b.eval("document.activeElement.select()")
	b.write("typed on")
	b.reload()
	b.until(`[...document.querySelectorAll("#task-unsent textarea")].map((text) => text.value)`, "a draft,typed on")
	b.click("#restore-form button")
	b.holds("#task-description", "typed on")
	b.holds("#new-comment", "a draft")
	b.seesNo("#task-unsent")
	b.save()
	b.sees("#task-form .prose", "typed on")
}

func TestSaveDoesNotEraseAnAgentsEditToAnotherField(t *testing.T) {
	s := newSite(t)
	task := s.card("\ntwo\r\nlines", "todo")
	s.agent.Patch(task.ID, `{"labels": ["a, b"], "metadata": {"big": 12345678901234567890}, "due": "2027-01-31", "effort": 0.1}`)
	b := s.board()
	b.open(task)
	b.expectRefusals()
	s.proxy.cutSockets() // so that the form is certainly out of date
	b.linkIs("stale")
	before := s.agent.Patch(task.ID, `{"description": "from the agent"}`)

	b.fill("#task-assignee", "Admin")
	b.save()
	want, got := before, s.agent.Get(task.ID)
	want.Assignee, want.Version, want.UpdatedAt = "Admin", before.Version+1, got.UpdatedAt
	if *got.Due != *want.Due {
		t.Errorf("due became %s", *got.Due)
	}
	if want.Due = got.Due; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	b.sees("#task-form .prose", "from the agent")
}

func TestAClashShowsBothValues(t *testing.T) {
	s := newSite(t)
	task := s.card("a", "todo")
	b := s.board()
	b.expectRefusals()
	b.open(task)
	b.fill("#task-assignee", "me")
	b.fill("#task-title", "mine")
	s.agent.Patch(task.ID, `{"title": "theirs", "assignee": "them"}`)
	b.shows("todo: theirs")

	b.press(input.Enter)
	b.sees("#field-task-title .clash", "theirs")
	b.holds("#task-title", "mine")
	s.stores("todo: theirs")

	b.press(input.Enter) // which chooses nothing
	b.click("#field-task-assignee [name=theirs]")
	b.holds("#task-assignee", "them")
	s.stores("todo: theirs")
	b.click("#field-task-title [name=mine]")
	s.stores("todo: mine")
	if got := s.agent.Get(task.ID).Assignee; got != "them" {
		t.Errorf("the assignee is %q", got)
	}
}

func TestUnsavedEditsAreNotDiscardedUnasked(t *testing.T) {
	s := newSite(t)
	task := s.card("a", "todo")
	b := s.board()
	b.open(task)
	b.fill("#task-title", "unsaved")
	asked := func() (n string) {
		b.locked(func() { n = fmt.Sprint(b.questions) })
		return n
	}

	b.press(input.Escape)
	eventually(t, "questions", "1", asked)
	b.eval("history.back()")
	eventually(t, "questions", "2", asked)
	b.until("location.pathname", "/tasks/"+task.ID)
	b.holds("#task-title", "unsaved")

	b.locked(func() { b.agrees = true })
	b.press(input.Escape)
	b.seesNo("#panel")
	s.stores("todo: a")
}

func TestAnErrorAppearsBesideItsFieldAndTheTextStays(t *testing.T) {
	s := newSite(t)
	b := s.board()
	b.expectRefusals()
	b.open(s.card("a", "todo"))
	b.click("#task-extras summary")
	b.fill("#task-metadata", "{oops")
	b.click("#save")
	b.sees("#field-task-metadata .error", "must be a JSON object")
	b.holds("#task-metadata", "{oops")
	b.fill("#task-metadata", `{"a":1}`)
	b.save()
	b.holds("#task-metadata", "{\n  \"a\": 1\n}")

	b.fill("#new-deps", "#99")
	b.press(input.Enter)
	b.sees("#deps .error", "no task")
	b.holds("#new-deps", "#99")

	s.proxy.cutRequests()
	b.fill("#new-comment", "keep me")
	b.click("#comment-form button")
	b.sees("#toasts", "did not answer")
	b.holds("#new-comment", "keep me")
}

func TestThePanelLinksCardsCommentsAndArchives(t *testing.T) {
	s := newSite(t)
	task, dep := s.card("ship", "todo"), s.card("design", "todo")
	b := s.board()
	b.open(task)

	b.fill("#new-deps", "#2")
	b.press(input.Enter)
	b.sees(cardOf(task), "Waiting for #2")
	b.sees("#deps .relatives", "design")
	b.holds("#new-deps", "")

	b.click("#new-subtask")
	for _, title := range []string{"one", "two"} {
		b.write(title)
		b.press(input.Enter)
	}
	b.sees(cardOf(task), "0/2")
	s.stores("todo: ship design one two")

	b.fill("#new-comment", "Looks *good*")
	b.press(input.ControlLeft, input.Enter)
	b.sees(".comment em", "good")
	b.click("#history summary")
	b.sees("#history", "added a dependency on #2")

	b.click("#deps a")
	b.sees("#dependents", "ship")
	s.card("announce", "todo", dep.ID)
	b.sees("#dependents", "announce")
	b.click("#archive-form button")
	b.sees(cardOf(task), "Waiting for #2 (archived)")
	b.click("#restore-form button")
	b.shows("todo: ship design one two announce")
}

func TestTimesAreInTheReadersZoneAndDueDatesNeverShift(t *testing.T) {
	s := newSite(t)
	task := s.card("a", "todo")
	s.agent.Patch(task.ID, `{"due": "2020-01-01"}`)
	b := s.board()
	b.must(proto.EmulationSetTimezoneOverride{TimezoneID: "Pacific/Honolulu"}.Call(b.page))
	b.must(proto.EmulationSetLocaleOverride{Locale: "en-GB"}.Call(b.page))
	b.visit(s.base + "/tasks/" + task.ID)
	b.sees(cardOf(task)+` [data-due="past"]`, "Jan 1, 2020")
	b.holds("#task-due", "2020-01-01")
	b.click("#history summary")
	b.sees("#history li:last-child time", fmt.Sprintf("%d:%02d", (task.CreatedAt.UTC().Hour()+14)%24, task.CreatedAt.Minute()))
}
