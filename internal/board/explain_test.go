package board

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestASuggestedCommandHasTheAssigneeAsOneWord(t *testing.T) {
	task := BlankTask()
	task.State, task.Assignee = wire.StateReady, "it's $(here)"
	for _, team := range [][]Worker{nil, {{Name: task.Assignee}}} {
		if fix := (Situation{}).Explain(task, team, nil).Fix; !strings.Contains(fix, `--agent 'it'\''s $(here)' `) {
			t.Errorf("got %q", fix)
		}
	}
}

func TestAPersonWhomThePlannerKnowsIsNoOfflineAgent(t *testing.T) {
	task := BlankTask()
	task.State, task.Assignee = wire.StateReady, "ana"
	if why := (Situation{}).Explain(task, []Worker{{Name: "ana"}}, []string{"ana"}); why.Code != "assigned_to_person" {
		t.Errorf("got %v", why)
	}
}
