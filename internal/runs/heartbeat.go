package runs

import (
	"context"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Heartbeat renews a run's lease, and returns it with the comments that are new to the caller. It takes the
// plan's lock only for a new note, which viewers must be told of, and for a lander's word on its push.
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
	noted := in.Note != "" && in.Note != r.Note
	if !noted && !in.Pushing.Given {
		return journal.Once(ctx, s.journal, by, func(tx *journal.Tx) (wire.Run, error) { return renew(tx, id, in) })
	}
	return journal.Write(ctx, s.journal, access(by, r), func(tx *journal.Tx) (wire.Run, error) {
		run, err := renew(tx, id, in)
		if err == nil && in.Pushing.Given {
			err = notePush(tx, r.TaskID, in.Pushing.Value)
		}
		if err == nil && noted {
			err = tx.EmitData(wire.RunNoted, r.TaskID, wire.RunEvent{RunID: id, Agent: r.Agent, Attempt: r.Attempt, Note: in.Note})
		}
		return run, err
	})
}

func notePush(tx *journal.Tx, taskID string, underWay bool) error {
	task, err := tasks.Load(tx, taskID)
	if err == nil {
		_, err = tasks.Apply(tx, task, board.Push{UnderWay: underWay})
	}
	return err
}

func renew(tx *journal.Tx, id string, in wire.Heartbeat) (wire.Run, error) {
	r, err := lockOpen(tx, id)
	if err != nil {
		return wire.Run{}, err
	}
	// A runner and its worker each have a place in the comments, so that neither takes the other's.
	cursor := "claimer_seq"
	if tx.By.RunID == id {
		cursor = "worker_seq"
	}
	var seq int64
	if _, err := tx.Find(&seq, `SELECT `+cursor+` FROM runs WHERE id = $1`, id); err != nil {
		return wire.Run{}, err
	}
	comments, seq, err := store.LatestComments(tx, r.TaskID, seq, contextItems)
	if err != nil {
		return wire.Run{}, err
	}
	err = tx.ExecReturning(&r, `
		UPDATE runs
		SET lease_expires_at = least(cutoff_at, clock_timestamp() + make_interval(secs => lease_s)),
		    note = coalesce(nullif($2, ''), note), `+cursor+` = $3,
		    input_tokens = greatest(input_tokens, $4), output_tokens = greatest(output_tokens, $5), cost_usd = greatest(cost_usd, $6)
		WHERE id = $1
		RETURNING `+runFields, id, in.Note, seq, in.Usage.InputTokens, in.Usage.OutputTokens, in.Usage.CostUSD)
	run := r.run()
	for _, comment := range slices.Backward(comments) {
		if comment.AuthorID != id { // the worker knows what it said
			run.Comments = append(run.Comments, comment)
		}
	}
	return run, err
}
