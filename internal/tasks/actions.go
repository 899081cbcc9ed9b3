package tasks

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/wire"
)

// ReportBranch records where a runner has seen a task's branch on the remote.
func (s *Service) ReportBranch(ctx context.Context, by auth.Actor, ref Ref, in wire.BranchTip) (wire.Task, error) {
	return s.apply(ctx, by, ref, board.ReportBranch{BranchTip: in})
}

// TakeBranch queues a task whose branch has moved, for a runner to bring the new commit to review.
func (s *Service) TakeBranch(ctx context.Context, by auth.Actor, ref Ref) (wire.Task, error) {
	return s.apply(ctx, by, ref, board.TakeBranch{})
}

// Block keeps agents from a task until someone unblocks or moves it. It ends the task's run.
func (s *Service) Block(ctx context.Context, by auth.Actor, ref Ref, in wire.Reason) (wire.Task, error) {
	return s.apply(ctx, by, ref, board.Block{Reason: in.Reason})
}

// Unblock returns a task that is blocked, or backing off, to the queue. Its runs are kept.
func (s *Service) Unblock(ctx context.Context, by auth.Actor, ref Ref, in wire.Reason) (wire.Task, error) {
	return s.apply(ctx, by, ref, board.Unblock{Comment: in.Reason})
}
