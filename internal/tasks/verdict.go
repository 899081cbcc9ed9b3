package tasks

import (
	"context"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/review/threads"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Approve makes a task that is in review done, or queues it to land. The token that did the work cannot.
func (s *Service) Approve(ctx context.Context, by auth.Actor, ref Ref, in wire.ReviewComment) (wire.Task, error) {
	return s.giveVerdict(ctx, by, ref, board.Approve{Commit: in.Commit, Comment: in.Comment}, "Approved", in)
}

// RequestChanges returns a task that is in review to the queue, with comments for its next attempt.
func (s *Service) RequestChanges(ctx context.Context, by auth.Actor, ref Ref, in wire.ReviewComment) (wire.Task, error) {
	action := board.RequestChanges{Commit: in.Commit, Comment: in.Comment, OnLines: len(in.Comments) > 0}
	return s.giveVerdict(ctx, by, ref, action, "Asked for changes", in)
}

// giveVerdict takes an action, and starts a thread for each comment on a line: all of that, or none.
func (s *Service) giveVerdict(ctx context.Context, by auth.Actor, ref Ref, action board.Action, deed string, in wire.ReviewComment) (wire.Task, error) {
	comments := in.Comments
	if len(comments) == 0 {
		return s.apply(ctx, by, ref, action)
	}
	return write(ctx, s, by, ref, func(tx *journal.Tx, task wire.Task) (wire.Task, error) {
		// If the work has changed, that is the answer, and not that a line is missing from it.
		if _, err := Decide(tx, task, action); err != nil {
			return task, err
		}
		batch, err := threads.Prepare(tx, task, in.Commit, comments)
		if err != nil {
			return task, err
		}
		if task, err = Apply(tx, task, action); err != nil {
			return task, err
		}
		if err := batch.Store(task.Version); err != nil {
			return task, err
		}
		var bodies strings.Builder
		for _, c := range comments {
			bodies.WriteString(c.Body + "\n")
		}
		if err := NoteMentions(tx, task.ID, bodies.String()); err != nil {
			return task, err
		}
		return task, remark(tx, task, board.Comment{Text: deed + ", with " + say.OnLines(len(comments)) + "."})
	})
}

// undoThreads takes back the threads that came with a task's version. task is as the undo has left it.
func undoThreads(tx *journal.Tx, task wire.Task, version int64) error {
	switch withdrawn, restored, err := threads.Undo(tx, task, version); {
	case withdrawn > 0 && err == nil:
		return remark(tx, task, board.Comment{Text: "Took back " + say.OnLines(withdrawn) + "."})
	case restored > 0 && err == nil:
		return remark(tx, task, board.Comment{Text: "Brought back " + say.OnLines(restored) + "."})
	default:
		return err
	}
}
