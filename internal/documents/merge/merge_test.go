package merge_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/planboard-dev/planboard/internal/documents/merge"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/wire"
)

func init() { _ = flag.Set("rapid.seed", "20270131") }

func unite(t interface{ Fatal(...any) }, proposals ...wire.Proposal) merge.Union {
	var sets []merge.Set
	for i, p := range proposals {
		set, err := merge.SetOf(p, i)
		if err != nil {
			t.Fatal(err)
		}
		sets = append(sets, set)
	}
	union, err := merge.Unite(sets)
	if err != nil {
		t.Fatal(err)
	}
	return union
}

func TestWhateverIsMergedReadsBackAsADocument(t *testing.T) {
	titles := rapid.SampledFrom([]string{"Test", "test.", "Build", "Ship @home", "- [x] #1 (depends on T9)", "C++", "C#", "計画", "Plan A", "Plan"})
	names := rapid.SampledFrom([]string{"", "", "ana", `Bo "B" Li`, "12"})
	rapid.Check(t, func(t *rapid.T) {
		proposals := make([]wire.Proposal, 3)
		for p := range proposals {
			n := rapid.IntRange(0, 6).Draw(t, "cards")
			key := rapid.Map(rapid.IntRange(0, max(0, n-1)), func(i int) string { return fmt.Sprint("k", i) })
			for i := range n {
				card := wire.ProposedTask{
					Key: fmt.Sprint("k", i), Title: titles.Draw(t, "title"), Assignee: names.Draw(t, "owner"), Description: titles.Draw(t, "text"),
					Deps: rapid.SliceOfN(key, 0, 2).Draw(t, "deps"), Priority: rapid.IntRange(-1, 1).Draw(t, "priority"), Effort: new(float64(i)),
				}
				if rapid.IntRange(0, 3).Draw(t, "nested") == 0 {
					card.Parent = key.Draw(t, "parent")
				}
				proposals[p].Tasks = append(proposals[p].Tasks, card)
			}
		}
		union := unite(t, proposals...)
		text := union.Markdown("Merged")
		read, err := outline.Read(text)
		var got, want []string
		for _, c := range read.Cards {
			got = append(got, fmt.Sprintln(c.Assignee.Value, c.Priority.Value, c.Effort.Value, c.Done, c.ParentID.Value != ""))
		}
		for _, c := range union.Wire().Tasks {
			want = append(want, fmt.Sprintln(c.Assignee, c.Priority, *c.Effort, false, c.Parent != ""))
		}
		if err != nil || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("%v: read %q, not %q, from\n%s", err, got, want, text)
		}
	})
}

func TestOnlyTrueDuplicatesAreJoined(t *testing.T) {
	type cards = []wire.ProposedTask
	merged := unite(t,
		wire.Proposal{Tasks: cards{{Key: "a", Title: "API"}, {Title: "Test", Parent: "a"}, {Key: "u", Title: "UI"}, {Title: "Test", Parent: "u"}, {Title: "Learn C++"}, {Title: "Plan A"}}},
		wire.Proposal{Tasks: cards{{Key: "u", Title: "The UI."}, {Title: "test", Parent: "u", Assignee: "bo"}, {Title: "Learn C#"}, {Title: "Plan"}}},
	).Wire()
	if merged.Joined != 2 || len(merged.Tasks) != 8 || merged.Tasks[3].Assignee != "bo" || len(merged.Contradictions) != 0 {
		t.Fatalf("%+v", merged)
	}
}
