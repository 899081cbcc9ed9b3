//go:build unix

package work_test

import (
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestARunnerMergesAndChecksAWholeFeature(t *testing.T) {
	s := newTeam(t, "main")
	s.setPlan(`{"stack": true}`)
	s.write("plan.md", "- [ ] T1 one check:`test -e one` paths:one\n- [ ] T2 two check:`test -e ready && test ! -e three` (depends on T1)\n- [ ] T3 three\n")
	s.cli("doc", "write", "launch", "plan.md")
	s.contains(s.cli("doc", "approve", "launch"), "check: test -e one", "paths: one")
	whole := func(plan string) wire.Whole {
		return webtest.OK[wire.Feature](s.admin.Do("GET /plans/"+plan+"/docs/launch/feature", nil)).Wholes[0]
	}
	const work = `case $(cat) in "# Task #1"*) echo 1 > one;; "# Task #2"*) echo 2 > two;; *) eval "$(cat "$HOME/third")";; esac`
	night := func(third string) {
		s.write("third", third)
		s.runner("ada", "--drain", "--exec", work, "--setup", "touch ready").finish()
	}
	s.sh(`echo ready > ada/.git/info/exclude`)

	night("echo 3 > three")
	failed := whole(s.plan.ID)
	s.equal([]any{failed.Status, failed.Result.Checks[0].Passed, failed.Result.Checks[1].Passed}, []any{wire.WholeCheckFailed, true, false})
	s.contains(s.cli("feature", "diff", "launch"), "3 files, +3 -0", "three")
	s.equal(s.sh(`git -C remote.git cat-file -t "$1" || true`, failed.Result.Commit), "")

	s.cli("request-changes", "3", "Use another file")
	night("rm three; echo 3 > two")
	s.contains(s.cli("feature", "launch"), "#3 conflicts with #2 in two")

	s.cli("request-changes", "3", "And another")
	night("rm two; echo 3 > other")
	s.contains(s.cli("feature", "show", "launch"), "every check passes")
	reviewed := s.cli("feature", "diff", "launch", "--raw")

	copied := webtest.OK[wire.Imported](s.admin.Do("POST /imports?keep_commands=true", string(s.admin.Do("GET /plans/"+s.plan.ID+"/export", nil).Body)))
	s.equal([]any{whole(copied.Plan.ID).Status, whole(copied.Plan.ID).Result.Changes.Files}, []any{wire.WholePassed, 3})
	s.env = append(s.env, "PLANBOARD_PLAN="+s.plan.ID)

	start, passed := s.remote("rev-parse", "main"), whole(s.plan.ID).Result.RunID
	s.contains(s.cli("feature", "approve", "launch"), "3 cards approved")
	s.runner("grace", "--drain", "--land", "--setup", "touch ready").finish()
	s.equal(s.remote("diff", start, "main"), reviewed)
	s.equal([]any{whole(s.plan.ID).Status, whole(s.plan.ID).Result.RunID}, []any{wire.WholePassed, passed})
	s.expectCheckoutsUntouched()
}
