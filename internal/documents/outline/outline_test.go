package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planboard-dev/planboard/internal/documents/proposal"
)

// sketch writes each card as its title and then its fields, with other cards named by their titles.
func sketch(cards []proposal.Card) string {
	titles := map[string]string{}
	for _, card := range cards {
		titles[card.Key] = card.Title.Value
	}
	var lines []string
	for _, card := range cards {
		line := card.Title.Value
		add := func(given bool, name string, value any) {
			if given {
				line += fmt.Sprintf(" |%s=%v", name, value)
			}
		}
		var deps []string
		for _, dep := range card.Deps.Value {
			deps = append(deps, cmp.Or(titles[dep], dep))
		}
		add(card.Done, "done", true)
		add(card.Assignee.Given, "for", card.Assignee.Value)
		add(card.Labels.Given, "labels", card.Labels.Value)
		add(card.Effort.Given, "effort", card.Effort.Value)
		add(card.Capabilities.Given, "can", card.Capabilities.Value)
		add(card.Due.Given, "due", card.Due.Value)
		add(card.Priority.Given, "priority", card.Priority.Value)
		add(card.ParentID.Given, "in", titles[card.ParentID.Value])
		add(card.Deps.Given, "after", deps)
		add(card.Description.Given, "text", fmt.Sprintf("%q", card.Description.Value))
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestReadingCards(t *testing.T) {
	for _, c := range []struct{ name, markdown, want string }{
		{"boxes of each kind", "- [ ] a\n* [x] b\n+ [X] c\n1. [ ] d\n- plain\n- [ ]\n", "a\nb |done=true\nc |done=true\nd"},
		{"marks", `- [ ] Ship it @"Ana Lima" #web #ui ~2,5 +go +c++ due:2027-01-31 priority:-3`,
			"Ship it |for=Ana Lima |labels=[web ui] |effort=2.5 |can=[go c++] |due=2027-01-31 |priority=-3"},
		{"a date after marks", "- [ ] a ~3d @x 2020-03-20  \n- [ ] Launch on 2027-01-31", "a |for=x |effort=3 |due=2020-03-20\nLaunch on 2027-01-31"},
		{"words that only look like marks", "- [ ] Bump @types/node in C# to fix #12\n- [ ] Run `make #x`\n- [ ] S3 bucket in ~/tmp\n- [ ] Tag \\#a",
			"Bump @types/node in C# to fix #12\nRun `make #x`\nS3 bucket in ~/tmp\nTag #a"},
		{"Spec Kit", "- [ ] T001 [P] a\n- [ ] T002 [P] [US1] b in src/[x].py\n- [ ] **T003**: c\n- [ ] T004 d (depends on T001, T002 and T003)\n- [ ] T005 e - depends on T001-T003",
			"a\nb in src/[x].py |labels=[US1]\nc\nd |after=[a b in src/[x].py c]\ne |after=[a b in src/[x].py c]"},
		{"other names for a line", "- [ ] Cats and dogs\n- [ ] b id:bee\n- [ ] c (depends on bee, #7) @x\n- [ ] d (Blocked by \"cats and dogs\")",
			"Cats and dogs\nb\nc |for=x |after=[b #7]\nd |after=[Cats and dogs]"},
		{"a dependency on a line of its own", "- [ ] T1 a\n- [ ] b\n  - **Depends on:** T1", "a\n" + `b |after=[a] |text="- **Depends on:** T1"`},
		{"a wrapped line, and a range past itself", "- [ ] T1 a\n- [ ] T2 b\n  goes on (depends\n  on T1-T3)\n- [ ] T3 c", "a\n" + `b |after=[a c] |text="goes on (depends\non T1-T3)"` + "\nc"},
		{"steps", "1. **Design** it\n2. Build (depends on step 1)\n   1. Part\n   - a note\n", "Design it\n" +
			`Build |after=[Design it Part] |text="- a note"` + "\nPart |in=Build |after=[Design it]"},
		{"steps beside a task list", "1. context\n\n- [ ] a", "a"},
		{"a description", "- [ ] a\n  more\n\n  ```\n  - [ ] code\n  ```\n  - [ ] b\n\n  last\n\nafter", `a |after=[b] |text="more\n\n` + "```" + `\n- [ ] code\n` + "```" + `\n\nlast"` + "\nb |in=a"},
		{"what is not proposed", "```\n- [ ] a\n```\n> - [ ] b\n\n<!--\n- [ ] c\n-->\n\n    - [ ] d\n", ""},
		{"a box under a plain item", "- Phase\n\t- [ ] a\n\t\t- [ ] b", "a |after=[b]\nb |in=a"},
		{"a subtask that follows its parent", "- [ ] T1 a\n  - [ ] b (depends on T1)\n  - [ ] c", "a |after=[c]\nb |in=a |after=[a]\nc |in=a"},
		{"Windows and the web", "\ufeff-\u00a0[\u00a0]\u00a0T1\u00a0a\u00a0@x\r\n  text\r\n- [x] b\u00a0&amp; c (depends\u00a0on T1)\r", `a |for=x |text="text"` + "\nb & c |done=true |after=[a]"},
	} {
		o, err := Read(c.markdown)
		if got := sketch(o.Cards); err != nil || got != c.want || len(o.Warnings) > 0 {
			t.Errorf("%s: %v %v\n got %s\nwant %s", c.name, err, o.Warnings, got, c.want)
		}
	}
}

func TestAMistakeIsNamedByItsLine(t *testing.T) {
	for markdown, want := range map[string]string{
		"- [ ] T1 a\n- [ ] T2 b (depends on T9)":                     `line 2: depends on "T9"`,
		"- [ ] T1 a (depends on T2)\n- [ ] T2 b (depends on T1)":     "line 1: would make a cycle: T1 (line 1) → T2 (line 2) → T1 (line 1)",
		"- [ ] T1 a\n\n- [ ] b id:t1":                                "line 3: has the same id as line 1",
		"1. a\n\ntext\n\n1. b\n2. c (depends on 1)":                  "line 6: depends on \"1\", which could be several lines",
		"x\n\n" + strings.Repeat("- ", 100_000) + "a":                "line 3: lists and quotes nest more than 32",
		strings.Repeat("- [ ] a\n", 1001):                            "lists 1001 cards",
		"- [ ] a (depends on the vendor)":                            `line 1: depends on "the vendor", which names no line`,
		"- [ ] a @x #y today":                                        "line 1: has marks",
		strings.Repeat("- ", 30) + "a" + strings.Repeat("\n", 1<<20): "deep inside lists",
		"- [ ] a\n" + strings.Repeat("  depends on x\n", 50_000):     "line 1: has over 1000 dependencies",
		"- [ ] a\n- [] b\n":                                          "line 2: is not a card",
		"- [ ] a ~2h\n- [ ] b ~1d":                                   `line 2: effort is in "d"`,
	} {
		if o, err := Read(markdown); !strings.Contains(fmt.Sprint(err, o.Warnings), want) {
			t.Errorf("%.60q: got %v %v, want %s", markdown, err, o.Warnings, want)
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"a", "T2", " ", " ", "\n", "\n\n", "    ", "- ", "1. ", "[ ] ", "[x]", "[P] ", "```", "~~~", "`", "**", "\\", "@x", "#y", "+z", "~3", "id:k", "> ",
		"(depends on T1)", "depends on T1", "due:2027-01-01", "2027-01-01", "<!--", "<pre>", "\"", "---", "é", "&amp;", "\u00a0", "– ", "\t",
	})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 8), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		first := Entry{Name: "T1", Title: text.Draw(t, "title") + "t" + text.Draw(t, "more"), Description: text.Draw(t, "description"), Effort: 1.5}
		capability := strings.Join(strings.Fields(text.Draw(t, "capability")+"c"), " ")
		first.Capabilities = []string{capability}
		markdown := first.Markdown() + Entry{Name: "T2", Title: "second", Needs: []string{"T1"}}.Markdown()
		o, err := Read(markdown)
		if err != nil || len(o.Cards) != 2 {
			t.Fatalf("%v, %d cards in\n%s", err, len(o.Cards), markdown)
		}
		got := o.Cards[0]
		if !slices.Equal(strings.Fields(got.Title.Value), strings.Fields(first.Title)) || got.Effort.Value != 1.5 || got.Deps.Given || got.Assignee.Given ||
			!slices.Equal(got.Capabilities.Value, first.Capabilities) || len(o.Cards[1].Deps.Value) != 1 {
			t.Fatalf("got\n%s\nfrom\n%s", sketch(o.Cards), markdown)
		}
	})
}
