package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// claimToCheck claims as a runner that runs checks.
func (s *site) claimToCheck(kind wire.RunKind, taskID string) *run {
	claim := wire.Claim{Kind: kind, TaskID: taskID, Supervised: true, Repos: []string{"app"}, RunsChecks: true}
	return &run{Claimed: webtest.OK[wire.Claimed](s.agent.Do("POST /plans/"+s.plan.ID+"/claim", claim)), agent: s.agent}
}

// sortBy ends a run with a commit that changes the 50th line of one file.
func (s *site) sortBy(r *run, digit, before, after string, report wire.Completion) {
	s.agent.SendChange(s.t, r.Run.ID, webtest.Files{"app/sort.py": steps(before)}, webtest.Files{"app/sort.py": steps(after)})
	report.Commit, report.Check = strings.Repeat(digit, 40), wire.CheckResult{Command: "make", Passed: true}
	r.report("complete", report)
}

func TestAFeatureIsReadSentBackAndApprovedOnOnePage(t *testing.T) {
	s, other := repoSite(t)
	s.Admin.Do("DELETE /tasks/"+other.ID, nil)
	s.Admin.Do("PATCH /plans/"+s.plan.ID, `{"stack": true}`)
	doc := "/plans/" + s.plan.ID + "/docs/launch"
	s.writeDoc("# Launch\n- [ ] T2 Reverse it (depends on T1)\n- [ ] T1 Sort <b>by</b> name\n  Not by id.\n- [ ] T3 Announce it")
	made := webtest.OK[wire.Applied](s.Admin.Do("POST "+doc+"/apply", wire.DocApply{})).Created
	above, below := made[0], made[1]
	s.Admin.Do("POST /tasks/"+made[2].ID+"/block", wire.Reason{Reason: "Which day?"})
	s.sortBy(s.claimToCheck(wire.RunWork, below.ID), "a", "rows", "names", wire.Completion{})
	s.sortBy(s.claimToCheck(wire.RunWork, above.ID), "b", "names", "reversed", wire.Completion{})
	s.SQL(`INSERT INTO threads VALUES ($1, $2, 1, 'aaaaaaaaaaaa', 1, $3, 'app/sort.py', 'new', 0, 50, 'Is it stable?', NULL, '[]', true, false, '', 'critic', 'agent', now())`,
		s.plan.ID, above.ID, strings.Repeat("b", 40))
	failed := wire.WholeReport{Checks: []wire.CheckResult{{Command: "make", Output: "order differs"}}}
	s.sortBy(s.claimToCheck(wire.RunWhole, ""), "f", "rows", "reversed", wire.Completion{Whole: failed})
	part := func(task wire.Task, rest string) string { return fmt.Sprint("#card-", task.Number, rest) }
	line := func(within string) string { return within + ` td[data-new="50"]` }

	b := s.board()
	// A file that loads moves what is below it, so a click waits for both.
	settled := func() {
		b.sees(line(part(below, "")), "names")
		b.pointIn(part(above, ""), 0)
		b.sees(line(part(above, "")), "reversed")
	}
	b.visit(s.base + doc)
	b.click("#review-feature")
	b.sees("#contents li:first-child", "Sort <b>by</b> name")
	b.sees(".whole", "order differs")
	b.sees("#left-out", "Blocked")
	b.sees(part(below, ""), "Not by id.")
	b.sees(line(part(below, "")), "names")
	b.press(input.KeyN)
	b.sees(line(part(above, "")), "reversed")
	b.sees(part(above, ` tr:has([data-new="50"]) + tr .note`), "Is it stable?") // and not in the same file of the card below
	b.sees("#row-2", "1 finding")
	b.click(part(below, "-back summary"))
	b.sees(part(below, "-form"), "Then #2, which stands on it")
	b.audit(axeSource(t), "a feature")

	b.click("#scope a:last-child")
	b.sees(line("#combined"), "reversed")
	b.click("#scope a:first-child")
	b.pointIn(part(below, ""), 0)
	settled()
	b.click(part(below, "-back summary"))
	b.fill(part(below, "-comment"), "By surname.")
	b.click(part(below, "-form button.primary"))
	b.sees(part(above, "-state"), "waits for new work on #3")
	b.sees(".whole", "Out of date")
	settled()

	b.click(part(above, "-back summary"))
	b.fill(part(above, "-comment"), "Half a thought")
	again := s.claimToCheck(wire.RunWork, below.ID)
	b.sees(part(below, "-state"), "is on attempt 2")
	s.sortBy(again, "c", "rows", "surnames", wire.Completion{})
	update := s.claimToCheck(wire.RunUpdate, "")
	b.sees(part(above, "-state"), "being brought up to date")
	s.sortBy(update, "d", "surnames", "reversed", wire.Completion{SameChange: true})
	b.sees(part(above, "-updated"), "Its own change is the same")
	b.holds(part(above, "-comment"), "Half a thought")
	b.fill(part(above, "-comment"), "")
	b.sees("#approve-all", "Approve #2") // and not the work that has come since, unseen
	b.sees(line(part(below, "")), "names")

	b.click(part(below, "-new .primary"))
	b.sees("#approve-all", "Approve these 2")
	b.sees(line(part(below, "")), "surnames")
	b.click("#approve-all button")
	b.clickAgain()
	b.sees("#tally", "2 approved")
	expect.Same(t, s.Admin.Get(below.ID).Landing.Commit[:1]+s.Admin.Get(above.ID).Landing.Commit[:1], "cd")
}
