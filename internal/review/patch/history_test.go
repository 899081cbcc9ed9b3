package patch_test

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

var commits = flag.Int("commits", 25, "how many of this project's commits to read; 0 is all")

func TestThisProjectsHistoryReadsAsGitCountsIt(t *testing.T) {
	t.Parallel()
	r := repo{t, "../../.."}
	all := strings.Fields(r.git("-c", "safe.directory=*", "rev-list", "--no-merges", "HEAD"))
	step, read, files := 1, 0, 0
	if *commits > 0 {
		step = max(len(all) / *commits, 1)
	}
	for i := 0; i < len(all); i += step {
		show := func(format ...string) string {
			return r.git(slices.Concat([]string{"-c", "safe.directory=*", "diff-tree", "-r", "-M", "--root", "--no-commit-id"}, format, []string{all[i]})...)
		}
		p := patch.Read(show("-p"), nil)
		expect.Equal(t, all[i], numstat(p), show("--numstat", "-z"))
		expect.Equal(t, "the notes of "+all[i], p.Notes, nil)
		read, files = read+1, files+len(p.Files)
	}
	if t.Logf("read %d commits, with %d files", read, files); files == 0 {
		t.Fatal("the history has no changes")
	}
}

// numstat is what git diff --numstat -z prints. The counts are those of the hunks, and must be the list's too.
func numstat(p *patch.Patch) string {
	var text strings.Builder
	for _, f := range p.Files {
		counts := fmt.Sprintf("%d\t%d\t", f.Added, f.Removed)
		hunks := written(f.Hunks(patch.UsualContext))
		if inHunks := fmt.Sprintf("%d\t%d\t", strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")); f.Omitted == "" && inHunks != counts {
			counts += "but its hunks have " + inHunks
		}
		if f.Binary {
			counts = "-\t-\t"
		}
		if text.WriteString(counts); f.OldPath != "" {
			text.WriteString("\x00" + f.OldPath + "\x00")
		}
		text.WriteString(f.Path + "\x00")
	}
	return text.String()
}

var hunkHeading = regexp.MustCompile(`(?m)^(@@ .* @@).*$`)

func TestMoreOrLessContextIsWhatGitGives(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	before := strings.TrimSuffix(numbered("line", 60), "\n")
	after := replaced(before, "line 2\n", "", "line 20\n", "twenty\n", "line 31\n", "line 31\nmore\n", "line 50\n", "")
	alone, whole := r.change(tree{"a": before}, tree{"a": after})
	from, to := r.store(tree{"a": before}, ""), r.store(tree{"a": after}, "")
	for _, context := range []int{1, 2, 3, 4, 5, 9, 10, 1000, 1 << 30} {
		diff := r.git("diff-tree", "-p", fmt.Sprint("-U", min(context, 1000)), from, to)
		_, hunks, _ := strings.Cut(diff, "+++ b/a\n")
		want := hunkHeading.ReplaceAllString(hunks, "$1")
		expect.Equal(t, fmt.Sprint("with ", context), written(whole.File("a").Hunks(context)), want)
		if context > patch.UsualContext {
			want = written(whole.File("a").Hunks(patch.UsualContext))
		}
		expect.Equal(t, fmt.Sprint("from the diff alone, with ", context), written(alone.File("a").Hunks(context)), want)
	}
	other := patch.Read(r.diff(from, to), contents(t, tree{"old/a": before, "new/a": numbered("other", 60)}))
	expect.Equal(t, "with the contents of another file", other.File("a").Hunks(10), alone.File("a").Hunks(10))
}
