package board

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestWhichPathsOverlap(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"docs", "docs", true}, {"docs", "docs/a.md", true}, {"docs", "docs2", false}, {".", "a.go", true},
		{"docs/**", "docs/a/*.md", true}, {"src/a/**", "src/b/**", false}, {"src/*/a.go", "src/b", true},
		{"**/*.go", "**/*.md", false}, {"**/*.go", "docs", true}, {"**/*.go", "README.md", false}, {"**/*.go", "cmd/main.go", true},
		{"*.md", "docs/*.md", false}, {"a*.go", "*_test.go", true}, {"a*", "b*", false}, {"docs/**/*.md", "**/api/*", true},
		{"v1.2", "v1.2/*.go", true}, {"app/[id]", "app/[id]/page.tsx", true}, {".github", "**/*.yml", true},
	} {
		a, b := Footprint{Patterns: []string{c.a}}, Footprint{Patterns: []string{c.b}}
		expect.Equal(t, c.a+" and "+c.b, []bool{a.Overlaps(b), b.Overlaps(a)}, []bool{c.want, c.want})
	}
}
