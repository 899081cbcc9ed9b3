package patch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestLinesAreFollowedOrOutdated(t *testing.T) {
	t.Parallel()
	const (
		helper = "func helper() {\n\tcall()\n\treturn nil\n}\n"
		other  = "func other() {\n\treturn nil\n}\n"
	)
	text := numbered("line", 40)
	edited := replaced(text, "line 10\n", "line 10\n"+helper+other, "line 30\n", "")
	base, first := tree{"a": text}, tree{"a": edited, "fresh": numbered("fresh", 8)}
	with := func(a string) tree { return tree{"a": a, "fresh": first["fresh"]} }
	inHelper, removed := patch.Place{Path: "a", Side: wire.SideNew, First: 12, Last: 13}, patch.Place{Path: "a", Side: wire.SideOld, First: 30, Last: 30}
	inFresh := patch.Place{Path: "fresh", Side: wire.SideNew, First: 3, Last: 3}
	r := newRepo(t)
	alone, whole := r.change(base, first)
	for _, c := range []struct {
		name       string
		base, work tree
		place      patch.Place
		want       string
	}{
		{"untouched", base, first, inHelper, "a:12-13"},
		{"lines added above", base, with("one\ntwo\n" + edited), inHelper, "a:14-15"},
		{"the base added lines", tree{"a": "top\n" + text}, with("top\n" + edited), inHelper, "a:13-14"},
		{"moved down", base, with(replaced(edited, helper, "") + helper), inHelper, "a:44-45"},
		{"its file renamed", base, tree{"b": "top\n" + edited}, inHelper, "b:13-14"},
		{"its new file renamed", base, tree{"a": edited, "better": "top\n" + first["fresh"]}, inFresh, "better:4-4"},
		{"changed, with its like nearby", base, with(replaced(edited, "call()\n\treturn nil", "call()\n\treturn err")), inHelper, "outdated"},
		{"split", base, with(replaced(edited, "call()\n", "call()\n\tmore()\n")), inHelper, "outdated"},
		{"its file dropped", base, tree{"a": edited, "unlike": "x\n"}, inFresh, "outdated"},
		{"still removed", tree{"a": "top\n" + text}, with("top\n" + edited), removed, "a:31-31"},
		{"put back", base, with(replaced(edited, "line 31\n", "line 30\nline 31\nmore\n")), removed, "outdated"},
	} {
		laterAlone, laterWhole := r.change(c.base, c.work)
		for how, follower := range map[string]*patch.Follower{"diffs alone": patch.NewFollower(alone, laterAlone), "contents": patch.NewFollower(whole, laterWhole)} {
			got := "outdated"
			if now, there := follower.Follow(c.place); there {
				got = fmt.Sprintf("%s:%d-%d", now.Path, now.First, now.Last)
			}
			expect.Equal(t, c.name+", by the "+how, got, c.want)
		}
	}
}

func TestWhatIsNewLeavesOutWhatTheBaseBrought(t *testing.T) {
	t.Parallel()
	r, text := newRepo(t), numbered("line", 40)
	ours := replaced(text, "line 10\n", "ten\n")
	again := replaced(ours, "line 20\n", "twenty\n")
	brought := func(text string) string { return replaced(text, "line 12\n", "twelve\n") }
	base := tree{"again": text, "clash": text, "same": text, "undone": text}
	firstAlone, first := r.change(base, tree{"again": ours, "clash": ours, "same": ours, "undone": ours})

	secondAlone, second := r.change(base, tree{"added": "a\n", "again": again, "clash": ours, "same": ours, "undone": text})
	round := patch.Since(first, second, true)
	expect.Equal(t, "files", listed(round), []string{"added added +1 -0", "modified again +1 -1", "modified undone +1 -1"})
	expect.Equal(t, "lines", [][]string{changed(round.File("again")), changed(round.File("undone"))}, [][]string{{"-line 20", "+twenty"}, {"-ten", "+line 10"}})
	expect.Equal(t, "one hash for both views", round.File("again").Hash, second.File("again").Hash)
	expect.Equal(t, "more context", len(round.File("again").Hunks(100)[0].Lines), 41)
	expect.Equal(t, "notes", round.Notes, nil)

	round = patch.Since(firstAlone, secondAlone, true)
	expect.Equal(t, "without contents", listed(round), []string{"added added +1 -0", "modified again +2 -2", "modified undone +1 -1"})
	expect.Contains(t, round.Notes[0], `The whole change is shown for "again"`)

	_, third := r.change(
		tree{"again": brought(text), "clash": replaced(text, "line 10\n", "TEN\n"), "same": brought(text), "undone": ours},
		tree{"again": brought(again), "clash": ours, "same": brought(ours), "undone": ours})
	round = patch.Since(first, third, false)
	expect.Equal(t, "on a newer base", listed(round), []string{"modified again +1 -1", "modified clash +1 -1"})
	expect.Equal(t, "lines", changed(round.File("again")), []string{"-line 20", "+twenty"})
	expect.Contains(t, strings.Join(round.Notes, " "), `shown for "clash"`, `no longer changes "undone"`)
}
