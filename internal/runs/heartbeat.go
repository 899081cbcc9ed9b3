package runs

import (
	"context"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Heartbeat renews a run's lease, and returns it with the comments that are new to the caller. It waits for the
// plan's lock only to answer a lander's word on its push, or to end a run that has taken its task to its budget.
func (s *Service) Heartbeat(ctx context.Context, by auth.Actor, id string, in wire.Heartbeat) (wire.Run, error) {
	r, err := s.findOwn(ctx, by, id)
	if err != nil {
		return wire.Run{}, err
	}
	if err := board.CheckUsage(in.Usage); err != nil {
		return wire.Run{}, err
	}
	if _, err := s.agents.Seen(ctx, r.Agent); err != nil {
		return wire.Run{}, err
	}
	in.Note = say.Cut(strings.Join(strings.Fields(input.Storable(in.Note)), " "), board.MaxNoteChars)
	if !in.Pushing.Given {
		run, err := writeToRun(ctx, s, by, r, func(tx *journal.Tx) (wire.Run, error) { return renew(tx, r, in) })
		if err != nil {
			return run, err
		}
		return s.holdToBudget(ctx, run)
	}
	return s.writeKeepingLease(ctx, by, r, func(tx *journal.Tx) (wire.Run, error) {
		run, err := renew(tx, r, in)
		if err != nil {
			return run, err
		}
		return run, notePush(tx, r.TaskID, in.Pushing.Value)
	})
}

func notePush(tx *journal.Tx, taskID string, underWay bool) error {
	task, err := tasks.Load(tx, taskID)
	if err == nil {
		_, err = tasks.Apply(tx, task, board.Push{UnderWay: underWay})
	}
	return err
}

func renew(tx *journal.Tx, r head, in wire.Heartbeat) (wire.Run, error) {
	// A runner and its worker each have a place in the comments, so that neither takes the other's.
	cursor := "claimer_seq"
	if tx.By.RunID == r.ID {
		cursor = "worker_seq"
	}
	var before struct {
		Note string `db:"note"`
		Seq  int64  `db:"seq"`
	}
	if err := lockOpen(tx, &before, `note, `+cursor+` AS seq`, r.ID); err != nil {
		return wire.Run{}, err
	}
	comments, at, err := handOver(tx, r, before.Seq, in.Cursor)
	if err != nil {
		return wire.Run{}, err
	}
	var renewed row
	err = tx.ExecReturning(&renewed, `
		UPDATE runs
		SET lease_expires_at = `+renewedLease+`, note = coalesce(nullif($2, ''), note), `+cursor+` = $3, `+store.RaiseUsage(4)+`
		WHERE id = $1
		RETURNING `+runFields, store.WithUsage(in.Usage, r.ID, in.Note, at.Seq)...)
	if err != nil {
		return wire.Run{}, fault.While("renewing the lease", err)
	}
	if renewed.Note != before.Note {
		err = queueNote(tx, renewed)
	}
	run := renewed.run()
	if run.Cursor = pager.Cursor(at); len(comments) > 0 {
		run.Comments = comments
	}
	return run, err
}

// handOver returns the comments that follow a heartbeat's cursor or, if it has none, the seq that the caller was last given.
// They are delivered if the caller is the worker itself. A runner says for itself when its agent has had them.
func handOver(tx *journal.Tx, r head, lastGiven int64, cursor wire.Optional[string]) (comments []wire.Comment, at place, err error) {
	at.Seq = lastGiven
	if cursor.Given {
		if at, err = placeOf(cursor.Value, r); err != nil {
			return nil, at, err
		}
	}
	comments, at.Seq, err = unread(tx, r, at.Seq)
	isWorker := tx.By.RunID == r.ID || !r.Supervised && tx.By.CredentialID == r.ClaimerID
	if err == nil && isWorker && r.Kind == wire.RunWork {
		err = store.MarkDelivered(tx, r.TaskID, idsOf(comments), at.Seq)
	}
	return comments, at, err
}
