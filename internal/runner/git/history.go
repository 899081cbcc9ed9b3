package git

import (
	"bytes"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/say"
)

// Heads starts the ref of a branch.
const Heads = "refs/heads/"

// Resolve returns the object that each name stands for, or "". The names go on standard input, where none can
// pass for an option.
func (g Git) Resolve(names ...string) []string {
	out, _ := g.Reading(Lines(names)).Output("cat-file", "--batch-check=%(objectname)")
	ids := make([]string, len(names))
	for i, line := range strings.SplitN(string(out), "\n", len(names)) {
		if line = strings.TrimSuffix(line, "\n"); !strings.Contains(line, " ") { // or it is "NAME missing"
			ids[i] = line
		}
	}
	return ids
}

// Lines joins the lines of a command's input.
func Lines(lines []string) string { return strings.Join(lines, "\n") + "\n" }

// Contains reports whether one commit's history has another.
func (g Git) Contains(commit, ancestor string) bool {
	return commit == ancestor || g.Run("merge-base", "--is-ancestor", ancestor, commit) == nil
}

// SameFiles reports whether two commits or trees have the same files.
func (g Git) SameFiles(a, b string) bool {
	trees := g.Resolve(a+"^{tree}", b+"^{tree}")
	return trees[0] != "" && trees[0] == trees[1]
}

// Forks returns the newest commits that two histories share. There is usually one.
func (g Git) Forks(a, b string) []string {
	forks, _ := g.Words("merge-base", "--all", a, b) // it fails if there is none
	return forks
}

// Commit is a commit's place in a history.
type Commit struct {
	ID      string
	Parents []string
}

// Commits returns what rev-list selects, parents first.
func (g Git) Commits(selection ...string) (commits []Commit, err error) {
	out, err := g.Output(slices.Concat([]string{"rev-list", "--parents", "--topo-order", "--reverse"}, selection, []string{"--"})...)
	for line := range strings.Lines(string(out)) {
		ids := strings.Fields(line)
		commits = append(commits, Commit{ID: ids[0], Parents: ids[1:]})
	}
	return commits, err
}

// Ref is a name for an object.
type Ref struct{ Name, ID string }

// Refs returns the refs that match the patterns, in order of name.
func (g Git) Refs(patterns ...string) (refs []Ref, err error) {
	out, err := g.Output(append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, patterns...)...)
	return ParseRefs(string(out)), err
}

// ParseRefs reads lines of an id and a name.
func ParseRefs(text string) (refs []Ref) {
	for line := range strings.Lines(text) {
		if at := strings.IndexAny(line, " \t"); at > 0 {
			refs = append(refs, Ref{ID: line[:at], Name: strings.TrimSuffix(line[at+1:], "\n")})
		}
	}
	return refs
}

// Merge returns the files that conflict, which it leaves so, or an error if it failed for another reason.
func (g Git) Merge(commit string, options ...string) (conflicts []string, err error) {
	err = g.Run(slices.Concat([]string{"merge", "--quiet", "--no-edit", "--no-gpg-sign", "--no-verify-signatures"}, options, []string{commit})...)
	if err == nil {
		return nil, nil
	}
	entries, _ := g.Index()
	for _, entry := range entries {
		if entry.Stage != Merged {
			conflicts = append(conflicts, entry.Path)
		}
	}
	if len(conflicts) == 0 {
		return nil, err
	}
	return slices.Compact(conflicts), nil
}

// HasConflict reports whether a file has a merge's conflict markers.
func HasConflict(content []byte) bool {
	return bytes.HasPrefix(content, []byte("<<<<<<< ")) || bytes.Contains(content, []byte("\n<<<<<<< "))
}

// List names the first of many files or commits.
func List(names []string) string { return say.List(names, 20) }
