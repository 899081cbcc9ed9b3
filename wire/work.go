package wire

import "encoding/json"

// TaskWork is the newest commit that a task's runs have reported, unless it was discarded.
type TaskWork struct {
	Branch    string   `json:"branch"`
	Commit    string   `json:"commit"`
	Attempt   int      `json:"attempt" doc:"The attempt that reported it."`
	MovedTo   string   `json:"moved_to" doc:"Where the branch stands on the remote, if a runner has seen it at another commit."`
	Verified  bool     `json:"verified,omitempty" doc:"A runner passed the task's check on this commit."`
	NoPull    string   `json:"no_pull,omitempty" doc:"Why the forge would not open a pull request for it."`
	Unchanged bool     `json:"unchanged,omitempty" doc:"It changes no file."`
	AsPushed  bool     `json:"as_pushed,omitempty" doc:"The next attempt is to take the branch as it is on the remote, for review."`
	Accepted  string   `json:"accepted,omitempty" doc:"The commit that was accepted, while the task is done or waits to land. It differs from commit if a stopped attempt reported afterwards."`
	Landed    bool     `json:"landed,omitempty" doc:"The accepted commit has landed."`
	Squashed  bool     `json:"squashed,omitempty" doc:"The base may have its change and not its commit. A forge's merge always counts as such."`
	Differs   bool     `json:"differs,omitempty" doc:"An update has made its own change differ from that of the attempt."`
	SameAs    []string `json:"same_as,omitempty" doc:"The last 20 commits that updates have replaced, and whose own change was this one. A verdict may name any of them."`

	BaseTried     string `json:"base_tried,omitempty" doc:"The commit of the base branch at which its collision with that last began, changed or ended."`
	BaseConflicts bool   `json:"base_conflicts,omitempty" doc:"It conflicts with that commit, so its next attempt gets the newest base."`
}

// NoCommit stands for the commit of a task that has none, in an approval that names what it saw.
const NoCommit = "none"

// ReviewedCommit returns the commit that was accepted, or else the one that an approval would accept, or "".
func (t Task) ReviewedCommit() string {
	switch {
	case t.Landing != nil:
		return t.Landing.Commit
	case t.PullRequest.IsPersons():
		return t.PullRequest.Commit
	case t.Work == nil:
		return ""
	case t.Work.Accepted != "":
		return t.Work.Accepted
	}
	return t.Work.Commit
}

// BranchTip is a runner's word on where a task's branch stands.
type BranchTip struct {
	Commit string `json:"commit" doc:"The task's work, as the runner knew it. If the work is another commit by now, nothing changes."`
	Tip    string `json:"tip" required:"false" doc:"The branch's commit on the remote. Empty if the remote has no such branch."`
}

// NothingChanged reports whether a run's work changes no file, or a landing had nothing to land.
func (r Run) NothingChanged() bool {
	if r.Kind == RunLand {
		return r.Commit != "" && r.Commit == r.BaseCommit
	}
	// A struct would also take a worker's key that differs only in case, in place of its runner's.
	var fields map[string]json.RawMessage
	var files []json.RawMessage
	return json.Unmarshal(r.Metadata, &fields) == nil && json.Unmarshal(fields["changed_files"], &files) == nil && files != nil && len(files) == 0
}

// Kept returns a sentence for each thing that the worker made which is not in its commit, and stays on its runner's machine.
func (r Run) Kept() []string {
	var listed struct {
		Kept []string `json:"kept"`
	}
	if json.Unmarshal(r.Metadata, &listed) != nil {
		return nil
	}
	return listed.Kept
}

// WaitedToLand reports whether a run of that kind and outcome is a landing that must wait, which is no failure.
func WaitedToLand(kind RunKind, outcome Outcome) bool {
	return kind == RunLand && outcome == RateLimited
}
