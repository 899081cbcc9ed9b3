package markdown_test

import (
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/text/markdown"
)

func TestMarkdownIsRenderedAndNothingInItRuns(t *testing.T) {
	for _, c := range []struct{ typed, want, never string }{
		{"**bold** ~~gone~~", "<strong>bold</strong> <del>gone</del>", "as-typed"},
		{"- [x] one\n- two\n\n> quote\n\n1. first", `type="checkbox"`, "as-typed"},
		{"| a |\n|--:|\n| 1 |", `<td align="right">1</td>`, "style="},
		{"see https://example.com/a_b", `<a href="https://example.com/a_b"`, "as-typed"},
		{"write to a@example.com", `href="mailto:a@example.com"`, "as-typed"},
		{"List<T> of things", "List&lt;T&gt; of things", "<T>"},
		{"<script>alert(1)</script>", "&lt;script&gt;alert(1)", "<script"},
		{"[here](javascript:alert(1))", "here", "href"},
		{"[here](JaVa&#115;cript&colon;alert(1))", "here", "href"},
		{"<javascript:alert(1)>", "javascript:alert(1)", "href"},
		{"[here](data:text/html,x)", "here", "href"},
		{"![chart](https://example.com/c.png)", `">chart</a>`, "<img"},
	} {
		got := markdown.NewPage().HTML(c.typed)
		if !strings.Contains(got, c.want) || strings.Contains(got, c.never) {
			t.Errorf("%q gave %q; want %q and no %q", c.typed, got, c.want, c.never)
		}
	}
}

func fill(unit string) string { return strings.Repeat(unit, (256<<10)/len(unit)) }

func TestALongOrdinaryTextIsStillRendered(t *testing.T) {
	got := markdown.NewPage().HTML(strings.Repeat("## Step\n\nSome *words*, `code` and a [link](https://example.com).\n\n- one\n- two\n\n", 300))
	if strings.Contains(got, "as-typed") {
		t.Error("it was shown as typed")
	}
}

func TestNoTextTakesLongOrGrowsHuge(t *testing.T) {
	texts := []string{
		strings.Repeat("|a", 30_000) + "\n" + strings.Repeat("|-", 30_000) + "\n" + strings.Repeat("x\n", 60_000),
		"[a]: /" + strings.Repeat("x", 128<<10) + "\n\n" + strings.Repeat("[a]\n\n", 25_000),
	}
	for _, unit := range []string{">", "> ", "- ", "1. ", "[", "[a](", "[a](<b", "![[]()", "*a ", "*a_ ", "**a*", "a**b c* ", "~~a ", "`a``", "<a ", "a <!--", "a@", "www.a(", "[a]: b\n", "[a\n", "a\n", "&", "\\"} {
		texts = append(texts, fill(unit))
	}
	for _, text := range texts {
		start := time.Now()
		got := markdown.NewPage().HTML(text)
		if took := time.Since(start); took > 4*time.Second || len(got) > 8<<20 {
			t.Errorf("%.20q… took %v and gave %d bytes", text, took, len(got))
		}
	}
}

func TestALineKeepsTheWordsAndDropsTheMarks(t *testing.T) {
	got := markdown.NewPage().Line("# Done\n\nAdded **6 tests** to `List<T>`:\n- [one](https://example.com/?a=>)\n- a < b & c")
	if want := "Done Added 6 tests to List<T>: one a < b & c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
