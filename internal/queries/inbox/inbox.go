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
	db   *db.DB
	runs *runs.Service
	team *team.Service
}

// New returns a Service.
func New(database *db.DB, r *runs.Service, t *team.Service) *Service {
	return &Service{db: database, runs: r, team: t}
}

var kinds = []wire.InboxKind{
	wire.InboxPermission, wire.InboxQuestion, wire.InboxReview, wire.InboxPlan, wire.InboxGaveUp, wire.InboxCap,
	wire.InboxRunnerPaused, wire.InboxRunnerGone, wire.InboxForge, wire.InboxIssueEdit, wire.InboxMention, wire.InboxOverdue,
}

type row struct {
	ID       string         `db:"id"`
	Kind     wire.InboxKind `db:"kind"`
	PlanID   string         `db:"plan_id"`
	PlanName string         `db:"plan_name"`
	TaskID   string         `db:"task_id"`
	Number   int            `db:"number"`
	Version  int64          `db:"version"`
	Commit   string         `db:"commit_id"`
	MovedTo  string         `db:"moved_to"`
	RunID    string         `db:"run_id"`
	StepID   string         `db:"step_id"`
	Doc      string         `db:"doc"`
	Title    string         `db:"title"`
	From     string         `db:"sender"`
	Detail   string         `db:"detail"`
	Since    time.Time      `db:"since"`
	GainS    int64          `db:"-"`
}

// Read returns the actor's inbox. today is their date, which says what is overdue.
func (s *Service) Read(ctx context.Context, by auth.Actor, today string) (wire.Inbox, error) {
	box := wire.Inbox{Items: []wire.InboxItem{}}
	day, err := input.ReadToday(today, time.Now())
	if err != nil {
		return box, err
	}
	// Only those who can settle a thing are asked to.
	var plans []journal.PlanRow
	err = s.db.Select(ctx, &plans, `SELECT id, name, policy, columns FROM plans WHERE NOT archived AND `+auth.InScope("id", "$1"), by.Scope())
	if err != nil {
		return box, err
	}
	seen, writable, directed := []string{}, []string{}, []string{}
	for _, plan := range plans {
		if seen = append(seen, plan.ID); by.Can(wire.RoleMember, plan.ID) == nil {
			writable = append(writable, plan.ID)
		}
		if by.Directs(plan.ID) {
			directed = append(directed, plan.ID)
		}
	}
	var rows []row
	if err := s.db.Select(ctx, &rows, selectItems, seen, writable, by.ID, by.Name, day.Format(time.DateOnly), maxOfAKind, by.Kind == wire.Person); err != nil {
		return box, err
	}
	var requests []row
	if err := s.db.Select(ctx, &requests, selectRequests, directed, by.ID, maxOfAKind); err != nil {
		return box, err
	}
	for _, r := range append(requests, rows...) {
		r.Since = r.Since.UTC()
		box.Items = append(box.Items, wire.InboxItem(r))
	}
	capped, err := s.caps(ctx, by, plans)
	box.Items = append(box.Items, capped...)
	slices.SortStableFunc(box.Items, func(a, b wire.InboxItem) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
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

// Dismiss takes an item out of a person's own inbox, and changes nothing else.
func (s *Service) Dismiss(ctx context.Context, by auth.Actor, item string) error {
	if !by.IsPerson() {
		return fault.Forbidden("forbidden", "only people dismiss items; sign in, or use a person token")
	}
	if _, err := input.CleanName("item", item); err != nil {
		return err
	}
	return s.db.Exec(ctx, `
		WITH oldest AS (
			DELETE FROM dismissals WHERE person_id = $1 AND item IN (SELECT item FROM dismissals WHERE person_id = $1 ORDER BY created_at DESC OFFSET $3))
		INSERT INTO dismissals (person_id, item) VALUES ($1, $2) ON CONFLICT DO NOTHING`, by.ID, item, maxDismissals)
}
