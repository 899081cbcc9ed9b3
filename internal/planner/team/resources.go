package team

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/runs"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxResources  = 1000
	maxUnits      = 1_000_000
	defaultLeaseS = 300
	maxLeaseS     = 24 * 3600
)

func spare(r wire.Resource) int { return r.Units - len(r.Holders) }

// Resources returns a page of a plan's resources that are declared, held or asked for.
func (s *Service) Resources(ctx context.Context, by auth.Actor, planID string, paging wire.Paging) (list wire.List[wire.Resource], err error) {
	var after pager.NamePosition
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	err = s.view(ctx, by, planID, func(r db.Reader, _ journal.Plan) error {
		all, err := runs.Resources(planID, r)
		all = slices.DeleteFunc(all, func(r wire.Resource) bool { return r.Name <= after.Name() })
		list = pager.ListOf(all[:min(limit, len(all))], len(all) > limit,
			func(r wire.Resource) wire.Resource { return r }, func(r wire.Resource) pager.NamePosition { return pager.NamePosition(r.Name) })
		return err
	})
	return list, err
}

// Declare says how many units a resource has. Lowering them takes nothing from those who hold it.
func (s *Service) Declare(ctx context.Context, by auth.Actor, planID, name string, in wire.ResourceUnits) (wire.Resource, error) {
	return s.changeResource(ctx, by, planID, name, func(tx *journal.Tx, key string) error {
		units, err := input.Within("units", 0, maxUnits)(in.Units.Or(1))
		if err != nil {
			return err
		}
		var others int
		if _, err := tx.Find(&others, `SELECT count(*) FROM resources WHERE plan_id = $1 AND name <> $2`, planID, key); err != nil || others >= maxResources {
			return cmp.Or[error](err, fault.Conflict("too_many", "the plan has %d resources; remove one first", others))
		}
		return tx.Exec(`
			INSERT INTO resources (plan_id, name, units) VALUES ($1, $2, $3)
			ON CONFLICT (plan_id, name) DO UPDATE SET units = $3`, planID, key, units)
	})
}

// Forget undoes Declare, so that the resource has one unit if anything names it.
func (s *Service) Forget(ctx context.Context, by auth.Actor, planID, name string) (wire.Resource, error) {
	return s.changeResource(ctx, by, planID, name, func(tx *journal.Tx, key string) error {
		return tx.Exec(`DELETE FROM resources WHERE plan_id = $1 AND name = $2`, planID, key)
	})
}

func (s *Service) changeResource(ctx context.Context, by auth.Actor, planID, name string, change func(tx *journal.Tx, key string) error) (wire.Resource, error) {
	return journal.Write(ctx, s.journal, member(by, planID), func(tx *journal.Tx) (now wire.Resource, err error) {
		if !tx.By.Trusted() {
			return now, fault.Forbidden("forbidden", "only people and admin tokens may say how many units there are; ask one")
		}
		clean, err := input.CleanName("name", name)
		if err != nil {
			return now, err
		}
		key := board.ResourceKey(clean)
		if err := change(tx, key); err != nil {
			return now, err
		}
		if err := grant(tx); err != nil {
			return now, err
		}
		all, err := runs.Resources(planID, tx)
		now = wire.Resource{Name: key, Units: 1, Holders: []wire.Holder{}, Waiting: []string{}}
		if i := slices.IndexFunc(all, func(r wire.Resource) bool { return r.Name == key }); i >= 0 {
			now = all[i]
		}
		return now, cmp.Or(err, tx.EmitData(wire.ResourceUpdated, "", now))
	})
}

func (m *sending) lease(fallback int) (int, error) {
	return input.Within("lease_s", 1, maxLeaseS)(m.LeaseS.Or(fallback))
}

// request asks for a unit of a resource, and takes it at once if it is the sender's turn.
func (m *sending) request() error {
	name, err := input.CleanName("resource", m.Resource)
	seconds, badLease := m.lease(defaultLeaseS)
	if err := cmp.Or(err, badLease, m.open(wire.ALease)); err != nil {
		return err
	}
	m.in.Resource, m.in.LeaseS = board.ResourceKey(name), seconds
	m.say("asks for %s", m.in.Resource)
	if err := m.in.store(m.tx); err != nil {
		return err
	}
	return grant(m.tx)
}

func (m *sending) renew() (err error) {
	n := m.in
	switch {
	case n.Kind != wire.ALease:
		return fault.Invalid("reply_to", "invalid_value", "is no request for a resource; leave it out to make one")
	case n.From != m.From:
		return fault.Forbidden("forbidden", "the lease is %s's, and only they may renew it", n.From)
	case n.State == wire.NegotiationOpen:
		return fault.Conflict("not_held", "%s has not been granted yet; wait for the resource_grant", n.Resource)
	}
	if n.LeaseS, err = m.lease(n.LeaseS); cmp.Or(n.checkLive(m.tx.Now), err) != nil {
		return cmp.Or(n.checkLive(m.tx.Now), err)
	}
	m.To = auth.Server.Name
	m.say("renews its lease on %s", n.Resource)
	return n.hold(m.tx)
}

func (n *negotiation) hold(tx *journal.Tx) error {
	n.State, n.Deadline = wire.NegotiationHeld, tx.Now.Add(time.Duration(n.LeaseS)*time.Second)
	post(tx, wire.Message{
		Type: wire.ResourceGrant, To: n.From, NegotiationID: n.ID, Resource: n.Resource, Deadline: new(n.Deadline),
		Body: fmt.Sprintf("%s has %s for %d s", n.From, n.Resource, n.LeaseS),
	})
	return n.store(tx)
}

// grant gives the spare units of each resource to those who wait, in their turn.
func grant(tx *journal.Tx) error {
	all, err := runs.Resources(tx.Plan.ID, tx)
	if err != nil {
		return err
	}
	for _, r := range all {
		if len(r.Waiting) == 0 || spare(r) <= 0 {
			continue
		}
		var next []negotiationRow
		err := tx.Select(&next, `
			SELECT seq, body FROM negotiations
			WHERE plan_id = $1 AND live AND deadline > $2 AND body ->> 'state' = 'open' AND body ->> 'resource' = $3
			ORDER BY seq LIMIT $4`, tx.Plan.ID, tx.Now, r.Name, spare(r))
		if err != nil {
			return err
		}
		for _, row := range next {
			if err := row.negotiation().hold(tx); err != nil {
				return err
			}
		}
	}
	return nil
}
