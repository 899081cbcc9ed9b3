package team

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/planner/allocate"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// maxAtOnce is how many plans a server works out at once. Others wait up to turnWait.
	maxAtOnce = 4
	turnWait  = 10 * time.Second
)

var errPlanChanged = fault.Conflict("plan_changed", "the tasks or the agents have changed since this was computed; preview it again")

// edits are what applying an answer of the planner does.
type edits struct {
	amendments []wire.Amendment
	order      []string
	// reasons says why each task is given to its new assignee.
	reasons map[string]string
}

// planning is one request to the planner.
type planning[T any] struct {
	wire.Planning
	access journal.Access
	// loads means that the answer depends on capacities and loads. quick means that it is cheap to work out again.
	loads, quick bool
	work         func(snapshot, wire.Planned) (T, edits, error)
}

// plan works an answer out with no lock held. To apply it, it takes the lock and looks whether it still holds.
func plan[T any](ctx context.Context, s *Service, p planning[T]) (answer T, err error) {
	if err := p.access.By.Can(p.access.Role, p.access.PlanID); err != nil {
		return answer, err
	}
	for tries := 3; ; tries-- {
		var found snapshot
		var changes edits
		err = s.withSnapshot(ctx, p.access.By, p.access.PlanID, p.Agents, func(read snapshot) (err error) {
			found = read
			answer, changes, err = p.work(found, wire.Planned{Basis: found.basis(p.loads), Applied: p.Apply})
			return err
		})
		if err != nil || !p.Apply {
			return answer, err
		}
		answer, err = journal.Write(ctx, s.journal, p.access, func(tx *journal.Tx) (T, error) {
			now, err := readSnapshot(tx, tx.Plan, p.Agents)
			if err != nil {
				return answer, err
			}
			if basis := now.basis(p.loads); basis != found.basis(p.loads) || basis != cmp.Or(p.Basis, basis) {
				return answer, errPlanChanged
			}
			return answer, changes.apply(tx)
		})
		if !errors.Is(err, errPlanChanged) || p.Basis != "" || !p.quick || tries == 1 {
			return answer, err
		}
	}
}

// takeTurn lets only a few work on plans at once, since a large one takes a core for a while.
func (s *Service) takeTurn(ctx context.Context) (done func(), err error) {
	select {
	case s.turns <- struct{}{}:
		return func() { <-s.turns }, nil
	case <-ctx.Done():
		return nil, fault.Unavailable(ctx.Err())
	case <-time.After(turnWait):
		return nil, fault.TooFast(time.Second, "busy", "the planner is busy; try again in a moment")
	}
}

// withSnapshot reads a plan, and works on it.
func (s *Service) withSnapshot(ctx context.Context, by auth.Actor, planID string, agents []string, work func(snapshot) error) error {
	done, err := s.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer done()
	var found snapshot
	err = s.view(ctx, by, planID, func(r db.Reader, plan journal.Plan) (err error) {
		found, err = readSnapshot(r, plan, agents)
		return err
	})
	if err != nil {
		return err
	}
	return work(found)
}

func (e edits) apply(tx *journal.Tx) error {
	reassigned, err := tasks.Amend(tx, e.amendments, e.order)
	for _, task := range reassigned {
		if task.Assignee != "" {
			tellAssigned(tx, task, "", e.reasons[task.ID])
		}
	}
	return err
}

// Allocate says who should do the tasks that nobody has, and may assign them.
func (s *Service) Allocate(ctx context.Context, by auth.Actor, planID string, in wire.Allocate) (wire.Allocation, error) {
	access := member(by, planID)
	if by.IsWorker() && in.ParentID == by.TaskID {
		access.Role = wire.RoleViewer // whoever works on a task may share its parts out
	}
	return plan(ctx, s, planning[wire.Allocation]{in.Planning, access, true, true, func(found snapshot, planned wire.Planned) (out wire.Allocation, e edits, err error) {
		strategy := cmp.Or(in.Strategy, wire.Balanced)
		if err := input.CheckChoice("strategy", strategy, wire.Strategies); err != nil {
			return out, e, err
		}
		if in.ParentID != "" && !slices.ContainsFunc(found.Cards, func(c allocate.Card) bool { return c.ID == in.ParentID || c.ParentID == in.ParentID }) {
			return out, e, fault.Invalid("parent_id", "unknown_task", "is no task of this plan with work left; give the id of one")
		}
		out, e.reasons = allocate.Allocate(found.Board, strategy, in.ParentID), map[string]string{}
		for _, a := range out.Assignments {
			e.amendments, e.reasons[a.TaskID] = append(e.amendments, wire.Amendment{TaskID: a.TaskID, Assignee: &a.Agent}), a.Reason
		}
		out.Planned = planned
		return out, e, nil
	}})
}

// Conflicts returns a page of a plan's conflicts.
func (s *Service) Conflicts(ctx context.Context, by auth.Actor, planID string, paging wire.Paging) (list wire.List[wire.PlanConflict], err error) {
	var skip uint16
	limit, err := pager.Read(paging, &skip)
	if err != nil {
		return list, err
	}
	err = s.withSnapshot(ctx, by, planID, nil, func(found snapshot) error {
		all := allocate.Conflicts(found.Board)
		rest := all[min(int(skip), len(all)):]
		if list.Items = rest[:min(limit, len(rest))]; len(rest) > limit {
			list.Next = pager.Cursor(int(skip) + limit)
		}
		return nil
	})
	return list, err
}

// Resolve says what would fix a plan's conflicts, and may do it.
func (s *Service) Resolve(ctx context.Context, by auth.Actor, planID string, in wire.Resolve) (wire.Resolution, error) {
	return plan(ctx, s, planning[wire.Resolution]{in.Planning, member(by, planID), true, true, func(found snapshot, planned wire.Planned) (out wire.Resolution, e edits, err error) {
		if len(in.IDs) > pager.MaxItems {
			return out, e, fault.Invalid("ids", "too_many", "has %d entries; keep it to %d", len(in.IDs), pager.MaxItems)
		}
		out.Items, out.Remaining = allocate.Resolve(found.Board, in.IDs)
		out.Planned, e.reasons = planned, map[string]string{}
		for _, conflict := range out.Items {
			for _, change := range conflict.Changes {
				if e.amendments = append(e.amendments, change); change.Assignee != nil {
					e.reasons[change.TaskID] = conflict.Detail
				}
			}
		}
		return out, e, nil
	}})
}

// Forecast returns what will happen as the plan stands.
func (s *Service) Forecast(ctx context.Context, by auth.Actor, planID string) (forecast wire.Schedule, err error) {
	err = s.withSnapshot(ctx, by, planID, nil, func(found snapshot) error {
		forecast = allocate.Forecast(found.Board)
		forecast.Basis = found.basis(false)
		return nil
	})
	return forecast, err
}

// Overview is a plan as the planner sees it, with nothing changed.
type Overview struct {
	allocate.Board
	Forecast  wire.Schedule
	Conflicts []wire.PlanConflict
}

// Overview returns what will happen as the plan stands, and what is in the way.
func (s *Service) Overview(ctx context.Context, by auth.Actor, planID string) (o Overview, err error) {
	err = s.withSnapshot(ctx, by, planID, nil, func(found snapshot) error {
		o = Overview{found.Board, allocate.Forecast(found.Board), allocate.Conflicts(found.Board)}
		return nil
	})
	return o, err
}
