package browser

import (
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func (s *site) describes(task wire.Task, text string) {
	s.t.Helper()
	eventually(s.t, "the description", text, func() string { return s.agent.Get(task.ID).Description })
}

func TestASecondSaveSettlesNoClashAndHistoryGivesTheTextBack(t *testing.T) {
	s := newSite(t)
	task := s.agent.Patch(s.card("a", "todo").ID, `{"description": "one\ntwo\nthree"}`)
	b := s.board()
	b.expectRefusals()
	b.locked(func() { b.agrees = true })
	b.open(task)
	b.click(".editor summary")
	b.fill("#task-description", "one\nmy two\nthree")
	s.agent.Patch(task.ID, `{"description": "one\ntheir two\nthree\nfour"}`)
	b.reload()
	b.click("#save")
	b.sees(".clash .removed", "their two")
	b.clickAgain()
	b.eval(`document.addEventListener("htmx:after:swap", () => (window.answered = true))`)
	b.click("#save")
	b.until("window.answered", "true")
	b.sees(".clash .added", "my two")
	s.describes(task, "one\ntheir two\nthree\nfour")
	axe := axeSource(t)
	b.audit(axe, "a clash")

	b.click(".clash [name=mine]")
	s.describes(task, "one\nmy two\nthree\nfour")
	b.seesNo("#save")
	b.click("#history summary")
	b.sees("#history .removed", "their two")
	b.audit(axe, "the history")
	b.click("#history .change button")
	s.describes(task, "one\ntheir two\nthree\nfour")
	b.sees("#task-form .prose", "their two")
}

func TestTextTypedDuringASaveDoesNotRemoveWhatTheSaveMergedIn(t *testing.T) {
	s := newSite(t)
	task := s.agent.Patch(s.card("a", "todo").ID, `{"description": "one\ntwo"}`)
	b := s.board()
	b.open(task)
	b.click(".editor summary")
	b.fill("#task-description", "one\ntwo\nmine")
	s.agent.Patch(task.ID, `{"description": "theirs\none\ntwo"}`)
	release := s.proxy.holdWrites()
	b.eval(`document.addEventListener("htmx:finally:request", () => (window.answered = true))`)
	b.press(input.ControlLeft, input.Enter)
	b.write("\nmore")
	release()
	b.until("window.answered", "true")
	b.save()
	s.describes(task, "theirs\none\ntwo\nmine\nmore")
}

func TestUndoTakesBackTheLastActionNamesItAndHasRedo(t *testing.T) {
	s := newSite(t)
	task := s.card("a", "todo")
	s.card("b", "todo")
	b := s.board()
	b.open(task)
	b.fill("#task-description", "words")
	b.save()
	b.fill("#new-deps", "#2")
	b.press(input.Enter)
	b.sees("#deps .relatives", "b")
	b.fill("#new-subtask", "part")
	b.press(input.Enter)
	b.sees("#subtasks .relatives", "part")
	b.fill("#new-comment", "a remark")
	b.press(input.ControlLeft, input.Enter)
	b.holds("#new-comment", "")
	b.sees(".comment", "a remark")
	b.until(`sessionStorage[Object.keys(sessionStorage).find((key) => key.endsWith("typing"))]`, "{}")

	b.eval(find("#panel") + ".focus()")
	step := func(key input.Key, said string) {
		t.Helper()
		b.press(key)
		b.sees(".toast:last-child", said)
	}
	step(input.KeyZ, "Your last action cannot be undone")
	step(input.KeyZ, "Undone: adding #3.")
	s.stores("todo: a b")
	step(input.KeyZ, "Undone: adding a dependency to #1.")
	b.seesNo("#deps .relatives li")
	s.describes(task, "words")
	step(input.KeyZ, "Undone: editing the description of #1.")
	s.describes(task, "")

	b.click(".toast:last-child button")
	s.describes(task, "words")
	step(input.KeyY, "Redone: adding a dependency to #1.")
	step(input.KeyY, "Redone: adding #3.")
	step(input.KeyY, "There is nothing to redo.")
	s.stores("todo: a b part")
	b.sees("#deps .relatives", "b")
	step(input.KeyZ, "Undone: adding #3.")
}

func TestAnAuthorEditsAndDeletesAComment(t *testing.T) {
	s := newSite(t)
	task := s.card("a", "todo")
	webtest.OK[wire.Comment](s.me().Do("POST /tasks/"+task.ID+"/comments", wire.NewComment{Body: "thw plan"}))
	b := s.board()
	b.locked(func() { b.agrees = true })
	b.open(task)
	b.click(".comment summary")
	b.fill(".comment textarea", "the plan")
	webtest.OK[wire.Comment](s.agent.Do("POST /tasks/"+task.ID+"/comments", wire.NewComment{Body: "theirs"}))
	b.counts(".comment", 2)
	b.counts(".comment summary", 1)
	b.click(".comment button[form]")
	b.sees(".comment header", "edited")
	b.seesNo(".comment textarea")
	b.sees(".comment .prose", "the plan")

	b.click(".comment summary")
	b.click(".comment .danger")
	b.counts(".comment", 1)
	b.sees(".comment", "theirs")
	b.seesNo("#task-unsent")
}
