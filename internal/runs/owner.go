package runs

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

const headFields = `id, plan_id, task_id, kind, agent, claimer_id, supervised, handoff_due, outcome IS NOT NULL AS ended, lease_s,
	date_part('epoch', lease_expires_at - now()) AS lease_left_s, start_seq, step_revision`

// head is enough of a run to say who may write to it, and whether it has news.
type head struct {
	ID           string       `db:"id"`
	PlanID       string       `db:"plan_id"`
	TaskID       string       `db:"task_id"`
	Kind         wire.RunKind `db:"kind"`
	Agent        string       `db:"agent"`
	ClaimerID    string       `db:"claimer_id"`
	Supervised   bool         `db:"supervised"`
	HandoffDue   bool         `db:"handoff_due"`
	Ended        bool         `db:"ended"`
	LeaseS       int          `db:"lease_s"`
	LeaseLeftS   float64      `db:"lease_left_s"`
	StartSeq     int64        `db:"start_seq"`
	StepRevision int64        `db:"step_revision"`
}

func (r head) leaseLeft() time.Duration { return time.Duration(r.LeaseLeftS * float64(time.Second)) }

func (s *Service) findHead(ctx context.Context, by auth.Actor, id string) (r head, err error) {
	if ident.Valid(id) {
		if _, err := s.db.Find(ctx, &r, `SELECT `+headFields+` FROM runs WHERE id = $1`, id); err != nil {
			return head{}, err
		}
	}
	if r.ID == "" || !by.Sees(r.PlanID) {
		return head{}, fault.NotFound("run")
	}
	return r, nil
}

// findOwn returns a run that the actor may write to.
func (s *Service) findOwn(ctx context.Context, by auth.Actor, id string) (head, error) {
	r, err := s.findHead(ctx, by, id)
	if err != nil {
		return r, err
	}
	return r, r.checkOwner(by)
}

func (r head) checkOwner(by auth.Actor) error {
	if by.RunID == r.ID {
		return nil
	}
	if err := by.Can(wire.RoleMember, r.PlanID); err != nil { // the claimer may have lost the role since
		return err
	}
	if by.CredentialID != r.ClaimerID && by.RoleOn(r.PlanID) != wire.RoleAdmin {
		return fault.Forbidden("forbidden", "only the run's claimer, its own token or an admin may write to it")
	}
	return nil
}

// checkRunner allows the run's claimer, and its agent under another token, which a runner has once it starts again.
func (r head) checkRunner(by auth.Actor) error {
	if err := by.Can(wire.RoleMember, r.PlanID); err != nil {
		return err
	}
	sameAgent := by.Kind == wire.Agent && by.Name == r.Agent
	if by.CredentialID != r.ClaimerID && !sameAgent {
		return fault.Forbidden("forbidden", "only the run's claimer, or an agent's token with the name of the run's agent, may report its work")
	}
	return nil
}

// access is for a write to a run that findOwn has allowed. A run may end in a plan that was archived under it.
func access(by auth.Actor, r head) journal.Access {
	return journal.Access{By: by, PlanID: r.PlanID, Role: wire.RoleViewer, EvenArchived: true}
}
