package documents

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// sessionPrefix starts the name of a session plan. A named document cannot have its dot.
const sessionPrefix = "session."

// SessionRef names the plan of the caller's session: its run, or else its credential with an id of its
// own choosing. No caller can name another's.
func SessionRef(by auth.Actor, planID, sessionID string) Ref {
	if by.RunID != "" {
		return Ref{PlanID: planID, session: "run " + by.RunID}
	}
	return Ref{PlanID: planID, session: fmt.Sprintf("%s %x", by.CredentialID, sha256.Sum256([]byte(sessionID)))}
}

// WriteSessionPlan replaces the plan that a SessionRef names. One that has become a named document stays
// as it is, and the session starts another.
func (s *Service) WriteSessionPlan(ctx context.Context, by auth.Actor, ref Ref, in wire.SessionPlanWrite) (wire.Doc, error) {
	return compose(ctx, s, by, ref.PlanID, func(tx *journal.Tx) (wire.Doc, error) {
		r, err := lookUp(tx, by, ref)
		if err := cmp.Or(err, input.CheckFilled("content", in.Content)); err != nil {
			return wire.Doc{}, err
		}
		if !r.private() {
			if err := tx.Exec(`UPDATE docs SET session = NULL WHERE id = $1`, r.ID); err != nil {
				return wire.Doc{}, err
			}
			r = blank(tx)
			r.Name, r.Session = sessionPrefix+r.ID, &ref.session
		}
		return revise(tx, r, wire.DocWrite{Content: wire.Set(in.Content)})
	})
}

// GetJudged is Await, with the text.
func (s *Service) GetJudged(ctx context.Context, by auth.Actor, ref Ref, waitS float64) (wire.Doc, error) {
	info, err := s.Await(ctx, by, ref, waitS)
	if err != nil {
		return wire.Doc{}, err
	}
	// The wait may have ended with ctx, as when the server drains.
	text, err := textAt(s.db.With(context.WithoutCancel(ctx)), row{ID: info.ID}, info.Revision)
	return wire.Doc{DocInfo: info, Content: text}, err
}

// Sweep deletes the session plans that nobody has touched for 30 days. An approved one has a name, and stays;
// so does one that an unfinished planning task links to.
func (s *Service) Sweep(ctx context.Context) error {
	return s.db.Exec(ctx, `
		DELETE FROM docs WHERE (id, plan_id) IN (
			SELECT id, plan_id FROM docs d
			WHERE name LIKE 'session.%' AND updated_at < now() - interval '30 days'
			  AND NOT EXISTS (SELECT FROM tasks WHERE id = d.task_id AND doc = d.name AND state <> 'done' AND NOT archived)
			LIMIT 1000 FOR UPDATE SKIP LOCKED)`)
}
