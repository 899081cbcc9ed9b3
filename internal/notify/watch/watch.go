// Package watch knows whom a task concerns: who watches it, who asked for it, and who gets its reviews first. It learns
// that by following each plan's log from a stored cursor, so a write does nothing for it.
package watch

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Me stands for the caller, wherever a person is named.
const Me = "me"

// Service keeps the watchers of tasks.
type Service struct {
	db      *db.DB
	queries *queries.Service
}

// New returns a Service.
func New(database *db.DB, q *queries.Service) *Service { return &Service{db: database, queries: q} }

// List returns those who watch a task and may see it, and who gets its reviews first.
func (s *Service) List(ctx context.Context, by auth.Actor, taskID string) (wire.Watchers, error) {
	list := wire.Watchers{Items: []wire.Watcher{}}
	task, err := s.queries.Brief(ctx, by, taskID)
	if err != nil {
		return list, err
	}
	s.CatchUp(ctx, task.PlanID)
	err = s.db.Select(ctx, &list.Items, `
		SELECT p.id AS person_id, p.name FROM watchers w JOIN people p ON p.id = w.person_id
		WHERE w.task_id = $1 AND w.watching AND `+auth.RoleOfPerson("w.plan_id")+` IS NOT NULL
		ORDER BY p.name LIMIT $2`, task.ID, pager.MaxItems)
	if err == nil {
		_, err = s.db.Find(ctx, &list, `SELECT name AS reviewer, named FROM (`+Reviewer("$1", "$2")+`) first`, task.PlanID, task.ID)
	}
	return list, fault.While("reading the task's watchers", err)
}

// Start has a person watch a task from now on. Members may do so for others, unless those have stopped by themselves.
func (s *Service) Start(ctx context.Context, by auth.Actor, taskID, person string) (wire.Watcher, error) {
	task, who, err := s.find(ctx, by, taskID, person, wire.RoleMember)
	if err != nil {
		return who.Watcher, err
	}
	if !who.Sees {
		return who.Watcher, fault.Conflict("no_access", "%s cannot see this plan; an admin of the plan can give them a role", who.Name)
	}
	started, err := s.db.Find(ctx, new(bool), `
		INSERT INTO watchers AS w (plan_id, task_id, person_id, read_seq) SELECT id, $2, $3, seq FROM plans WHERE id = $1
		ON CONFLICT (task_id, person_id, plan_id) DO UPDATE
			SET watching = true, own_choice = false, read_seq = CASE WHEN w.watching THEN w.read_seq ELSE excluded.read_seq END
			WHERE $4 OR NOT w.own_choice
		RETURNING true`, task.PlanID, task.ID, who.PersonID, who.PersonID == by.ID)
	if err == nil && !started {
		return who.Watcher, fault.Conflict("stopped_watching", "%s has stopped watching this card, and only they can start again; mention them instead", who.Name)
	}
	return who.Watcher, fault.While("adding a watcher", err)
}

// Stop ends a person's watching, which no comment, mention or assignment then starts again. A plan's admins may do so for others.
func (s *Service) Stop(ctx context.Context, by auth.Actor, taskID, person string) error {
	task, who, err := s.find(ctx, by, taskID, person, wire.RoleAdmin)
	if err != nil {
		return err
	}
	return fault.While("removing a watcher", s.db.Exec(ctx, `
		INSERT INTO watchers AS w (plan_id, task_id, person_id, read_seq, watching, own_choice) VALUES ($1, $2, $3, 0, false, $4)
		ON CONFLICT (task_id, person_id, plan_id) DO UPDATE SET watching = false, own_choice = w.own_choice OR $4`,
		task.PlanID, task.ID, who.PersonID, who.PersonID == by.ID))
}

type candidate struct {
	wire.Watcher
	Sees bool `db:"sees"`
}

// find returns a task, and the person with an id, an email or a name. To name anyone but themselves, the actor needs
// the role forOthers.
func (s *Service) find(ctx context.Context, by auth.Actor, taskID, person string, forOthers wire.Role) (task wire.Task, who candidate, err error) {
	if task, err = s.queries.Brief(ctx, by, taskID); err != nil {
		return task, who, err
	}
	if person == Me {
		if !by.IsPerson() {
			return task, who, fault.Forbidden("forbidden", "only people watch cards; sign in, or use a person token")
		}
		person = by.ID
	}
	name := input.Storable(person)
	found, err := s.db.Find(ctx, &who, `
		SELECT id AS person_id, name, `+auth.RoleOfPerson("$1")+` IS NOT NULL AS sees FROM people p
		WHERE id = $2 OR email = $3 OR name = $4 ORDER BY name = $4 LIMIT 1`, task.PlanID, name, auth.FoldEmail(name), name)
	if err != nil {
		return task, who, fault.While("finding the person", err)
	}
	if who.PersonID != by.ID {
		if err := by.Can(forOthers, task.PlanID); err != nil {
			return task, candidate{}, err
		}
	}
	if !found {
		missing := fault.NotFound("person")
		missing.Detail = "nobody has the id, email or name " + say.Quote(person) + "; for yourself, say " + Me
		return task, who, missing
	}
	s.CatchUp(ctx, task.PlanID)
	return task, who, nil
}
