package inbox

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// reading is one reading of an inbox.
type reading struct {
	by auth.Actor
	// today is the reader's date, which says what is overdue.
	today time.Time
	mine  bool
	// newsAfter, if it is set, asks only for what has become the reader's since then, or is still to.
	newsAfter *time.Time
	// ofAKind and commentsOfATask are the most to read.
	ofAKind, commentsOfATask int
	plans                    []journal.PlanRow
}

func (r reading) plansWhere(keep func(planID string) bool) []string {
	ids := []string{}
	for _, plan := range r.plans {
		if keep(plan.ID) {
			ids = append(ids, plan.ID)
		}
	}
	return ids
}

func (r reading) plansAs(role wire.Role) []string {
	return r.plansWhere(func(planID string) bool { return r.by.Can(role, planID) == nil })
}

// args are the parameters of selectItems. Only those who can settle a thing are asked to.
func (r reading) args() []any {
	return []any{
		r.plansWhere(r.by.Sees),                   // $1
		r.plansAs(wire.RoleMember),                // $2
		r.by.ID,                                   // $3
		r.by.Name,                                 // $4
		r.today.Format(time.DateOnly),             // $5
		r.ofAKind,                                 // $6
		r.by.Kind == wire.Person,                  // $7
		r.plansWhere(r.by.Directs),                // $8
		r.plansAs(wire.RoleAdmin),                 // $9
		r.by.CanEverywhere(wire.RoleAdmin) == nil, // $10
		r.mine,            // $11
		r.newsAfter,       // $12
		r.commentsOfATask, // $13
	}
}

// row is an item, with what only its route needs.
type row struct {
	item
	CalledAt  time.Time  `db:"called_at"`
	ReachesAt *time.Time `db:"reaches_at"`
	Pending   bool       `db:"pending"`
}

func (r row) wire() wire.InboxItem {
	r.Since = r.Since.UTC()
	return wire.InboxItem(r.item)
}

// rows returns the items by kind, and fills in the reading's plans.
func (s *Service) rows(ctx context.Context, r *reading) (rows []row, err error) {
	err = s.db.Select(ctx, &r.plans, `SELECT id, name, policy, columns FROM plans WHERE NOT archived AND `+auth.InScope("id", "$1"), r.by.Scope())
	if err != nil {
		return nil, err
	}
	s.watch.CatchUp(ctx, r.plansWhere(r.by.Sees)...)
	err = s.db.Select(ctx, &rows, selectItems, r.args()...)
	slices.SortStableFunc(rows, func(a, b row) int { return byKind(a.Kind, b.Kind) })
	return rows, fault.While("reading the inbox", err)
}

func byKind(a, b wire.InboxKind) int {
	return cmp.Compare(slices.Index(kinds, a), slices.Index(kinds, b))
}
