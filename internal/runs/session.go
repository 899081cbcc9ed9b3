package runs

import (
	"cmp"
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const maxSessionBytes = 1000 // of each field

// SetSession records the session that an open run works in.
func (s *Service) SetSession(ctx context.Context, by auth.Actor, id string, in wire.AgentSession) (wire.Run, error) {
	r, err := s.findForRunner(ctx, by, id)
	if err != nil {
		return wire.Run{}, err
	}
	err = cmp.Or(input.CheckText("id", in.ID, maxSessionBytes), input.CheckText("program", in.Program, maxSessionBytes),
		input.CheckText("machine", in.Machine, maxSessionBytes))
	if err != nil {
		return wire.Run{}, err
	}
	in.Note = say.Cut(input.Storable(in.Note), board.MaxNoteChars)
	return writeToRun(ctx, s, by, r, func(tx *journal.Tx) (wire.Run, error) {
		if err := lockOpen(tx, new(string), "id", id); err != nil {
			return wire.Run{}, err
		}
		var stored row
		err := tx.ExecReturning(&stored, `UPDATE runs SET session = $2 WHERE id = $1 RETURNING `+runFields, id, db.JSON[wire.AgentSession]{V: in})
		return stored.run(), fault.While("storing the run's session", err)
	})
}

// earlierSession returns the session that a task's work was last done in, unless that work was discarded. runs are newest first.
func earlierSession(task wire.Task, runs []row) *wire.EarlierSession {
	for _, r := range runs {
		if session := r.Session.V; r.Kind == wire.RunWork && r.Attempt >= task.FreshFrom && session != nil && session.ID != "" {
			return &wire.EarlierSession{AgentSession: *session, RunID: r.ID, Agent: r.Agent}
		}
	}
	return nil
}
