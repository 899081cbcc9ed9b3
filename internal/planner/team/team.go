// Package team holds the operations by which people and agents share out a plan's work: the planner,
// resources, messages and the negotiations that they carry.
package team

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/charts"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Service plans a team's work, and carries its messages.
type Service struct {
	db      *db.DB
	journal *journal.Journal
	feed    *feed.Feed
	docs    *documents.Service
	charts  *charts.Service
	gains   *lru.Cache[planMoment, []wire.Gain]
	// turns holds a place for each plan that is being read and worked out.
	turns chan struct{}
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal, f *feed.Feed, d *documents.Service, c *charts.Service) *Service {
	gains, _ := lru.New[planMoment, []wire.Gain](keptGains) // it fails only for a size below 1
	return &Service{db: database, journal: j, feed: f, docs: d, charts: c, gains: gains, turns: make(chan struct{}, maxAtOnce)}
}

// view reads a plan that the actor sees, at one moment.
func (s *Service) view(ctx context.Context, by auth.Actor, planID string, read func(db.Reader, journal.Plan) error) error {
	return s.db.Snapshot(ctx, func(q db.Querier) error {
		plan, err := journal.ReadPlan(ctx, q, by, planID)
		if err != nil {
			return err
		}
		return read(q.With(ctx), plan)
	})
}

func member(by auth.Actor, planID string) journal.Access {
	return journal.Access{By: by, PlanID: planID, Role: wire.RoleMember}
}
