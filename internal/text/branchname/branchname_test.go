package branchname

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestABranchCarriesItsCardsTitleAndIsFoundUnderAnother(t *testing.T) {
	for title, want := range map[string]string{
		"Reject a port above 65535!": "planboard/7-reject-a-port-above-65535-456789ab",
		"../.lock @{~} --force":      "planboard/7-lock-force-456789ab",
		"Größe ändern":               "planboard/7-größe-ändern-456789ab",
		"🚀":                          "planboard/7-456789ab",
		strings.Repeat("word ", 30):  "planboard/7-" + strings.Repeat("word-", 9) + "456789ab",
		strings.Repeat("語", 100):     "planboard/7-" + strings.Repeat("語", 16) + "-456789ab",
	} {
		task := wire.Task{ID: "0123456789ab", Number: 7, Title: title}
		renamed, discarded := task, task
		renamed.Title, discarded.FreshFrom = "Another title", 3
		if got := New(task); got != want || !IsOf(renamed, got) || IsOf(discarded, got) || IsOf(task, New(discarded)) {
			t.Errorf("%q: got %s, want %s", title, got, want)
		}
	}
}
