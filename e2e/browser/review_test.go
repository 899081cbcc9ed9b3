package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// steps is a file of 100 lines, in which the 50th is given.
func steps(fiftieth string) string {
	var text strings.Builder
	for i := 1; i <= 100; i++ {
		fmt.Fprintf(&text, "step(%d)\n", i)
	}
	return strings.Replace(text.String(), "step(50)", fiftieth, 1)
}

var (
	baseFiles  = webtest.Files{"app/sort.py": steps("return sorted(rows)"), "go.sum": "a v1\n", "notes.txt": "one\n"}
	firstRound = webtest.Files{"app/sort.py": steps("return sorted(names)"), "go.sum": "a v2\n", "notes.txt": "one\ntwo\n"}
)

// change is an attempt at a card that leaves these files.
func (s *site) change(task wire.Task, commit string, files webtest.Files) {
	s.t.Helper()
	s.Admin.Do("POST /tasks/"+task.ID+"/move", wire.Move{Status: "todo"})
	r := s.claimInRepo(wire.RunWork)
	s.agent.SendChange(s.t, r.Run.ID, baseFiles, files)
	r.report("complete", wire.Handoff{Branch: "card", Commit: commit, Summary: "Sorts by name", Check: wire.CheckResult{Command: "make", Passed: true}})
}

func (s *site) threadsOf(task wire.Task) []wire.Thread {
	return webtest.OK[wire.List[wire.Thread]](s.Admin.Do("GET /tasks/"+task.ID+"/threads", nil)).Items
}

const (
	sortFile  = `.file[data-path="app/sort.py"]`
	notesFile = `.file[data-path="notes.txt"]`
)

func newLine(n int) string { return fmt.Sprintf(`%s td[data-new="%d"]`, sortFile, n) }

func numberOf(n int) string { return fmt.Sprintf(`%s .n:has(+ [data-new="%d"])`, sortFile, n) }

// noteUnder finds the notes under a line.
func noteUnder(n int) string {
	return fmt.Sprintf(`%s tr:has([data-new="%d"]) + tr .note`, sortFile, n)
}

func TestAReviewIsWrittenSentAnsweredAndResolved(t *testing.T) {
	s, task := repoSite(t)
	s.change(task, commits[0], firstRound)
	next := s.card("next", "todo")
	s.change(next, commits[2], firstRound)
	b := s.board()
	b.expectRefusals()
	b.click(cardOf(task) + ` [href$="/review"]`)
	b.sees("#about", "Sorts by name")
	b.sees(newLine(50)+" mark", "names")
	b.sees(newLine(50)+" .k", "return")
	b.sees(`.file[data-path="go.sum"]`, "Collapsed: a lock file")

	for _, key := range []input.Key{input.KeyN, input.KeyN, input.KeyV} {
		b.press(key)
	}
	b.until(find(`#tree [data-viewed]`)+".title", "go.sum")
	b.until(`document.activeElement.closest(".file").dataset.path`, "notes.txt")
	b.press(input.KeyJ)
	b.press(input.ShiftLeft, input.KeyJ)
	b.press(input.KeyC)
	b.sees(notesFile+" .pending", "lines 1 to 2")
	b.press(input.Escape)
	b.seesNo(".pending")

	b.click(sortFile + " [data-towards=up]")
	b.sees(newLine(27), "step(27)")
	b.seesNo(newLine(26))
	b.must(b.page.Mouse.MoveTo(b.pointIn(numberOf(30), 0.5)))
	b.must(b.page.Mouse.Down(proto.InputMouseButtonLeft, 1))
	b.must(b.page.Mouse.MoveLinear(b.pointIn(numberOf(32), 0.5), 3))
	b.must(b.page.Mouse.Up(proto.InputMouseButtonLeft, 1))
	b.sees(noteUnder(32), "lines 30 to 32")
	b.write("Why <b>three</b>?")
	b.press(input.ControlLeft, input.Enter)

	b.click(newLine(49))
	b.press(input.KeyJ)
	b.press(input.KeyJ)
	b.press(input.KeyS)
	b.holds(noteUnder(50)+" textarea.code", "return sorted(names)")
	b.fill(noteUnder(50)+" textarea.code", "return names")

	// Both outlast the tab's own storage and a change of layout, the half-typed one too.
	b.click(`#layout [value=split]`)
	b.eval("sessionStorage.clear()")
	b.reload()
	b.sees(".split "+strings.TrimPrefix(noteUnder(32), sortFile), "Why <b>three</b>?")
	b.holds(noteUnder(50)+" textarea.code", "return names")
	b.audit(axeSource(t), "a review that is being written")

	b.click("#approve")
	eventually(t, "the questions asked", "1", func() (n string) { b.locked(func() { n = fmt.Sprint(b.questions) }); return n })
	b.press(input.KeyR)
	b.write("Nearly")
	s.proxy.cutRequests()
	b.click("#send")
	b.sees("#toasts", "What you wrote is kept")
	s.proxy.mend()
	b.click("#send")
	b.sees("#given", "You asked for changes to #1 sort, with 2 comments on lines. This is the last card")
	b.sees("h1", "next")
	b.until("document.readyState", "complete") // its heading is there before its scripts have run
	b.clickAgain()
	threads := s.threadsOf(task)
	expect.Same(t, len(threads), 2)
	expect.Same(t, fmt.Sprint(threads[0].StartLine, threads[0].Line, threads[1].Line, *threads[1].Suggestion), "30 32 50return names")
	b.eval(`(performance.now = () => 0, ` + find("#approve") + `.click(), delete performance.now)`) // as soon as the page has opened
	b.sees("#toasts", "This is the next card, and it has not been approved")
	b.until(`performance.now() - performance.getEntriesByType("navigation")[0].domContentLoadedEventStart > 1000`, "true")
	b.click("#approve")
	b.sees("#given", "You approved #2 next. No other card waits")

	s.change(task, commits[1], webtest.Files{"app/sort.py": "import os\n" + steps("return names"), "go.sum": "a v2\n", "notes.txt": "one\ntwo\n"})
	s.agent.Do("POST /threads/"+threads[1].ID+"/replies", wire.NewReply{Body: "Taken."})
	b.visit(s.base + "/tasks/" + task.ID + "/review")
	b.seesNo(".pending")
	b.sees(noteUnder(33), "Not answered")
	b.sees(sortFile+" [data-outdated]", "return sorted(names)")
	b.sees(sortFile+" [data-outdated]", "Taken.")
	b.fill(noteUnder(33)+" textarea", "Never ")
	s.agent.Do("POST /threads/"+threads[0].ID+"/replies", wire.NewReply{Body: "One for each key."})
	b.sees(noteUnder(33), "One for each key.")
	b.write("mind")
	b.press(input.ControlLeft, input.Enter)
	b.sees(noteUnder(33)+" .remark:nth-last-child(2)", "Never mind")
	b.holds(noteUnder(33)+" textarea", "")
	b.click(noteUnder(33) + " .resolve button")
	b.sees(noteUnder(33), "Resolved by Admin")
	b.sees("#tree .note-count", "1")
	b.click("#scope a:last-child")
	b.counts(".file", 1)
	b.sees(newLine(1), "import os")
}

func TestUnsentCommentsAndViewedMarksFollowTheWork(t *testing.T) {
	s, task := repoSite(t)
	s.change(task, commits[0], firstRound)
	b := s.phone()
	b.expectRefusals()
	b.visit(s.base + "/tasks/" + task.ID + "/review")
	b.tap(numberOf(47))
	b.sees(noteUnder(47), "line 47")
	b.tap(numberOf(48))
	b.sees(noteUnder(48), "lines 47 to 48")
	b.write("Stays")
	b.tap(numberOf(50))
	b.sees(noteUnder(50), "line 50")
	b.write("Goes")
	for i, file := range []string{sortFile, notesFile} {
		b.click(file + " header input")
		b.seesNo(file + " .lines")
		eventually(t, "the marks stored", fmt.Sprint(i+1), func() string {
			return fmt.Sprint(strings.Count(string(s.me().Do("GET /tasks/"+task.ID+"/diff", nil).Body), `"viewed":true`))
		})
	}

	s.change(task, commits[1], webtest.Files{"app/sort.py": "import os\n" + steps("return names"), "go.sum": "a v2\n", "notes.txt": "one\ntwo\n"})
	b.sees("#work-changed", commits[1][:12])
	b.seesNo("#approve")
	b.click("#overtaken a")
	b.sees(noteUnder(49), "lines 48 to 49")
	b.sees(sortFile+" [data-outdated]", "These lines have changed")
	b.sees("#viewed", "1 of 3 viewed")
	b.seesNo(notesFile + " .lines")

	b.click("#request-changes summary")
	b.click("#send")
	b.sees("#given", "with 1 comment on a line")
	sent := s.threadsOf(task)[0]
	expect.Same(t, fmt.Sprint(sent.Body, sent.StartLine, sent.Line), "Stays48 49")
	b.visit(s.base + "/tasks/" + task.ID)
	b.sees("#open-threads", "sort.py lines 48 to 49")
	b.sees("#task-body", "return sorted(names)")
}
