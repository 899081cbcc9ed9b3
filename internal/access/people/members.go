package people

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// Members returns a page of the people who were given a role on a plan, by email.
func (s *Service) Members(ctx context.Context, by auth.Actor, planID string, paging wire.Paging) (list wire.List[wire.Member], err error) {
	if _, err := journal.ReadPlanAs(ctx, s.db.Querier, by, wire.RoleAdmin, planID); err != nil {
		return list, err
	}
	var after pager.NamePosition
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	var rows []wire.Member
	err = s.db.Select(ctx, &rows, `
		SELECT m.person_id, p.name, p.email, m.role, p.active
		FROM members m JOIN people p ON p.id = m.person_id
		WHERE m.plan_id = $1 AND p.email > $2
		ORDER BY p.email LIMIT $3`, planID, after.Name(), limit+1)
	return pager.PageOf(rows, limit,
		func(m wire.Member) wire.Member { return m },
		func(m wire.Member) pager.NamePosition { return pager.NamePosition(m.Email) }), err
}

// SetMember gives a person, named by id or email, a role on a plan.
func (s *Service) SetMember(ctx context.Context, by auth.Actor, planID, ref string, in wire.Membership) (wire.Member, error) {
	return s.changeMember(ctx, by, planID, ref, in.Role, func(tx *journal.Tx, person row) error {
		if err := input.CheckChoice("role", in.Role, wire.Roles); err != nil {
			return err
		}
		err := tx.Exec(`
			INSERT INTO members (plan_id, person_id, role) VALUES ($1, $2, $3)
			ON CONFLICT (plan_id, person_id) DO UPDATE SET role = $3`, planID, person.ID, in.Role)
		if err != nil {
			return err
		}
		return auth.Record(tx.Exec, by, auth.Act{Action: "member.set", Subject: person.Email, PlanID: planID, Detail: "as " + string(in.Role)})
	})
}

// RemoveMember takes a person's role on a plan away. On an open plan they keep their role on the server.
func (s *Service) RemoveMember(ctx context.Context, by auth.Actor, planID, ref string) error {
	_, err := s.changeMember(ctx, by, planID, ref, "", func(tx *journal.Tx, person row) error {
		var role wire.Role
		err := tx.ExecReturning(&role, `DELETE FROM members WHERE plan_id = $1 AND person_id = $2 RETURNING role`, planID, person.ID)
		if err != nil || role == "" {
			return err
		}
		return auth.Record(tx.Exec, by, auth.Act{Action: "member.removed", Subject: person.Email, PlanID: planID, Detail: "was " + string(role)})
	})
	return err
}

func (s *Service) changeMember(ctx context.Context, by auth.Actor, planID, ref string, role wire.Role, change func(*journal.Tx, row) error) (wire.Member, error) {
	access := journal.AsAdmin(by, planID)
	member, err := journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (none wire.Member, err error) {
		person, err := find(tx, ref)
		if err != nil {
			return none, err
		}
		// An admin of the server is admin of every plan, and so may leave one without another.
		if role != wire.RoleAdmin && by.CanEverywhere(wire.RoleAdmin) != nil {
			if err := keepAPlanAdmin(tx, person); err != nil {
				return none, err
			}
		}
		if err := auth.BeginChange(tx.Exec); err != nil {
			return none, err
		}
		return wire.Member{PersonID: person.ID, Name: person.Name, Email: person.Email, Role: role, Active: person.Active}, change(tx, person)
	})
	if err == nil {
		s.auth.Changed(ctx)
	}
	return member, err
}

func keepAPlanAdmin(tx *journal.Tx, leaving row) error {
	var admins []string
	err := tx.Select(&admins, `
		SELECT person_id FROM members m
		WHERE plan_id = $1 AND role = 'admin' AND (SELECT active FROM people WHERE id = m.person_id)
		LIMIT 2`, tx.Plan.ID)
	if len(admins) == 1 && admins[0] == leaving.ID {
		return fault.Conflict("last_admin", "%s is the plan's last admin; make someone else its admin first", leaving.Name)
	}
	return err
}
