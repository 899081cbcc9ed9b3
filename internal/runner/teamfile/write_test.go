package teamfile_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/runner/teamfile"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestAnAgentIsAddedOnlyWhereTheFileStaysGood(t *testing.T) {
	for text, want := range map[string]string{
		"# none for now\n[defaults]\npush = true": "coder",
		"[[agent]]\nname = 'Coder'\n":             "coder-2",
		"agent = [{name = 'ada'}]\n":              "",
	} {
		_, name, err := teamfile.Add(text, teamfile.Starter{PlanID: "1", PlanName: "app"})
		expect.Equal(t, text, []any{name, err != nil}, []any{want, want == ""})
	}
}
