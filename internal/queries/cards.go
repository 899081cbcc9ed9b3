package queries

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/naming"
	"github.com/planboard-dev/planboard/wire"
)

// Card is a task as a board shows it: without its description and metadata, and with what it takes from
// the rows around it.
type Card struct {
	wire.Task
	CardFacts
}

// CardFacts are the parts of a card that are not in its task.
type CardFacts struct {
	Described    bool `db:"described"`
	ForAgent     bool `db:"for_agent"`
	ParentNumber int  `db:"parent_number"`
	Subtasks     int  `db:"subtasks"`
	SubtasksDone int  `db:"subtasks_done"`
	Comments     int  `db:"comments"`
	Attachments  int  `db:"attachments"`
	// Checks counts the boxes in its description, and ChecksDone those that are ticked.
	Checks      int    `db:"checks"`
	ChecksDone  int    `db:"checks_done"`
	ParentTitle string `db:"parent_title"`
	// Milestone is the name of the one that it is in.
	Milestone string `db:"milestone"`
	// Outside means that it does not pass the filter that it was read with.
	Outside bool `db:"outside"`
	// Note is the last word from the task's open run.
	Note string `db:"note"`
	// Doing is where that run's transcript stands.
	Doing db.JSON[*wire.Doing] `db:"doing"`
	// Cost is that of all its runs, or nil if none has a price.
	Cost db.JSON[*wire.Cost] `db:"cost"`
}

const forAgent = `t.assignee NOT IN ('', '` + naming.Admin + `') AND EXISTS (
		SELECT FROM tokens WHERE name = t.assignee AND kind = 'agent' AND (plan_id IS NULL OR plan_id = t.plan_id)
		UNION ALL SELECT FROM agents WHERE name = t.assignee
	) AND NOT EXISTS (SELECT FROM people WHERE name = t.assignee) AS for_agent`

var cardFields = store.BriefFields + `,
	t.description <> '' AS described,
	` + forAgent + `,
	coalesce((SELECT number FROM tasks WHERE id = t.parent_id), 0) AS parent_number,
	(SELECT count(*) FROM tasks WHERE parent_id = t.id AND NOT archived) AS subtasks,
	(SELECT count(*) FROM tasks WHERE parent_id = t.id AND NOT archived AND state = 'done') AS subtasks_done,
	(SELECT count(*) FROM comments WHERE task_id = t.id) AS comments,
	(SELECT count(*) FROM attachments WHERE task_id = t.id) AS attachments,
	t.checks, t.checks_done,
	` + store.MilestoneName + ` AS milestone,
	coalesce((SELECT left(title, 80) FROM tasks WHERE id = t.parent_id), '') AS parent_title,
	coalesce((SELECT note FROM runs WHERE id = t.run ->> 'id'), '') AS note,
	coalesce((SELECT doing FROM runs WHERE id = t.run ->> 'id'), 'null') AS doing,
	coalesce((SELECT ` + store.TotalCost + ` FROM runs WHERE task_id = t.id HAVING count(cost_usd) > 0), 'null') AS cost`

type cardRow struct {
	store.TaskRow
	CardFacts
}

func (r cardRow) card() Card { return Card{Task: r.Task(), CardFacts: r.CardFacts} }

func (r cardRow) position() position { return positionInColumn(r.TaskRow) }

// Cell is the part of a column that lies in one swimlane. On a board without lanes it is the whole column.
type Cell struct {
	ColumnID string `db:"column_id"`
	Lane     string `db:"lane"`
}

// Depth says how many cards to read of each cell: Least, or more of those that the reader has loaded more of.
type Depth struct {
	Least  int
	Loaded map[Cell]int
}

func (d Depth) of(cell Cell) int { return min(max(d.Least, d.Loaded[cell]), pager.MaxItems) }

// View is some of a plan's cards, and the plan, at one moment.
type View struct {
	Plan journal.Plan
	// Cells holds a page of cards for each cell that was asked for.
	Cells map[Cell]wire.List[Card]
	// LanesLeftOut counts the swimlanes beyond MaxLanes.
	LanesLeftOut int
	// Cards holds those that were asked for one by one.
	Cards []Card
	// ToTriage counts the cards from outside the team that wait in the backlog, up to MaxToTriage.
	ToTriage int
}

func (s *Service) view(ctx context.Context, by auth.Actor, planID string, read func(db.Querier, *View) error) (View, error) {
	view := View{Cells: map[Cell]wire.List[Card]{}}
	err := s.db.Snapshot(ctx, func(q db.Querier) (err error) {
		if view.Plan, err = journal.ReadPlan(ctx, q, by, planID); err != nil {
			return err
		}
		if err := view.countToTriage(ctx, q); err != nil {
			return err
		}
		return read(q, &view)
	})
	return view, err
}

func (v *View) readCell(ctx context.Context, q db.Querier, from position, filter wire.TaskFilter, lanes board.Lanes, key string, limit int) error {
	if v.Plan.Counts[from.ColumnID] == 0 { // or it is not this plan's column
		return nil
	}
	where, err := conditionsOf(filter)
	if err != nil {
		return err
	}
	if lanes != "" {
		where.add(laneKeys[lanes]+` = ?`, key)
	}
	where.add(`t.column_id = ? AND NOT t.archived AND (t.rank, t.number) > (?, ?)`, from.ColumnID, from.Rank, from.Number)
	query := fmt.Sprintf(`SELECT %s FROM tasks t WHERE %s ORDER BY t.rank, t.number LIMIT $%d`, cardFields, where.sql(), len(where.args)+1)
	rows, more, err := db.SelectPage[cardRow](ctx, q, db.Page{Rows: limit, Bytes: pager.MaxBytes}, query, append(where.args, limit+1)...)
	v.Cells[Cell{from.ColumnID, key}] = pager.ListOf(rows, more, cardRow.card, cardRow.position)
	return fault.While("reading a column's cards", err)
}

// FirstCards returns the first cards in each cell of a board.
func (s *Service) FirstCards(ctx context.Context, by auth.Actor, planID string, filter wire.TaskFilter, lanes board.Lanes, depth Depth) (View, error) {
	return s.view(ctx, by, planID, func(q db.Querier, view *View) error {
		if lanes != "" {
			return view.readLanes(ctx, q, filter, lanes, depth)
		}
		for _, column := range view.Plan.Columns {
			if err := view.readCell(ctx, q, position{ColumnID: column.ID}, filter, "", "", depth.of(Cell{ColumnID: column.ID})); err != nil {
				return err
			}
		}
		return nil
	})
}

// MoreCards returns the page of a column that a cursor points at: with lanes, of its part in the lane that key names.
func (s *Service) MoreCards(ctx context.Context, by auth.Actor, planID string, filter wire.TaskFilter, lanes board.Lanes, key string, paging wire.Paging) (View, error) {
	var from position
	limit, err := pager.Read(paging, &from)
	if err := cmp.Or(err, input.CheckStorable("lane", key)); err != nil {
		return View{}, err
	}
	return s.view(ctx, by, planID, func(q db.Querier, view *View) error { return view.readCell(ctx, q, from, filter, lanes, key, limit) })
}

// Cards returns the cards of the given tasks, archived or not, and those of their parents, which count them.
func (s *Service) Cards(ctx context.Context, by auth.Actor, planID string, filter wire.TaskFilter, ids []string) (View, error) {
	passes, err := conditionsOf(filter)
	if err != nil {
		return View{}, err
	}
	query := fmt.Sprintf(`
		SELECT %s, (%s) IS NOT TRUE AS outside FROM tasks t
		WHERE t.id = ANY ($%[3]d::text[] || ARRAY(SELECT parent_id FROM tasks WHERE id = ANY ($%[3]d)))
		ORDER BY t.rank`, cardFields, passes.sql(), len(passes.args)+1)
	return s.view(ctx, by, planID, func(q db.Querier, view *View) error {
		var rows []cardRow
		err := q.Select(ctx, &rows, query, append(passes.args, ids)...)
		view.Cards = pager.ListOf(rows, false, cardRow.card, cardRow.position).Items
		view.Cards = slices.DeleteFunc(view.Cards, func(c Card) bool { return c.PlanID != planID })
		return fault.While("reading the cards that changed", err)
	})
}

func selectCards(ctx context.Context, q db.Querier, where string, args ...any) ([]Card, error) {
	var rows []cardRow
	err := q.Select(ctx, &rows, `SELECT `+cardFields+` FROM tasks t WHERE `+where, args...)
	return pager.ListOf(rows, false, cardRow.card, cardRow.position).Items, fault.While("reading cards", err)
}
