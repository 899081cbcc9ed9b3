package workspace

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestAPatternAllowsItsFilesAndAllInItsFolders(t *testing.T) {
	for _, c := range []struct {
		pattern, file string
		want          bool
	}{
		{"docs", "docs/a/b.md", true}, {"docs", "docs2/a.md", false}, {"docs", "src/docs", false},
		{"go.mod", "go.mod", true}, {"*.md", "README.md", true}, {"*.md", "docs/a.md", false},
		{"**/*.md", "README.md", true}, {"docs/**/*.md", "docs/a/b/c.md", true}, {"docs/**/*.md", "docs/a/b.go", false},
		{"app/[id]", "app/[id]/page.tsx", true}, {".", "anything", true}, {"a/b/c", "a/b", false},
	} {
		if got := len(Outside([]string{c.pattern}, []string{c.file})) == 0; got != c.want {
			t.Errorf("%s allows %s: got %v", c.pattern, c.file, got)
		}
	}
}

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
		if got := newBranch(task); got != want || !isBranchOf(renamed, got) || isBranchOf(discarded, got) || isBranchOf(task, newBranch(discarded)) {
			t.Errorf("%q: got %s, want %s", title, got, want)
		}
	}
}
