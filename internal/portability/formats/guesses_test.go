package formats

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// kinds gives each card with the kind of its lane.
func kinds(t *testing.T, file string, options wire.ImportOptions) (*Board, string) {
	t.Helper()
	b, err := Read(file, options)
	if err != nil {
		t.Fatal(err)
	}
	var cards []string
	for _, c := range b.Cards {
		for _, lane := range b.Lanes {
			if lane.Name == c.Status {
				cards = append(cards, c.Title+":"+string(lane.Kind))
			}
		}
	}
	return b, strings.Join(cards, " ")
}

func TestAMarkOrAWordInAHeadingFinishesNoCard(t *testing.T) {
	for file, want := range map[string]string{
		"# P\n## Make\n- [x] A\n- [ ] B\n## ✅ Ahead of the launch\n- [ ] C\n":               "A:done B:ready C:ready",
		"# P\n## Month 1\n- [ ] A\n### Day 4: Testing\n- [ ] B\n":                           "A:ready B:ready",
		"# P\n## Development\n- [ ] A\n## Testing\n- [ ] B\n## Go live\n- [ ] C\n":          "A:ready B:ready C:ready",
		"# P\n## To do\n- [ ] A\n## ✅ Checklist\n- [ ] B\n## Definition of done\n- [ ] C\n": "A:ready B:ready C:ready",
		"# P\n## To do\n- [ ] A\n## Testing\n- [ ] B\n## Done ✓\n- [ ] C\n":                 "A:ready B:review C:done",
		"# P\n## Garden\n- [ ] A\n## In progress\n- [ ] B\n":                                "A:ready B:active",
		"Title,Status\nA,✅ To do\nB,Done\nC,✅\n":                                            "A:ready B:done C:done",
	} {
		_, got := kinds(t, file, wire.ImportOptions{})
		expect.Equal(t, file, got, want)
	}
}

func TestWhatWasMadeOfHeadingsIsSaidAndCanBeChanged(t *testing.T) {
	const lanes, topics = "# P\n## To do\n- [ ] A\n## Doing\n- [ ] B\n", "# P\n## Garden\n- [ ] A\n## Shed\n- [ ] B\n"
	b, _ := kinds(t, lanes, wire.ImportOptions{})
	expect.Equal(t, "lanes", b.Assumed, []string{`these headings were taken for columns: "To do", "Doing"; if they are only topics, set headings to sections`})
	b, got := kinds(t, lanes, wire.ImportOptions{Headings: "sections"})
	expect.Equal(t, "as sections", got+strings.Join(b.Assumed, ""), "A:ready B:ready")

	b, _ = kinds(t, topics, wire.ImportOptions{})
	expect.Contains(t, strings.Join(b.Assumed, ""), "set headings to columns")
	b, _ = kinds(t, topics, wire.ImportOptions{Headings: "columns"})
	expect.Equal(t, "as columns", sketch(b), "markdown: A@Garden B@Shed (0)")
	_, err := Read(topics, wire.ImportOptions{Headings: "lanes"})
	expect.Equal(t, "the field at fault", fault.From(err).Field, "headings")
}

func TestASubtaskWaitsForWhatItsParentWaitsFor(t *testing.T) {
	for file, want := range map[string]string{
		"- [ ] T1 A\n- [ ] T2 B (depends on T1)\n  - [ ] C\n  - [-] D\n":                                                   "markdown: A@todo B@todo,[0 2] C@todo,[0],^1 D@cancelled,[0],^1,archived (0)",
		`{"tasks": [{"id": 1, "title": "A"}, {"id": 2, "title": "B", "dependencies": [1], "subtasks": [{"title": "C"}]}]}`: "taskmaster: A@pending B@pending,[0 2] C@pending,[0],^1 (0)",
		"ID,Title,Parent,Depends on\n3,C,2,\n1,A,,\n2,B,,1\n":                                                              "csv: C@todo,[1],^2 A@todo B@todo,[1] (0)",
	} {
		b, _ := kinds(t, file, wire.ImportOptions{})
		expect.Equal(t, file, sketch(b), want)
	}
}

func TestAnEncodingIsNamedOrTheGuessIsSaid(t *testing.T) {
	const file = "Title,Status\n\xc4\xe2\xe5\xf0\xfc,Done\n"
	b, _ := kinds(t, file, wire.ImportOptions{})
	expect.Contains(t, strings.Join(b.Warnings.List(), ""), `line 2 has "Äâåðü"; if that is garbled, set encoding to`)
	for _, label := range []string{"windows-1251", " CP1251 "} {
		b, _ = kinds(t, file, wire.ImportOptions{Encoding: label})
		expect.Equal(t, label, sketch(b), "csv: Дверь@Done (0)")
	}
	b, _ = kinds(t, "\ufeffTitle\nДверь\n", wire.ImportOptions{Encoding: "windows-1251"})
	expect.Equal(t, "a byte order mark comes first", b.Cards[0].Title, "Дверь")
	for label, want := range map[string]string{"klingon": "use a WHATWG label", "utf-8": "line 2 is not in that encoding", "iso-2022-kr": "line 1 is not"} {
		_, err := Read(file, wire.ImportOptions{Encoding: label})
		expect.Equal(t, "the field at fault", fault.From(err).Field, "encoding")
		expect.Contains(t, fault.From(err).Detail, want)
	}
}

func TestJirasMarkupBecomesMarkdown(t *testing.T) {
	for markup, want := range map[string]string{
		"h2. Steps\n# Open *the door*\n#* with {{a_key*}}\n# Leave":                                            "## Steps\n\n1. Open **the door**\n   - with `a_key*`\n1. Leave",
		"See [the *guide*|https://example.com/a-b-|smart-link], [https://example.com] or [~accountid:7] [WIP]": "See [the *guide*](https://example.com/a-b-), <https://example.com> or @Ana [WIP]",
		"Run:\n{code:go}\n# *x*\n{code}\n{noformat}a{noformat}":                                                "Run:\n\n```go\n# *x*\n```\n```\na\n```",
		"||A||B||\n|[x|https://example.com]|-gone-|":                                                           "| A | B |\n| --- | --- |\n| [x](https://example.com) | ~~gone~~ |",
		"{quote}Said{quote}\n{color:red}_so_{color} !a.png|width=2!":                                           "> Said\n\n_so_ (attached: a.png)",
		"2 * 3 * 4, a well-made door - or not - C++ and **this**. Hi!":                                         "2 * 3 * 4, a well-made door - or not - C++ and **this**. Hi!",
	} {
		expect.Equal(t, markup, fromWiki(markup, map[string]string{"7": "Ana"}), want)
	}
	b, _ := kinds(t, "Summary,Issue key,Description,Comment\nA,K-1,h1. Big,22/Sep/25 9:26 AM;id;*bold*\n", wire.ImportOptions{})
	expect.Equal(t, "in a file", b.Cards[0].Description+" "+b.Cards[0].Comments[0].Body, "# Big **bold**")
}
