package runs

import (
	"context"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Heartbeat renews a run's lease, and returns it with the comments that are new to the caller. It waits for the
// plan's lock only to answer a lander's word on its push.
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
		return writeToRun(ctx, s, by, r, func(tx *journal.Tx) (wire.Run, error) { return renew(tx, r, in) })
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
	comments, seq, err := store.LatestRemarks(tx, r.TaskID, before.Seq, contextItems)
	if err != nil {
		return wire.Run{}, err
	}
	var renewed row
	err = tx.ExecReturning(&renewed, `
		UPDATE runs
		SET lease_expires_at = `+renewedLease+`, note = coalesce(nullif($2, ''), note), `+cursor+` = $3,
		    input_tokens = greatest(input_tokens, $4), output_tokens = greatest(output_tokens, $5), cost_usd = greatest(cost_usd, $6)
		WHERE id = $1
		RETURNING `+runFields, r.ID, in.Note, seq, in.Usage.InputTokens, in.Usage.OutputTokens, in.Usage.CostUSD)
	if err != nil {
		return wire.Run{}, fault.While("renewing the lease", err)
	}
	if renewed.Note != before.Note {
		err = queueNote(tx, renewed)
	}
	run := renewed.run()
	for _, comment := range slices.Backward(comments) {
		if comment.AuthorID != r.ID { // the worker knows what it said
			run.Comments = append(run.Comments, comment)
		}
	}
	return run, err
}
