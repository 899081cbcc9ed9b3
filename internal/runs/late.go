package runs

import (
	"context"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// recordLateLanding is for a lander that did not ask before it pushed, and whose run was cancelled meanwhile. The run
// stays ended and the task stays where it was put, but it says, once, that its work is on the base branch.
func (s *Service) recordLateLanding(ctx context.Context, by auth.Actor, r head, handoff wire.Handoff) error {
	if (wire.Run{Kind: r.Kind, Commit: handoff.Commit, BaseCommit: handoff.BaseCommit}).NothingChanged() {
		return nil
	}
	const news = "The work landed on the base branch, although its landing had been called off."
	ctx = journal.WithKey(ctx, "", nil) // the request's answer is that its run has ended
	_, err := journal.Write(ctx, s.journal, access(by, r), func(tx *journal.Tx) (first bool, err error) {
		summary := strings.TrimSpace(news + " " + say.Cut(handoff.Summary, board.MaxNoteChars))
		err = tx.ExecReturning(&first, `
			UPDATE runs SET summary = $2, branch = $3, commit_id = $4 WHERE id = $1 AND outcome = 'cancelled' AND summary = ''
			RETURNING true`, r.ID, summary, handoff.Branch, handoff.Commit)
		if err != nil || !first {
			return false, fault.While("recording the landing", err)
		}
		return true, tasks.Remark(tx, r.TaskID, summary)
	})
	return err
}
