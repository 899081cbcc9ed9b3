package workspace

import (
	"testing"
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
