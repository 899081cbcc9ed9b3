package terminal_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planboard-dev/planboard/internal/text/terminal"
)

const dangers = "\x00\x07\x08\x1b\r\x7f\u009b\u202e\u2066\u200f"

var text = rapid.StringOf(rapid.RuneFrom([]rune("ab [;2Jm]\n\t日本🙂é" + dangers)))

func TestTextDropsCodesAndKeepsWords(t *testing.T) {
	for in, want := range map[string]string{
		"\x1b[31mred\x1b[0m":        "red",
		"\x1b]0;title\x07after":     "after",
		"10%\r20%\r\n\tdone":        "10%\n20%\n\tdone",
		"safe\u202egnp.exe":         "safegnp.exe",
		"\x9b2J 👩\u200d💻":           "\ufffd2J 👩\u200d💻",
		"\x1b\x1b[0m[2Jreassembled": "[2Jreassembled",
	} {
		if got := terminal.Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestATableFitsAnyWidthAndHoldsNoControls(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(rapid.SliceOfN(text, 3, 3), 1, 5).Draw(t, "rows")
		width := rapid.IntRange(1, 80).Draw(t, "width")
		for line := range strings.SplitSeq(terminal.Table(width, []string{"A", "B", "C"}, rows), "\n") {
			if terminal.Cells(line) > width || strings.ContainsAny(line, dangers) {
				t.Fatalf("%q does not belong in a table of %d cells", line, width)
			}
		}
	})
}

func TestATableLinesUpWideCharactersAndCutsTheWidestColumn(t *testing.T) {
	got := terminal.Table(20, []string{"#", "TITLE", "NONE", "WHO"}, [][]string{{"1", "日本語のタイトルです", "", "ann"}, {"2", "ok", "", "bot"}})
	want := "#  TITLE         WHO\n1  日本語のタ…   ann\n2  ok            bot\n"
	if got != want {
		t.Fatalf("got\n%swant\n%s", got, want)
	}
}

func TestEscapedJSONHasTheSameValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := text.Draw(t, "text")
		encoded, _ := json.Marshal(want)
		safe := terminal.JSON(encoded)
		var got string
		if err := json.Unmarshal(safe, &got); err != nil || got != want || strings.ContainsAny(string(safe), dangers) {
			t.Fatalf("%q became %q (%v)", want, safe, err)
		}
	})
}
