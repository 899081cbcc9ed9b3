package repos

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// merge asks the forge to merge a task's approved commit, or has the task say what that waits for.
func (r *round) merge(l *link) error {
	if !l.isCurrent(l.task) || r.mayStillMerge(l) {
		return nil
	}
	if !board.AwaitsMerge(l.task) || !board.HoldsWork(l.task) {
		return r.holdBack(l, "")
	}
	others, err := l.otherTasks(r.db.With(r.ctx))
	if err != nil || slices.ContainsFunc(others, board.IsBeingMerged) { // the forge has been asked already
		return err
	}
	if wait := r.holdsUp(l, r.plan.Policy, l.task, others); wait != "" {
		return r.holdBack(l, wait)
	}
	if may, err := r.beginMerge(l); !may {
		return err
	}
	delete(r.session.inDoubt, l.key())
	result, err := r.remote.Merge(r.ctx, l.pull, r.methodFor(l.task))
	switch cause := forge.CauseOf(err); {
	case cause == forge.Refused, cause == forge.Forbidden, cause == forge.NotFound:
		r.pause(mergeTry(l))
		return r.endMerge(l, board.NoteMerge{WaitsFor: "the forge, which refuses to merge it: " + short(err.Error())})
	case cause == forge.RateLimited, cause == forge.BadToken: // so it has not merged
		return cmp.Or(r.noteMerge(l, board.NoteMerge{Queued: l.task.PullRequest.Queued}), err)
	case err != nil:
		return err
	}
	switch result.Outcome {
	case forge.MergeDone:
		if err := r.readAgain(l); err != nil {
			return err
		}
		return r.show(l, nil, l.isCurrent)
	case forge.MergeQueued:
		return r.endMerge(l, board.NoteMerge{WaitsFor: "its turn in the merge queue", Queued: true})
	case forge.MergeConflict:
		return r.putOff(l, rejection(l, "conflicts with "+r.base))
	case forge.MergeBehind:
		if r.plan.Policy.UpdatesFromBase(l.task) {
			return r.putOff(l, board.UpdateFromBase{})
		}
		return r.putOff(l, rejection(l, "is behind "+r.base+", whose rules want the branch to be up to date"))
	default:
	}
	if result.Brief {
		return r.askSoon(l, short(result.WaitsFor))
	}
	return r.endMerge(l, board.NoteMerge{WaitsFor: short(result.WaitsFor)})
}

// methodFor squashes work that a rebase would garble, which keeps the base's history a line all the same.
func (r *round) methodFor(task wire.Task) forge.Method {
	method := forge.Method(r.repo.Merge)
	if method == forge.Rebase && r.plan.Policy.MayHaveStacked(task) {
		return forge.Squash
	}
	return method
}

// holdsUp is Policy.HoldsUpMerge with what only the round knows.
func (r *round) holdsUp(l *link, policy board.Policy, task wire.Task, others []wire.Task) string {
	switch wait := policy.HoldsUpMerge(task, others, r.base); {
	case wait != "":
		return wait
	case task.PullRequest.Checks == wire.ChecksNone && time.Since(l.CommitSince) < min(r.poll, DefaultPoll):
		return "its checks to start"
	}
	return ""
}

// holdBack takes a pull request out of the merge queue, if it may be in one, and says what it waits for.
func (r *round) holdBack(l *link, wait string) error {
	pull := l.task.PullRequest
	if pull.Queued || pull.Merging {
		if err := r.remote.Unqueue(r.ctx, l.pull); err != nil {
			return err
		}
	}
	if pull.WaitsFor == wait && !pull.Queued && !pull.Merging {
		return nil
	}
	return r.noteMerge(l, board.NoteMerge{WaitsFor: wait})
}

func (r *round) noteMerge(l *link, note board.NoteMerge) error {
	return r.update(l, func(tx *journal.Tx, row *linkRow, task wire.Task) error {
		row.Refused = ""
		return applyNote(tx, l, task, note)
	})
}

func applyNote(tx *journal.Tx, l *link, task wire.Task, note board.NoteMerge) error {
	if !l.isCurrent(task) {
		return nil
	}
	_, err := tasks.Apply(tx, task, note)
	return err
}

// approvalOf tells one approval of a task from the next.
func approvalOf(task wire.Task) string {
	if task.Landing == nil {
		return ""
	}
	return task.Landing.Commit + " " + task.Landing.Since.UTC().Format(time.RFC3339Nano)
}

func mergeTry(l *link) string { return "merge " + standing(l) }

// standing is all that the server can see of what decides whether the forge merges.
func standing(l *link) string {
	return fmt.Sprint(approvalOf(l.task), l.pull.UpdatedAt.Unix(), len(l.task.PullRequest.CheckList), l.task.PullRequest.Checks)
}

// beginMerge reports whether the approval still stands, under the plan's lock. From then on it cannot be withdrawn, unless
// nothing has changed since the forge last put the merge off. Asking again is then no more than a look, and a person
// who withdraws is not refused for it.
func (r *round) beginMerge(l *link) (may bool, err error) {
	if r.paused(mergeTry(l)) {
		return false, nil
	}
	approval, looking := approvalOf(l.task), l.Refused == standing(l)
	err = r.withTask(r.repo.Forge, l.TaskID, func(tx *journal.Tx, task wire.Task) error {
		others, err := l.otherTasks(tx)
		if err != nil {
			return err
		}
		may = l.isCurrent(task) && board.AwaitsMerge(task) && approvalOf(task) == approval && r.holdsUp(l, tx.Plan.Policy, task, others) == ""
		if !may || looking {
			return nil
		}
		return applyNote(tx, l, task, board.NoteMerge{Merging: true, Queued: task.PullRequest.Queued})
	})
	if may && !looking {
		l.Refused = ""
	}
	return may && err == nil, err
}

// endMerge records that the forge has put the merge off.
func (r *round) endMerge(l *link, note board.NoteMerge) error {
	pull, now := l.task.PullRequest, standing(l)
	if l.Refused == now && pull.WaitsFor == note.WaitsFor && pull.Queued == note.Queued && !pull.Merging {
		return nil
	}
	return r.update(l, func(tx *journal.Tx, row *linkRow, task wire.Task) error {
		row.Refused = now
		return applyNote(tx, l, task, note)
	})
}

// askSoon is for a forge that has not made up its mind. The next try is then a real one, and need not wait for a poll.
func (r *round) askSoon(l *link, wait string) error {
	if err := r.noteMerge(l, board.NoteMerge{WaitsFor: wait}); err != nil {
		return err
	}
	return r.pollEarly(r.ctx, `plan_id = $2 AND name = $3`, r.repo.PlanID, r.repo.Name)
}

// mayStillMerge reports whether an earlier request, whose answer was lost, may be at work on the forge. Gitea would merge
// twice if it were asked again meanwhile.
func (r *round) mayStillMerge(l *link) bool {
	if !l.task.PullRequest.Merging {
		delete(r.session.inDoubt, l.key())
		return false
	}
	if r.session.inDoubt[l.key()].IsZero() {
		r.session.inDoubt[l.key()] = time.Now()
	}
	return time.Since(r.session.inDoubt[l.key()]) < 2*min(r.poll, DefaultPoll)
}

func rejection(l *link, why string) board.Action {
	return board.RejectPull{Ending: board.Ending{Outcome: wire.Conflict, Error: fmt.Sprintf("Pull request #%d %s", l.Number, why)}}
}

// putOff takes an action on work that the forge cannot merge as it is, if its approval still stands.
func (r *round) putOff(l *link, action board.Action) error {
	approval := approvalOf(l.task)
	return r.update(l, func(tx *journal.Tx, _ *linkRow, task wire.Task) error {
		if !l.isCurrent(task) {
			return nil
		}
		task, err := tasks.Apply(tx, task, board.NoteMerge{})
		if err == nil && board.AwaitsMerge(task) && approvalOf(task) == approval {
			_, err = tasks.Apply(tx, task, action)
		}
		return err
	})
}
