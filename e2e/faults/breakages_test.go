package faults_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A breakage is a bug that is put into the source on purpose, for one build, to show that the harness sees it.
type breakage struct {
	edits  []edit
	caught []check
}

type edit struct{ file, old, new string }

var breakages = map[string]breakage{
	// The log's primary key would still keep two writers apart, so that guard goes too.
	"no plan lock": {
		edits: []edit{
			{"internal/journal/lock.go", "WHERE id = $1 ` + clause + `", "WHERE id = $1"},
			{"internal/journal/flush.go", ") AS part", ") AS part ON CONFLICT DO NOTHING"},
		},
		caught: []check{keptOnce, folds, linearizable},
	},
	"no resume": {
		edits:  []edit{{"internal/feed/follow.go", "return f.follow(plan, seq)", "return f.follow(plan, max(seq, plan.Seq))"}},
		caught: []check{folds},
	},
}

// overlay returns a flag that has the Go tool build with the edits, which leaves the source as it is.
func (b breakage) overlay(t *testing.T) (flag string) {
	t.Helper()
	dir := t.TempDir()
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	save := func(name string, content []byte) string {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	for _, e := range b.edits {
		path := must(filepath.Abs(filepath.Join("..", "..", e.file)))(t)
		source := string(must(os.ReadFile(cmp.Or(overlay.Replace[path], path)))(t))
		if n := strings.Count(source, e.old); n != 1 {
			t.Fatalf("%s has %q %d times; make the edit fit the source again", e.file, e.old, n)
		}
		overlay.Replace[path] = save(filepath.Base(path), []byte(strings.Replace(source, e.old, e.new, 1)))
	}
	return "-overlay=" + save("overlay.json", must(json.Marshal(overlay))(t))
}

func TestTheBreakagesStillFitTheSource(t *testing.T) {
	for _, b := range breakages {
		b.overlay(t)
	}
}
