package patch_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestNamesInAnyScriptAreRead(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	names := []string{
		"with space.txt", " edges ", "日本語/ファイル.go", "שלום", "a\"quote", "line\nbreak", "tab\there", `back\slash\`, "a b/c b/d", "b/x", "é \"\\", "dev/null", "cr\r",
	}
	texts, empty, binary, moved := tree{}, tree{}, tree{}, tree{}
	for _, name := range names {
		text := numbered(fmt.Sprintf("%q", name), 5)
		texts[name], empty[name], binary[name], moved["to "+name] = text, "", "\x00"+name, text
	}
	for _, quoting := range []string{"true", "false"} {
		r.git("config", "core.quotePath", quoting)
		for _, pair := range [][2]tree{{nil, texts}, {texts, nil}, {nil, empty}, {empty, nil}, {empty, texts}, {nil, binary}, {texts, binary}, {texts, moved}} {
			from, to := r.store(pair[0], ""), r.store(pair[1], "")
			p := patch.Read(r.diff(from, to), nil)
			expect.Equal(t, "files", numstat(p), r.git("diff-tree", "-r", "-M", "--numstat", "-z", from, to))
			expect.Equal(t, "notes", p.Notes, nil)
		}
	}
}

func TestEveryKindOfChangeIsRead(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	const link, commit = "git update-index --add --cacheinfo ", "1111111111111111111111111111111111111111"
	from := r.store(tree{
		"crlf": "a\r\nb\r\n", "ends": "a\nb", "gone": "x\n", "latin": "caf\xe9\n", "old": numbered("kept", 10), "run": "x\n", "typed": "text\n",
		"headers": "-- a/x\n", "picture": "\x00a",
	}, link+"160000,"+commit+",sub")
	to := r.store(tree{
		"crlf": "a\r\nb\n", "ends": "a\nb\n", "empty": "", "latin": "th\xe9\n", "new": numbered("kept", 11), "run": "x\n",
		"headers": "++ b/x\n", "picture": "\x00b",
	}, `git update-index --chmod=+x run; blob=$(printf target | git hash-object -w --stdin)
		`+link+`120000,$blob,typed; `+link+`100644,$blob,"$(printf 'caf\351')"; `+link+"160000,"+replaced(commit, "1", "2")+",sub")
	p := patch.Read(r.diff(from, to), nil)

	expect.Equal(t, "files", listed(p), []string{
		`added caf\351 +1 -0`, "modified crlf +1 -1", "added empty +0 -0", "modified ends +1 -1", "deleted gone +0 -1", "modified headers +1 -1",
		"modified latin +1 -1", "renamed new +1 -0 from old", "modified picture +0 -0 binary", "modified run +0 -0", "modified sub +1 -1", "modified typed +1 -1",
	})
	expect.Equal(t, "notes", p.Notes, nil)
	for path, want := range map[string]string{"run": "100644 100755", "typed": "100644 120000", "sub": "160000 160000", "gone": "100644 ", "empty": " 100644"} {
		expect.Equal(t, "the modes of "+path, p.File(path).OldMode+" "+p.File(path).Mode, want)
	}
	expect.Equal(t, "line ends", changed(p.File("crlf")), []string{"-b\r", "+b"})
	expect.Equal(t, "lines like a header", changed(p.File("headers")), []string{"--- a/x", "+++ b/x"})
	expect.Equal(t, "another encoding", []any{changed(p.File("latin")), p.File("latin").NotUTF8}, []any{[]string{"-café", "+thé"}, true})
	expect.Equal(t, "a change of type", changed(p.File("typed")), []string{"-text", "+target"})
	expect.Equal(t, "no final newline", p.File("ends").Hunks(3)[0].Lines, []wire.DiffLine{
		{Kind: wire.LineSame, Old: 1, New: 1, Text: "a"}, {Kind: wire.LineRemoved, Old: 2, Text: "b", NoNewline: true}, {Kind: wire.LineAdded, New: 2, Text: "b"},
	})
}

const (
	tidyHunk  = "@@ -4,3 +4,3 @@\n one\n \n-two\n+2\n"
	tidyNames = "--- a/src/x.go\n+++ b/src/x.go\n"
	tidyHead  = "diff --git a/src/x.go b/src/x.go\nindex 1234567..89abcde 100644\n" + tidyNames
	nextFile  = "--- a/y\n+++ b/y\n@@ -1 +1 @@\n-p\n+q\n"
	tidy      = tidyHead + tidyHunk + nextFile
)

var sloppy = map[string]string{
	"tidy":                    tidy,
	"counts too low":          replaced(tidy, "-4,3 +4,3", "-4 +4"),
	"counts too high":         replaced(tidy, "-4,3 +4,3", "-4,30 +4,9"),
	"no git line":             tidyNames + tidyHunk + nextFile,
	"no names":                replaced(tidy, tidyNames, ""),
	"no prefixes":             replaced(tidy, "a/", "", "b/", ""),
	"other prefixes":          replaced(tidy, "a/", "i/", "b/", "w/"),
	"from diff -u":            "diff -u src/x.go.orig src/x.go\n--- src/x.go.orig\t2026-01-02 03:04:05 +0000\n+++ src/x.go\t2026-01-02 03:04:06 +0000\n" + tidyHunk + nextFile,
	"a bad index":             replaced(tidy, "1234567..89abcde 100644", "whatever"),
	"spaces trimmed":          replaced(tidy, "\n \n", "\n\n"),
	"a space lost":            replaced(tidy, " one", "one"),
	"blank lines between":     "\n" + tidyHead + tidyHunk + "\n\n" + nextFile + "\n",
	"no final newline":        strings.TrimSuffix(tidy, "\n"),
	"a byte order mark":       "\ufeff" + tidyNames + tidyHunk + nextFile,
	"in colour":               "\x1b[1m" + replaced(tidy, "\n", "\x1b[m\n", "+2", "\x1b[32m+2"),
	"headers with CRLF":       replaced(tidyHead, "\n", "\r\n") + tidyHunk + nextFile,
	"lines that end in CR":    replaced(tidy, "\n", "\r"),
	"CR, and a last LF":       replaced(tidy, "\n", "\r") + "\n",
	"padded headers":          replaced(tidyHead, "\n", "  \n") + replaced(tidyHunk, "@@\n", "@@ \n") + replaced(nextFile, "y\n", "y \n"),
	"a padded git line":       replaced(tidyHead, tidyNames, "", "x.go\n", "x.go \n") + tidyHunk + nextFile,
	"a last line of spaces":   tidy + "   ",
	"spaces between files":    tidyHead + tidyHunk + " \n\n\t\n" + nextFile + " \n",
	"a mail with a signature": "From 1234\nSubject: Two\n\n---\n x.go | 2 +-\n\n" + tidy + "-- \n2.43.0\n",
}

func TestSloppyPatchesAreRead(t *testing.T) {
	t.Parallel()
	for name, diff := range sloppy {
		p := patch.Read(diff, nil)
		expect.Equal(t, name, listed(p), []string{"modified src/x.go +1 -1", "modified y +1 -1"})
		expect.Equal(t, name, written(p.File("src/x.go").Hunks(3)), tidyHunk)
		expect.Equal(t, name, written(p.File("y").Hunks(3)), "@@ -1 +1 @@\n-p\n+q\n")
		expect.Equal(t, name+" has a note", p.Notes != nil, strings.Contains(name, "mail"))
	}
	expect.Equal(t, "no numbers", written(patch.Read(tidyHead+"@@\n-a\n+b\n", nil).Files[0].Hunks(3)), "@@ -1 +1 @@\n-a\n+b\n")
	expect.Equal(t, "a new file", listed(patch.Read("diff --git a/n b/n\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+a\n", nil)), []string{"added n +1 -0"})
	expect.Contains(t, patch.Read("I changed\n+something\n", nil).Notes[0], "2 lines outside any file")
}

func TestPaddingIsNoPartOfAHeader(t *testing.T) {
	t.Parallel()
	const clean = "diff --git a/x b/y\nold mode 100644\nnew mode 100755\nsimilarity index 100%\nrename from x\nrename to y\n"
	for _, end := range []string{"\n", "b/y\n", "755\n", "from x\n", "to y\n"} {
		p := patch.Read(replaced(clean, end, strings.TrimSuffix(end, "\n")+" \n"), nil)
		expect.Equal(t, "padded after "+end, append(listed(p), p.Files[0].Mode), []string{"renamed y +0 -0 from x", "100755"})
	}
}

func TestAGeneratedFileOpensWhenItMovesAmongTheOthers(t *testing.T) {
	t.Parallel()
	const moved = "diff --git a/gen/x b/src/x\nrename from gen/x\nrename to src/x\n--- a/gen/x\n+++ b/src/x\n" + tidyHunk
	marks := tree{wire.ContentsGenerated + "gen/x": "true"}
	expect.Same(t, patch.Read(moved, contents(t, marks)).Files[0].Collapsed, false)
	marks[wire.ContentsGenerated+"src/x"] = "true"
	expect.Same(t, patch.Read(moved, contents(t, marks)).Files[0].Collapsed, true)
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	t.Parallel()
	added := func(path, text string) string {
		return "--- /dev/null\n+++ b/" + path + "\n@@ -0,0 +1 @@\n+" + replaced(strings.TrimSuffix(text, "\n"), "\n", "\n+") + "\n"
	}
	p := patch.Read(tidyHead+fmt.Sprintf(wire.DiffLeftOutNote+"\n", 70000, 3)+added("long", numbered("", patch.MaxFileLines+1))+
		added("wide", strings.Repeat("x", patch.MaxFileBytes))+added("small", "a")+"--- a/cut\n+++ b/cut\n@@ -1,9 +1,9 @@\n-a\n+b\n"+wire.DiffCutNote+"\n", nil)
	expect.Equal(t, "files", listed(p), []string{"modified src/x.go +70000 -3", "added long +50001 -0", "added wide +1 -0", "added small +1 -0", "modified cut +1 -1"})
	for i, f := range p.Files {
		expect.Equal(t, f.Path, []bool{f.Collapsed, strings.Contains(f.Omitted, "Download"), len(f.Hunks(3)) == 0}, slices.Repeat([]bool{i < 3}, 3))
	}
	expect.Equal(t, "the cut", []any{p.Notes, p.Partial}, []any{[]string{"The diff is cut here. The branch has all of it."}, true})

	var many strings.Builder
	for i := range patch.MaxFiles + 2 {
		many.WriteString(added(fmt.Sprint(i), "a"))
	}
	p = patch.Read(many.String(), nil)
	expect.Equal(t, "many files", []any{len(p.Files), p.Partial, len(p.Notes)}, []any{patch.MaxFiles, true, 1})
}

func TestFewWouldReadTheseAndAWorkerCannotAddToThem(t *testing.T) {
	t.Parallel()
	const header = "// Code generated by stringer. DO NOT EDIT.\n"
	r := newRepo(t)
	far := func(word string) (before, after string) { return numbered(word, 40), numbered(word, 41) }
	before, after := tree{}, tree{"web/package-lock.json": "{}\n", "made.go": header, "api.pb.go": "x\n", "huge.txt": numbered("x", 2001), "big.txt": numbered("y", 1500)}
	for _, path := range []string{"far.go", "disguised.go", "marked.txt", "spared.min.js", "main.go", "freed.go"} {
		before[path], after[path] = far(path)
	}
	before["far.go"], after["far.go"] = header+before["far.go"], header+after["far.go"]
	after["disguised.go"], before["freed.go"] = header+after["disguised.go"], header+before["freed.go"]
	after["main.pb.go"] = after["main.go"]
	delete(after, "main.go")
	diff := r.diff(r.store(before, ""), r.store(after, ""))
	entries := tree{wire.ContentsGenerated + "marked.txt": "true", wire.ContentsGenerated + "spared.min.js": "false"}
	for path := range before {
		entries[wire.ContentsOld+path], entries[wire.ContentsNew+path] = before[path], after[path]
	}
	reasons := func(p *patch.Patch) map[string]string {
		why := map[string]string{}
		for _, f := range p.Files {
			if f.Collapsed {
				why[f.Path] = f.WhyCollapsed
			}
		}
		return why
	}
	always := map[string]string{"web/package-lock.json": "a lock file", "made.go": "a generated file", "api.pb.go": "a generated file", "huge.txt": "a very large change"}
	alone, whole := map[string]string{"spared.min.js": "a generated file"}, map[string]string{"far.go": "a generated file", "marked.txt": "marked as generated in .gitattributes"}
	maps.Copy(alone, always)
	maps.Copy(whole, always)
	expect.Equal(t, "from the diff alone", reasons(patch.Read(diff, nil)), alone)
	expect.Equal(t, "with the contents", reasons(patch.Read(diff, contents(t, entries))), whole)
}

func TestAHashChangesWithTheChangeAndNotWithTheBase(t *testing.T) {
	t.Parallel()
	r, text := newRepo(t), numbered("line", 30)
	hash := func(before, after string) string {
		p, _ := r.change(tree{"a": before}, tree{"a": after})
		return p.Files[0].Hash
	}
	edited := replaced(text, "line 20\n", "twenty\n")
	expect.Same(t, hash("top\n"+text, "top\n"+edited), hash(text, edited))
	distinct := map[string]bool{}
	for _, after := range []string{edited, edited + "more\n", replaced(text, "line 21\n", "twenty\n"), "\x00a", "\x00b"} {
		distinct[hash(text, after)] = true
	}
	expect.Same(t, len(distinct), 5)
}

func TestContentsPastTheLimitsAreRefused(t *testing.T) {
	t.Parallel()
	for code, archive := range map[string][]byte{
		"invalid_file": apptest.Zip(tree{"elsewhere/a": ""}),
		"too_long":     apptest.Zip(tree{"new/a": strings.Repeat("x", wire.MaxContentBytes+1)}),
	} {
		expect.Same(t, apptest.Try(patch.ReadContents(archive)).Refused(t, code).Field, "content")
	}
	apptest.Try(patch.ReadContents([]byte("text"))).Refused(t, "invalid_file")
}

func FuzzRead(f *testing.F) {
	for _, diff := range sloppy {
		f.Add(diff, tidy, "1\n2\n3\none\n\n2\n")
	}
	f.Add("diff --git \"a/\\351\" b/c\nrename from \"\\351\"\nrename to c\n", "diff --git a/c b/c\nnew file mode 100644\nGIT binary patch\nliteral 0\n", "")
	f.Fuzz(func(t *testing.T, first, second, text string) {
		files := contents(t, tree{"old/src/x.go": first, "new/src/x.go": text})
		earlier, later := patch.Read(first, files), patch.Read(second, contents(t, tree{"old/src/x.go": text, "new/src/x.go": second}))
		follower := patch.NewFollower(earlier, later)
		for _, file := range slices.Concat(earlier.Files, patch.Since(earlier, later, true).Files) {
			for _, context := range []int{1, 3, 50} {
				shown, added := file.Hunks(context), 0
				for _, h := range shown {
					for _, line := range h.Lines {
						if line.Kind == wire.LineAdded {
							added++
						}
						expect.Same(t, utf8.ValidString(line.Text) && !strings.Contains(line.Text, "\x00"), true)
					}
				}
				if _, err := json.Marshal(shown); err != nil || file.Omitted == "" && added != file.Added && !strings.Contains(first+second, "left out") {
					t.Fatalf("%s lists %d added lines, and shows %d with %d of context: %v", file.Path, file.Added, added, context, err)
				}
			}
			expect.Same(t, file.Path != "" && utf8.ValidString(file.Path), true)
			for _, side := range wire.Sides {
				place := patch.Place{Path: file.Path, Side: side, First: 4, Last: 6}
				file.Lines().Around(place)
				follower.Follow(place)
			}
		}
	})
}
