package patch_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// tree has the text of each file, by path.
type tree map[string]string

type repo struct {
	*testing.T
	dir string
}

func newRepo(t *testing.T) repo {
	r := repo{t, t.TempDir()}
	r.git("init", "-q")
	return r
}

func (r repo) run(name string, args ...string) string {
	r.Helper()
	cmd := exec.Command(name, args...)
	var complaint strings.Builder
	cmd.Dir, cmd.Stderr = r.dir, &complaint
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.Output()
	if err != nil {
		r.Fatalf("%s %q: %v: %s", name, args, err, &complaint)
	}
	return string(out)
}

func (r repo) git(args ...string) string { return r.run("git", args...) }

// store returns the id of a tree that has those files alone, after a script has run on them.
func (r repo) store(files tree, script string) string {
	r.run("sh", "-c", "rm -rf ./* .git/index")
	for path, text := range files {
		path = filepath.Join(r.dir, path)
		expect.Same(r, os.MkdirAll(filepath.Dir(path), 0o755), nil)
		expect.Same(r, os.WriteFile(path, []byte(text), 0o644), nil)
	}
	return strings.TrimSpace(r.run("sh", "-ec", "git add -A\n"+script+"\ngit write-tree"))
}

func (r repo) diff(from, to string) string { return r.git("diff-tree", "-p", "-M", from, to) }

// change returns the patch between two trees, as git writes it, alone and with the files' contents.
func (r repo) change(before, after tree) (alone, whole *patch.Patch) {
	diff, entries := r.diff(r.store(before, ""), r.store(after, "")), map[string]string{}
	for folder, files := range map[string]tree{wire.ContentsOld: before, wire.ContentsNew: after} {
		for path, text := range files {
			entries[folder+path] = text
		}
	}
	return patch.Read(diff, nil), patch.Read(diff, contents(r.T, entries))
}

func contents(t *testing.T, entries map[string]string) patch.Contents {
	return apptest.Try(patch.ReadContents(apptest.Zip(entries))).OK(t)
}

// numbered returns so many lines that differ, such as "line 1".
func numbered(word string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%s %d\n", word, i+1)
	}
	return text.String()
}

func replaced(text string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(text)
}

// listed gives each file as a line.
func listed(p *patch.Patch) (lines []string) {
	for _, f := range p.Files {
		line := fmt.Sprintf("%s %s +%d -%d", f.Status, f.Path, f.Added, f.Removed)
		if f.OldPath != "" {
			line += " from " + f.OldPath
		}
		if f.Binary {
			line += " binary"
		}
		lines = append(lines, line)
	}
	return lines
}

// written gives hunks as git would write them, without their headings.
func written(hunks []wire.Hunk) string {
	var text strings.Builder
	span := func(start, lines int) string { return strings.TrimSuffix(fmt.Sprintf("%d,%d", start, lines), ",1") }
	for _, h := range hunks {
		fmt.Fprintf(&text, "@@ -%s +%s @@\n", span(h.OldStart, h.OldLines), span(h.NewStart, h.NewLines))
		for _, line := range h.Lines {
			text.WriteString(map[wire.LineKind]string{wire.LineSame: " ", wire.LineAdded: "+", wire.LineRemoved: "-"}[line.Kind] + line.Text + "\n")
			if line.NoNewline {
				text.WriteString("\\ No newline at end of file\n")
			}
		}
	}
	return text.String()
}

// changed gives a file's changed lines alone.
func changed(f *patch.File) (lines []string) {
	for line := range strings.Lines(written(f.Hunks(patch.UsualContext))) {
		if line[0] == '+' || line[0] == '-' {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
	}
	return lines
}
