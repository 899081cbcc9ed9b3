// Package inbox gathers what needs a person, from every plan. An item is derived from how things stand, so it
// leaves every inbox once anyone has settled it.
package inbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/notify/watch"
	"github.com/planboard-dev/planboard/internal/planner/team"
	"github.com/planboard-dev/planboard/internal/runs"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxOfAKind    = 100
	maxDismissals = 5000 // of one person
)

// Service reads inboxes.
type Service struct {
	db    *db.DB
	runs  *runs.Service
	team  *team.Service
	watch *watch.Service
}

// New returns a Service.
func New(database *db.DB, r *runs.Service, t *team.Service, w *watch.Service) *Service {
	return &Service{db: database, runs: r, team: t, watch: w}
}

var kinds = []wire.InboxKind{
	wire.InboxPermission, wire.InboxQuestion, wire.InboxReview, wire.InboxPlan, wire.InboxGaveUp, wire.InboxCap,
	wire.InboxRunnerPaused, wire.InboxRunnerGone, wire.InboxForge, wire.InboxIssueEdit,
	wire.InboxChangesRequested, wire.InboxAssigned, wire.InboxMention, wire.InboxComment, wire.InboxOverdue,
}

type item struct {
	ID        string         `db:"id"`
	Kind      wire.InboxKind `db:"kind"`
	PlanID    string         `db:"plan_id"`
	PlanName  string         `db:"plan_name"`
	TaskID    string         `db:"task_id"`
	Number    int            `db:"number"`
	Version   int64          `db:"version"`
	Commit    string         `db:"commit_id"`
	MovedTo   string         `db:"moved_to"`
	RunID     string         `db:"run_id"`
	StepID    string         `db:"step_id"`
	Doc       string         `db:"doc"`
	Title     string         `db:"title"`
	From      string         `db:"sender"`
	Detail    string         `db:"detail"`
	Since     time.Time      `db:"since"`
	Reviewer  string         `db:"reviewer"`
	Escalated bool           `db:"escalated"`
	GainS     int64          `db:"-"`
}

// Read returns the actor's whole inbox. today is their date, which says what is overdue.
func (s *Service) Read(ctx context.Context, by auth.Actor, today string) (wire.Inbox, error) {
	return s.read(ctx, by, wire.InboxQuery{Today: today})
}

func (s *Service) read(ctx context.Context, by auth.Actor, query wire.InboxQuery) (wire.Inbox, error) {
	box := wire.Inbox{Items: []wire.InboxItem{}}
	day, err := input.ReadToday(query.Today, time.Now())
	if err != nil {
		return box, err
	}
	r := reading{by: by, today: day, mine: query.Mine, ofAKind: maxOfAKind, commentsOfATask: 1}
	rows, err := s.rows(ctx, &r)
	if err != nil {
		return box, err
	}
	for _, row := range rows {
		box.Items = append(box.Items, row.wire())
	}
	if query.Mine { // only an admin can raise a cap
		r.plans = slices.DeleteFunc(r.plans, func(plan journal.PlanRow) bool { return by.Can(wire.RoleAdmin, plan.ID) != nil })
	}
	capped, err := s.caps(ctx, by, r.plans)
	box.Items = append(box.Items, capped...)
	slices.SortStableFunc(box.Items, func(a, b wire.InboxItem) int { return byKind(a.Kind, b.Kind) })
	return box, err
}

// caps leaves out the cap on runs at once, which a busy plan reaches all day and which lifts by itself.
func (s *Service) caps(ctx context.Context, by auth.Actor, plans []journal.PlanRow) (items []wire.InboxItem, err error) {
	today := time.Now().UTC().Truncate(24 * time.Hour)
	for _, r := range plans {
		plan := r.Plan()
		if by.Can(wire.RoleMember, plan.ID) != nil || len(items) == maxOfAKind {
			continue
		}
		obstacle, err := s.runs.DailyCap(ctx, plan)
		if err != nil {
			return nil, err
		}
		if obstacle == nil {
			continue
		}
		id := fmt.Sprintf("cap.%s.%s.%d.%g", plan.ID, today.Format(time.DateOnly), plan.Policy.TokensPerDay, plan.Policy.USDPerDay)
		var dismissed bool
		if _, err := s.db.Find(ctx, &dismissed, `SELECT true FROM dismissals WHERE person_id = $1 AND item = $2`, by.ID, id); err != nil {
			return nil, err
		}
		if !dismissed {
			items = append(items, wire.InboxItem{ID: id, Kind: wire.InboxCap, PlanID: plan.ID, PlanName: plan.Name, Title: plan.Name, Detail: obstacle.Detail, Since: today})
		}
	}
	return items, nil
}

// Dismiss takes an item out of a person's own inbox, and changes nothing else. With a comment go those before it.
func (s *Service) Dismiss(ctx context.Context, by auth.Actor, item string) error {
	if !by.IsPerson() {
		return fault.Forbidden("forbidden", "only people dismiss items; sign in, or use a person token")
	}
	if _, err := input.CleanName("item", item); err != nil {
		return err
	}
	return s.db.Exec(ctx, `
		WITH oldest AS (
			DELETE FROM dismissals WHERE person_id = $1 AND item IN (SELECT item FROM dismissals WHERE person_id = $1 ORDER BY created_at DESC OFFSET $3)
		), read AS (
			UPDATE watchers w SET read_seq = c.seq FROM comments c
			WHERE w.person_id = $1 AND w.task_id = split_part($2, '.', 2) AND c.task_id = w.task_id AND c.seq > w.read_seq
			  AND $2 = concat_ws('.', 'comment', c.task_id, c.seq))
		INSERT INTO dismissals (person_id, item) VALUES ($1, $2) ON CONFLICT DO NOTHING`, by.ID, item, maxDismissals)
}
