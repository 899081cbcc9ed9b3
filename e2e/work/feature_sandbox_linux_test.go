package work_test

import (
	"testing"
)

func TestAWholeIsCheckedInTheSandbox(t *testing.T) {
	s := newTeam(t, "main")
	s.write("private", "the operator's")
	s.write("plan.md", "- [ ] one check:`test ! -e "+s.home+"/private && git status --short`\n- [ ] two\n")
	s.cli("doc", "write", "launch", "plan.md")
	s.cli("doc", "approve", "launch")
	s.runner("ada", "--drain", "--sandbox", "--exec", `touch "$PLANBOARD_TASK"`).finish()
	s.contains(s.cli("feature", "show", "launch"), "every check passes", "2 files")
}
