package shares

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/wire"
)

const maxBoardBytes = 8 << 20

// Opened is a share whose secret has been shown.
type Opened struct {
	wire.Share
	// Viewer is for limiting, watching and waking its readers. What they see comes from Board and Charts alone.
	Viewer auth.Actor
}

// Open returns the share that has a secret.
func (s *Service) Open(ctx context.Context, secret string) (Opened, error) {
	var r row
	viewer, err := s.auth.Share(ctx, secret)
	if err == nil {
		_, err = s.db.Find(ctx, &r, selectShares+` WHERE id = $1 AND `+auth.ShareWorks, viewer.ID)
	}
	if fault.Is(err, fault.KindUnauthenticated) || err == nil && r.ID == "" {
		ended := fault.NotFound("share")
		ended.Detail = "this share has expired, was revoked, or has a mistake in its address; ask for a new link"
		return Opened{}, ended
	}
	return Opened{r.share(), viewer}, err
}

// Shows reports whether the share has a field.
func (o Opened) Shows(field wire.ShareField) bool { return slices.Contains(o.Fields, field) }

// Allows reports whether a page of that origin may read the share.
func (o Opened) Allows(origin string) bool {
	return len(o.Origins) == 0 || slices.ContainsFunc(o.Origins, func(allowed string) bool {
		scheme, domain, wild := strings.Cut(allowed, "*")
		return origin == allowed || wild && strings.HasPrefix(origin, scheme) && strings.HasSuffix(origin, domain)
	})
}

// Extent says how much of a board to read.
type Extent struct {
	// Cards is for each column. With 0 there are only counts.
	Cards int
	// DoneDays hides the cards that have been done for longer. 0 hides none.
	DoneDays int
}

// Board returns what a share shows, at one moment.
func (s *Service) Board(ctx context.Context, o Opened, extent Extent) (shared wire.SharedBoard, err error) {
	var doneSince time.Time
	if extent.DoneDays > 0 {
		doneSince = time.Now().AddDate(0, 0, -extent.DoneDays)
	}
	page := db.Page{Rows: extent.Cards, Bytes: maxBoardBytes / len(o.PlanIDs)}
	err = s.db.Snapshot(ctx, func(q db.Querier) error {
		for _, id := range o.PlanIDs {
			plan, err := journal.ReadPlan(ctx, q, o.Viewer, id)
			if err != nil {
				return err
			}
			columns, err := queries.Shared(ctx, q, plan, o.Filter, page, doneSince)
			if err != nil {
				return err
			}
			next := o.plan(plan, columns)
			shared.Plans, shared.Total, shared.Done = append(shared.Plans, next), shared.Total+next.Total, shared.Done+next.Done
		}
		return nil
	})
	shared.Percent = percent(shared.Done, shared.Total)
	return shared, err
}

// Preview returns what a share would show, and makes none.
func (s *Service) Preview(ctx context.Context, by auth.Actor, planID string, in wire.NewShare, extent Extent) (wire.SharedBoard, error) {
	share, err := journal.Rehearse(ctx, s.journal, journal.AsAdmin(by, planID), func(tx *journal.Tx) (wire.Share, error) { return clean(tx, in) })
	if err != nil {
		return wire.SharedBoard{}, err
	}
	return s.Board(ctx, Opened{share, by}, extent)
}

// percent rounds down, so that 100 means all.
func percent(done, total int) int { return 100 * done / max(total, 1) }

func (o Opened) plan(plan journal.Plan, columns []wire.SharedColumn) wire.SharedPlan {
	shared := wire.SharedPlan{ID: plan.ID, Name: plan.Name, Columns: columns}
	for _, column := range columns {
		if shared.Total += column.Count; column.Kind == wire.KindDone {
			shared.Done += column.Count
		}
		for i, t := range column.Tasks {
			column.Tasks[i] = wire.SharedTask{
				ID: t.ID, Number: t.Number, Rank: t.Rank, Title: only(o, wire.ShareTitle, t.Title),
				Assignee: only(o, wire.ShareAssignee, t.Assignee), Agent: only(o, wire.ShareAssignee, t.Agent),
				Labels: only(o, wire.ShareLabels, t.Labels), State: only(o, wire.ShareState, t.State),
				Due: only(o, wire.ShareDue, t.Due), Priority: only(o, wire.SharePriority, t.Priority), Milestone: only(o, wire.ShareMilestone, t.Milestone),
			}
		}
	}
	shared.Percent = percent(shared.Done, shared.Total)
	return shared
}

func only[T any](o Opened, field wire.ShareField, value T) (shown T) {
	if o.Shows(field) {
		return value
	}
	return shown
}

// Charts returns the charts of one of a share's plans, by default its first. They are made of states, so a
// share that does not show those has none.
func (s *Service) Charts(ctx context.Context, o Opened, planID string, days int) (wire.Charts, error) {
	if !o.Shows(wire.ShareState) {
		return wire.Charts{}, fault.NotFound("chart")
	}
	charts, err := s.charts.Read(ctx, o.Viewer, cmp.Or(planID, o.PlanIDs[0]), days, o.Filter)
	for _, items := range [][]wire.TimedTask{charts.CycleTime.Items, charts.Ageing.Items} {
		for i := range items {
			items[i].Title = only(o, wire.ShareTitle, items[i].Title)
		}
	}
	if !o.Shows(wire.ShareAssignee) {
		charts.Agents = []wire.AgentRecord{}
	}
	for i, agent := range charts.Agents {
		if !o.Shows(wire.ShareCost) {
			charts.Agents[i].CostUSD, charts.Agents[i].Unpriced, charts.Agents[i].Incomplete = nil, agent.Runs, 0
			charts.Agents[i].Estimated = 0
		}
	}
	return charts, err
}
