package team

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

const maxLive = 1000

type negotiation struct {
	wire.Negotiation
	seq int64
}

type negotiationRow struct {
	Seq  int64                     `db:"seq"`
	Body db.JSON[wire.Negotiation] `db:"body"`
}

func (r negotiationRow) negotiation() *negotiation { return &negotiation{r.Body.V, r.Seq} }

func findNegotiation(r db.Reader, planID, id string) (*negotiation, error) {
	var row negotiationRow
	if ident.Valid(id) {
		if found, err := r.Find(&row, `SELECT seq, body FROM negotiations WHERE id = $1 AND plan_id = $2`, id, planID); found || err != nil {
			return row.negotiation(), err
		}
	}
	return row.negotiation(), fault.NotFound("negotiation")
}

func (n *negotiation) motion(r db.Reader, planID string) (wire.Motion, error) {
	var motion db.JSON[wire.Motion]
	_, err := r.Find(&motion, `SELECT motion FROM negotiations WHERE id = $1 AND plan_id = $2`, n.ID, planID)
	return motion.V, err
}

func checkRoom(tx *journal.Tx) error {
	var live int
	if _, err := tx.Find(&live, `SELECT count(*) FROM negotiations WHERE plan_id = $1 AND live`, tx.Plan.ID); err != nil || live < maxLive {
		return err
	}
	return fault.Conflict("too_many", "the plan has %d open negotiations; close some, or let them expire", live)
}

func (n *negotiation) live() bool {
	return n.State == wire.NegotiationOpen || n.State == wire.NegotiationHeld
}

// checkLive goes by the deadline too, which the sweeper may not have got to.
func (n *negotiation) checkLive(now time.Time) error {
	switch {
	case n.State == wire.NegotiationExpired, !now.Before(n.Deadline):
		return fault.Conflict("too_late", "the %s's deadline passed at %s", n.Kind, n.Deadline.Format(time.RFC3339))
	case !n.live():
		return fault.Conflict("too_late", "the %s is over: %s", n.Kind, n.Outcome)
	}
	return nil
}

// store writes a negotiation. Its motion is written once, and then kept apart.
func (n *negotiation) store(tx *journal.Tx) error {
	motion := n.Motion
	n.Motion = wire.Motion{}
	return tx.Exec(`
		INSERT INTO negotiations (plan_id, id, seq, live, deadline, body, motion) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (id, plan_id) DO UPDATE SET live = $4, deadline = $5, body = $6`,
		tx.Plan.ID, n.ID, n.seq, n.live(), n.Deadline, db.JSON[wire.Negotiation]{V: n.Negotiation}, db.JSON[wire.Motion]{V: motion})
}

// end is the one place where a negotiation ends, and lets go of what it held.
func (n *negotiation) end(tx *journal.Tx, state wire.NegotiationState, outcome string) error {
	n.State, n.Outcome = state, outcome
	switch err := n.store(tx); {
	case err != nil:
		return err
	case n.Kind == wire.ALease:
		return grant(tx)
	case n.Borrowed && n.Winner == "":
		return n.giveBack(tx)
	}
	return nil
}

// conclude ends a negotiation, and tells those who took part.
func (n *negotiation) conclude(tx *journal.Tx, state wire.NegotiationState, outcome string) error {
	news := wire.Message{Type: wire.StatusUpdate, TaskID: n.TaskID, NegotiationID: n.ID, Resource: n.Resource, Body: outcome}
	if n.Kind == wire.AnOffer || n.Kind == wire.ALease {
		news.To = n.From
	}
	post(tx, news)
	return n.end(tx, state, outcome)
}

// Negotiation returns one, with what it proposes.
func (s *Service) Negotiation(ctx context.Context, by auth.Actor, planID, id string) (out wire.Negotiation, err error) {
	err = s.view(ctx, by, planID, func(r db.Reader, _ journal.Plan) error {
		n, err := findNegotiation(r, planID, id)
		if out = n.Negotiation; err == nil {
			out.Motion, err = n.motion(r, planID)
		}
		return err
	})
	return out, err
}

func liveNegotiations(r db.Reader, planID string, after int64, limit int) (rows []negotiationRow, err error) {
	err = r.Select(&rows, `SELECT seq, body FROM negotiations WHERE plan_id = $1 AND live AND seq > $2 ORDER BY seq LIMIT $3`, planID, after, limit)
	return rows, err
}

// Negotiations returns a page of those that have not ended, oldest first.
func (s *Service) Negotiations(ctx context.Context, by auth.Actor, planID string, paging wire.Paging) (list wire.List[wire.Negotiation], err error) {
	var after int64
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	err = s.view(ctx, by, planID, func(r db.Reader, _ journal.Plan) error {
		rows, err := liveNegotiations(r, planID, after, limit+1)
		list = pager.ListOf(rows[:min(limit, len(rows))], len(rows) > limit,
			func(r negotiationRow) wire.Negotiation { return r.Body.V }, func(r negotiationRow) int64 { return r.Seq })
		return err
	})
	return list, err
}
