package team

import (
	"context"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Holding is how many of a plan's tasks someone has yet to do.
type Holding struct {
	PlanID   string `db:"plan_id"`
	PlanName string `db:"plan_name"`
	Tasks    int    `db:"tasks"`
}

// WouldFree returns what Leave would free, plan by plan.
func (s *Service) WouldFree(ctx context.Context, by auth.Actor, name string) ([]Holding, error) {
	var held []Holding
	err := s.db.Select(ctx, &held, `
		SELECT plan_id, p.name AS plan_name, tasks
		FROM (SELECT plan_id, count(*) AS tasks FROM tasks WHERE `+hasWork+` GROUP BY plan_id) held
		JOIN plans p ON p.id = plan_id AND NOT p.archived ORDER BY p.name`, name)
	held = slices.DeleteFunc(held, func(h Holding) bool { return by.Can(wire.RoleMember, h.PlanID) != nil })
	return held, fault.While("counting someone's tasks", err)
}
