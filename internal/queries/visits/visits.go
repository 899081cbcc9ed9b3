// Package visits knows who is looking at a plan, and what has changed since each last did. Both are kept in
// the database, so every server agrees. Neither is in the plan's log.
package visits

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

const (
	newsReach   = 2000 // events
	maxVisitors = 100
)

// Service records and reads visits.
type Service struct{ db *db.DB }

// New returns a Service.
func New(database *db.DB) *Service { return &Service{db: database} }

// Record notes where a person is looking, and returns everyone who is.
func (s *Service) Record(ctx context.Context, by auth.Actor, planID string, in wire.Visit) (list wire.List[wire.Visitor], err error) {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, by, planID)
	switch {
	case err != nil:
		return list, err
	case !by.IsPerson():
		return list, fault.Forbidden("forbidden", "only people are shown as looking at a plan; an agent's runs show where it is")
	case in.TaskID != "" && !ident.Valid(in.TaskID):
		return list, board.UnknownTask("task_id", in.TaskID)
	}
	err = s.db.Exec(ctx, `
		INSERT INTO visits AS v (plan_id, person_id, task_id, seq, present, seen_at) VALUES ($1, $2, $3, $4, $5, now())
		ON CONFLICT (plan_id, person_id) DO UPDATE SET task_id = $3, seq = least(greatest(v.seq, $4), $6), present = $5, seen_at = now()`,
		planID, by.ID, in.TaskID, min(max(in.Seq, 0), plan.Seq), !in.Leaving, plan.Seq)
	if err != nil {
		return list, err
	}
	return s.Visitors(ctx, by, planID)
}

// Visitors lists the people who are looking at a plan, by name.
func (s *Service) Visitors(ctx context.Context, by auth.Actor, planID string) (wire.List[wire.Visitor], error) {
	list := wire.List[wire.Visitor]{Items: []wire.Visitor{}}
	_, err := journal.ReadPlan(ctx, s.db.Querier, by, planID)
	if err == nil {
		err = s.db.Select(ctx, &list.Items, `
			SELECT p.id, p.name, v.task_id AS taskid FROM visits v JOIN people p ON p.id = v.person_id
			WHERE v.plan_id = $1 AND v.present AND v.seen_at > now() - interval '15 seconds'
			ORDER BY p.name LIMIT $2`, planID, maxVisitors)
	}
	return list, err
}

// News returns what others have done in a plan since the actor's last visit.
func (s *Service) News(ctx context.Context, by auth.Actor, planID string) (wire.News, error) {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, by, planID)
	news := wire.News{Since: plan.Seq, TaskIDs: []string{}}
	if err == nil {
		_, err = s.db.Find(ctx, &news.Since, `SELECT seq FROM visits WHERE plan_id = $1 AND person_id = $2 AND seq > 0`, planID, by.ID)
	}
	if err != nil {
		return news, err
	}
	// The body is matched as text, since Postgres cannot parse every string that JSON allows. Inside a
	// string a quote is escaped, so only a key can match.
	var touched []struct {
		TaskID  string `db:"task_id"`
		Refiled bool   `db:"refiled"`
		Changed bool   `db:"changed"`
	}
	err = s.db.Select(ctx, &touched, `
		SELECT task_id, bool_or(refiled) AS refiled, bool_or(NOT refiled OR moved) AS changed FROM (
			SELECT task_id, seq, body::text LIKE '%","action":"edit_columns","set":%' AS refiled, body::text ~ '"(column_id|state)":' AS moved
			FROM events
			WHERE plan_id = $1 AND seq > $2 AND task_id IS NOT NULL AND type <> 'run.noted'
			  AND substring(body::text FROM '"actor_id":"([^"]*)"') <> $3) others
		GROUP BY task_id ORDER BY max(seq) DESC`, planID, max(news.Since, plan.Seq-newsReach), by.ID)
	for _, task := range touched {
		news.ColumnsChanged = news.ColumnsChanged || task.Refiled
		if task.Changed {
			news.TaskIDs = append(news.TaskIDs, task.TaskID)
		}
	}
	return news, err
}
