package repos

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// follow brings a task in step with its pull request, and then does what the task needs of the forge.
func (r *round) follow(l *link) error {
	r.session.looked[l.key()] = time.Now()
	if l.pull.State != forge.Open || !l.Open { // a list may lag, and leaves out some of what is known of a merge
		if err := r.readAgain(l); err != nil {
			return err
		}
	}
	if !l.isCurrent(l.task) {
		return r.followReplaced(l)
	}
	if l.task.ClosedAs != "" {
		if err := r.closeOwn(l); err != nil {
			return err
		}
	}
	checks, err := r.readChecks(l.pull)
	if err == nil {
		err = r.show(l, checks, l.isCurrent)
	}
	if err != nil || l.pull.State != forge.Open {
		return err
	}
	return r.act(l, checks)
}

// act does what an open pull request calls for. Each step looks at the task as the one before has left it.
func (r *round) act(l *link, checks []forge.Check) error {
	if l.task.ClosedAs != "" {
		return nil
	}
	if err := r.goOn(r.describe(l)); err != nil { // an old text is no reason to hold the rest up
		return err
	}
	if err := r.hearReviews(l); err != nil {
		return err
	}
	if err := r.rejectFailed(l, checks); err != nil {
		return err
	}
	return r.merge(l)
}

// readAgain takes a pull request that has been deleted as closed.
func (r *round) readAgain(l *link) error {
	pull, err := r.remote.Pull(r.ctx, l.Number)
	if forge.CauseOf(err) == forge.NotFound {
		pull, err = forge.Pull{Number: l.Number, State: forge.Closed, Commit: l.Commit, Base: r.base}, nil
		if shown := l.task.PullRequest; l.isCurrent(l.task) {
			pull.URL, pull.Branch = shown.URL, shown.Branch
		}
	}
	if err == nil {
		l.pull = pull
	}
	return err
}

// followReplaced is for a pull request whose task has another now. The server closes its own, once. A merge still counts.
func (r *round) followReplaced(l *link) error {
	if l.pull.State == forge.Merged && l.pull.Base == r.base {
		return r.show(l, nil, func(wire.Task) bool { return true })
	}
	if err := r.closeOwn(l); err != nil {
		return err
	}
	if l.Open == (l.pull.State == forge.Open) && l.Commit == l.pull.Commit {
		return nil
	}
	return r.show(l, nil, func(task wire.Task) bool { return l.pull.State == forge.Open && r.mayJoin(task) })
}

// closeOwn closes a pull request that the server opened, once.
func (r *round) closeOwn(l *link) error {
	if l.Ours && l.Open && l.pull.State == forge.Open && l.Posted != closedByServer {
		if err := r.remote.ClosePull(r.ctx, l.Number); err != nil {
			return err
		}
		l.pull.State, l.Posted = forge.Closed, closedByServer
	}
	return nil
}

// closedByServer stands in place of a text's hash, so that a person who reopens the pull request has the last word.
const closedByServer = "closed"

// readChecks returns those that have failed first, and then those that are pending.
func (r *round) readChecks(pull forge.Pull) ([]forge.Check, error) {
	if pull.State == forge.Closed {
		return nil, nil
	}
	checks, err := r.remote.Checks(r.ctx, pull)
	if pull.State == forge.Merged && forge.CauseOf(err) == forge.NotFound { // its commit went with its branch
		return nil, nil
	}
	order := []forge.CheckState{forge.Failed, forge.Pending, forge.Passed}
	slices.SortStableFunc(checks, func(a, b forge.Check) int {
		return cmp.Or(slices.Index(order, a.State)-slices.Index(order, b.State), cmp.Compare(a.Name, b.Name))
	})
	return checks, err
}

// show stores how a pull request stands. It gives it to the task, if the task passes a test under the plan's lock.
func (r *round) show(l *link, checks []forge.Check, takes func(wire.Task) bool) error {
	open := l.pull.State == forge.Open
	unchanged := l.Open == open && l.Commit == l.pull.Commit && reflect.DeepEqual(l.task.PullRequest, new(r.shown(l, l.task, checks)))
	if unchanged && !mayHaveMoved(l.task) {
		return nil
	}
	return r.update(l, func(tx *journal.Tx, row *linkRow, task wire.Task) error {
		if row.Open = open; row.Commit != l.pull.Commit {
			row.Commit, row.CommitSince = l.pull.Commit, tx.Now
		}
		if !takes(task) {
			return nil
		}
		pull := r.shown(l, task, checks)
		if err := board.CheckPull(pull); err != nil {
			return fault.Conflict("bad_pull_request", "the forge's answer about pull request #%d makes no sense: %v", l.Number, err)
		}
		task, err := tasks.Apply(tx, task, board.FollowPull{Pull: pull})
		if err != nil || !mayHaveMoved(task) {
			return err
		}
		return noteMoved(tx, task)
	})
}

// shown returns a link's pull request as a task is to show it.
func (r *round) shown(l *link, task wire.Task, checks []forge.Check) wire.PullRequest {
	from, pull := l.pull, wire.PullRequest{Repo: l.Repo, Number: l.Number, CheckList: []wire.PullCheck{}}
	if !from.FromFork {
		pull.Branch = short(from.Branch)
	}
	switch {
	case l.isCurrent(task):
		pull = *task.PullRequest
	case !l.Ours && (from.FromFork || task.Work == nil || task.Work.Branch != pull.Branch):
		pull.Author = cmp.Or(short(from.Author.Login), "someone")
	}
	pull.URL, pull.State, pull.Commit, pull.Base, pull.Draft = from.URL, wire.PullState(from.State), from.Commit, short(from.Base), from.Draft
	if from.State == forge.Merged && from.Base != r.base { // the plan's base does not have the work
		pull.State, pull.Base = wire.PullClosed, r.base
	}
	if pull.State == wire.PullMerged {
		pull.MergeCommit, pull.MergedBy = from.MergeCommit, short(from.MergedBy)
	}
	if pull.State != wire.PullOpen {
		pull.WaitsFor, pull.Merging, pull.Queued = "", false, false
	}
	if len(checks) > 0 || pull.State == wire.PullOpen {
		pull.CheckList = shownChecks(checks)
	}
	pull.Checks = board.SumUpChecks(pull.CheckList)
	return pull
}

func shownChecks(checks []forge.Check) []wire.PullCheck {
	shown := []wire.PullCheck{}
	for _, check := range checks[:min(len(checks), board.MaxPullChecks)] {
		if board.CheckLink("url", check.URL) != nil {
			check.URL = ""
		}
		shown = append(shown, wire.PullCheck{Name: short(check.Name), State: wire.ChecksState(check.State), Description: short(check.Description), URL: check.URL})
	}
	return shown
}

// mayHaveMoved reports whether a task in review does not know where its pull request's branch stands.
func mayHaveMoved(task wire.Task) bool {
	if task.State != wire.StateReview || task.Archived || task.Work == nil || !task.PullRequest.IsOpen() || !board.HoldsWork(task) {
		return false
	}
	return task.PullRequest.Commit != cmp.Or(task.Work.MovedTo, task.Work.Commit)
}

// noteMoved records that someone has pushed to a task's branch. One that is still at an earlier run's commit has not moved.
func noteMoved(tx *journal.Tx, task wire.Task) error {
	tip := wire.BranchTip{Commit: task.Work.Commit, Tip: task.PullRequest.Commit}
	earlier, err := tx.Find(new(bool), `SELECT true FROM runs WHERE task_id = $1 AND kind IN ('work', 'update') AND commit_id = $2 LIMIT 1`, task.ID, tip.Tip)
	if err != nil {
		return fault.While("reading the task's commits", err)
	}
	if earlier {
		tip.Tip = tip.Commit
	}
	_, err = tasks.Apply(tx, task, board.ReportBranch{BranchTip: tip})
	return err
}
