package code

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/chroma/lexers"
	"pgregory.net/rapid"

	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// file numbers some lines that each start with a space, a plus or a minus.
func file(lines ...string) patch.Lines {
	hunk := wire.Hunk{OldStart: 1, NewStart: 1}
	for _, text := range lines {
		line := wire.DiffLine{Kind: map[byte]wire.LineKind{' ': wire.LineSame, '+': wire.LineAdded, '-': wire.LineRemoved}[text[0]], Text: text[1:]}
		if line.Kind != wire.LineAdded {
			hunk.OldLines++
			line.Old = hunk.OldLines
		}
		if line.Kind != wire.LineRemoved {
			hunk.NewLines++
			line.New = hunk.NewLines
		}
		hunk.Lines = append(hunk.Lines, line)
	}
	return patch.Lines{hunk}
}

func drawn(path string, lines ...string) (rows []string) {
	for _, part := range Lay(wire.DiffFile{Path: path}, file(lines...), nil) {
		for _, line := range part.Lines {
			rows = append(rows, line.HTML())
		}
	}
	return rows
}

func TestTheWordsThatChangedAreMarked(t *testing.T) {
	for name, c := range map[string]struct{ lines, want []string }{
		"a word":      {[]string{"-take the rows", "+take the names"}, []string{"take the <mark>rows</mark>", "take the <mark>names</mark>"}},
		"no spaces":   {[]string{"-今日は晴れです", "+今日は雨です"}, []string{"今日は<mark>晴れ</mark>です", "今日は<mark>雨</mark>です"}},
		"a new line":  {[]string{"-keep it short", "+other words", "+keep it so short"}, []string{"keep it short", "other words", "keep it <mark>so </mark>short"}},
		"no likeness": {[]string{"-one thing", "+another matter"}, []string{"one thing", "another matter"}},
		"an ending":   {[]string{"-end\r", "+end"}, []string{`end<mark><span class="invisible" data-code="000D"></span></mark>`, "end"}},
		"all endings": {[]string{" a\r", "+b\r"}, []string{"a", "b"}},
	} {
		expect.Equal(t, name, drawn("notes", c.lines...), c.want)
	}
}

func TestALineIsColouredByWhatItIsInside(t *testing.T) {
	rows := drawn("a.go", " /*", " 1", " 2", " 3", " 4", "-if it was old", "+if it was new", " 5", " 6", " 7", " 8", " */")
	expect.Equal(t, "the changed lines", rows[3:5], []string{`<span class="c">if it was </span><mark><span class="c">old</span></mark>`, `<span class="c">if it was </span><mark><span class="c">new</span></mark>`})
}

func TestColouringStopsWhenItsTimeIsUp(t *testing.T) {
	for left, want := range map[time.Duration]string{time.Hour: `<span class="k">if</span> a`, -time.Second: "if a"} {
		lines := linesOf(file("+if a")[0].Lines)
		painter{lexerFor("a.go"), time.Now().Add(left)}.paint(lines, []bool{true})
		expect.Same(t, lines[0].HTML(), want)
	}
}

func TestNoLexerReadsAWholeFileBeforeItsFirstToken(t *testing.T) {
	for _, lexer := range lexers.Registry.Lexers {
		for _, pattern := range lexer.Config().Filenames {
			name := strings.ReplaceAll(pattern, "*", "a")
			expect.Equal(t, name, strings.Contains(fmt.Sprintf("%T", lexerFor(name)), "delegating"), false)
		}
	}
	for _, name := range []string{"a.rst", "a.org", "a.cql", "a.raku"} {
		expect.Equal(t, name+" has a lexer", lexerFor(name) != nil, false)
	}
	rows := drawn("a.md", "+# Use", "+```", "+# not a heading", "+```", "+Run `it`")
	expect.Equal(t, "Markdown", []string{rows[0], rows[2], rows[4]}, []string{`<span class="f"># Use</span>`, "# not a heading", "Run <span class=\"s\">`it`</span>"})
	expect.Contains(t, drawn("a.php", "+<?php", "+return 1;")[1], `<span class="k">return</span>`)
}

func TestOnlyCharactersThatHideAreMarked(t *testing.T) {
	for text, marks := range map[string]int{"a\u202eb": 1, "a\u200b\u00a0\u3164\x1b": 4, "a\u200db": 1, "می\u200cخواهم": 0, "👩\u200d💻 ❤\ufe0f": 0, "\té 日本\u3000語": 0} {
		expect.Equal(t, text, strings.Count(HTML(text), "invisible"), marks)
	}
}

func TestUnchangedLinesShowOnRequest(t *testing.T) {
	lines := strings.Split(strings.Repeat(" same\n", 20)+"+new"+strings.Repeat("\n same", 20), "\n")
	layout := func(asked ...Range) (parts []string) {
		for _, part := range Lay(wire.DiffFile{}, file(lines...), asked) {
			parts = append(parts, fmt.Sprintf("%d hidden from %d, %d shown", part.Gap.Count, part.Gap.First, len(part.Lines)))
		}
		return parts
	}
	expect.Equal(t, "what is drawn", layout(), []string{"17 hidden from 1, 7 shown", "17 hidden from 25, 0 shown"})
	expect.Equal(t, "what is drawn", layout(Range{wire.SideNew, 1, 17}, Range{wire.SideOld, 30, 31}), []string{"0 hidden from 1, 24 shown", "6 hidden from 25, 2 shown", "9 hidden from 33, 0 shown"})
}

func TestEveryCharacterOfALineIsDrawnAsText(t *testing.T) {
	tags := regexp.MustCompile(`</?mark>|<span class="[a-z]">|</span>|<span class="invisible" data-code="([0-9A-F]+)">`)
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.StringOf(rapid.RuneFrom([]rune("ab1 \t\r<>&\"'`/*#\\{}é日\u202e")))
		lines := []string{line.Draw(t, "old") + ".", line.Draw(t, "new") + "."}
		path := rapid.SampledFrom([]string{"a.go", "a.html", "a.md", "a.py", "a.ts", "a.sh", "a.yaml", "a.rb", "a.php", "a.css"}).Draw(t, "path")
		for i, row := range drawn(path, "-"+lines[0], "+"+lines[1]) {
			text := tags.ReplaceAllStringFunc(row, func(tag string) string {
				if code := tags.FindStringSubmatch(tag)[1]; code != "" {
					return "&#x" + code + ";"
				}
				return ""
			})
			if strings.Contains(text, "<") || html.UnescapeString(text) != lines[i] {
				t.Fatalf("%q was drawn as %q", lines[i], row)
			}
		}
	})
}
