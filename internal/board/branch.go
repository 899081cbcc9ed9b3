package board

import (
	"cmp"
	"fmt"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// ReportBranch records where a runner has seen a task's branch. It changes nothing about what would land.
type ReportBranch struct{ wire.BranchTip }

func (a ReportBranch) take(s *step) error {
	if err := cmp.Or(input.CheckFilled("commit", a.Commit), checkCommit("commit", a.Commit), checkCommit("tip", a.Tip)); err != nil {
		return err
	}
	s.editWork(func(work *wire.TaskWork) {
		switch {
		case !sameCommit(a.Commit, work.Commit):
		case sameCommit(a.Tip, work.Commit):
			work.MovedTo = ""
		default:
			work.MovedTo = a.Tip
		}
	})
	return nil
}

// TakeBranch queues a task whose branch has moved, for a runner to bring the branch's new commit to review. It
// withdraws an approval whose work has not landed, and stops the lander.
type TakeBranch struct{}

func (TakeBranch) take(s *step) error {
	task := s.was
	if !ShowsWork(task.Task) {
		return s.notInReview()
	}
	if err := s.checkMayReview(); err != nil {
		return err
	}
	if MovedTo(task.Task) == "" {
		return fault.Conflict("branch_not_moved", "no runner has seen a new commit on the branch of task #%d; push one, and wait for a runner to see it", task.Number)
	}
	s.Did = wire.ActionTakeBranch
	s.cancelRun("asked to review the branch's new commit")
	s.applyFate(fate{kind: wire.KindReady})
	s.editWork(func(work *wire.TaskWork) { work.AsPushed = true })
	return cmp.Or(s.renewRuns(), s.checkColumn(wire.KindReady))
}

// AsPushed reports whether the task's next attempt is to take its branch as it is on the remote.
func AsPushed(task wire.Task) bool { return task.Work != nil && task.Work.AsPushed }

// CanTakeBranch reports whether the task has a new commit to offer its reviewers.
func CanTakeBranch(task wire.Task) bool { return MovedTo(task) != "" && ShowsWork(task) }

// BranchNews says what a task's branch has besides the commit that is reviewed, or is "".
func BranchNews(task wire.Task) string {
	work, reviewed := task.Work, task.ReviewedCommit()
	switch {
	case work == nil, task.PullRequest.IsPersons():
		return ""
	case !ShowsWork(task) && work.AsPushed && task.Run != nil:
		return "A runner is reading the branch's new commit."
	case !ShowsWork(task) && work.AsPushed:
		return "It waits for a runner to read the branch's new commit."
	case !ShowsWork(task):
		return ""
	case work.MovedTo != "" && task.State == wire.StateDone:
		return fmt.Sprintf("The branch has moved on to %s, which did not land.", say.Commit(work.MovedTo))
	case work.MovedTo != "" && task.PullRequest.IsOpen():
		return fmt.Sprintf("The branch has moved on to %s. The board merges its pull request only once that commit is approved.", say.Commit(work.MovedTo))
	case work.MovedTo != "" && task.Landing != nil:
		return fmt.Sprintf("The branch has moved on to %s. Only the approved commit, %s, lands.", say.Commit(work.MovedTo), say.Commit(reviewed))
	case work.MovedTo != "":
		return fmt.Sprintf("The branch has moved on to %s. Approving lands only the reviewed commit, %s.", say.Commit(work.MovedTo), say.Commit(reviewed))
	case work.Commit != reviewed && isMerged(task, reviewed):
		return fmt.Sprintf("Its pull request was merged at %s, and attempt %d's commit is %s.", say.Commit(reviewed), work.Attempt, say.Commit(work.Commit))
	case work.Commit != reviewed:
		return fmt.Sprintf("Attempt %d saved %s after the approval, which is of %s alone.", work.Attempt, say.Commit(work.Commit), say.Commit(reviewed))
	}
	return ""
}

// MovedTo returns the commit that the task's branch has moved on to, or "".
func MovedTo(task wire.Task) string {
	if task.Work == nil {
		return ""
	}
	return task.Work.MovedTo
}
