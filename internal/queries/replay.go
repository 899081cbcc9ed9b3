package queries

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Moment returns a board as it stood after an event, with up to limit tasks in each column. A seq of 0, or one
// past the log, is now. It starts from the present and lays each event's old values over it, so its cost
// follows the plan's size and how far back it goes, and not the plan's age.
func (s *Service) Moment(ctx context.Context, by auth.Actor, planID string, seq int64, limit int) (moment wire.Moment, err error) {
	if limit, err = pager.Read(wire.Paging{Limit: limit}, nil); err != nil {
		return moment, err
	}
	_, err = s.view(ctx, by, planID, func(q db.Querier, view *View) error {
		if moment.Head = view.Plan.Seq; seq < 1 || seq > moment.Head {
			seq = moment.Head
		}
		var event, settings db.JSON[wire.Event]
		_, eventErr := q.Find(ctx, &event, `SELECT body FROM events WHERE plan_id = $1 AND seq = $2`, planID, seq)
		_, err := q.Find(ctx, &settings, `SELECT body FROM events WHERE plan_id = $1 AND seq <= $2 AND type LIKE 'plan.%' ORDER BY seq DESC LIMIT 1`, planID, seq)
		var plan wire.PlanSettings
		if err := cmp.Or(eventErr, err, json.Unmarshal(settings.V.Data, &plan)); err != nil {
			return fault.While("reading the plan as it was", err)
		}
		then, err := rewind(ctx, q, view.Plan, seq)
		moment.Seq, moment.Event, moment.Task, moment.Columns = seq, event.V, then[event.V.TaskID], arrange(plan.Columns, then, limit)
		return err
	})
	return moment, err
}

type loggedRow struct {
	Seq    int64          `db:"seq"`
	Type   wire.EventType `db:"type"`
	TaskID string         `db:"task_id"`
	Body   []byte         `db:"body"`
}

func (r loggedRow) Size() int { return len(r.Body) }

func rewind(ctx context.Context, q db.Querier, plan journal.Plan, seq int64) (map[string]*wire.Task, error) {
	var rows []store.TaskRow
	if err := q.Select(ctx, &rows, `SELECT `+store.BriefFields+` FROM tasks t WHERE t.plan_id = $1`, plan.ID); err != nil {
		return nil, fault.While("reading the plan's tasks", err)
	}
	then := make(map[string]*wire.Task, len(rows))
	for _, r := range rows {
		then[r.ID] = new(r.Task())
	}
	page := db.Page{Rows: 5000, Bytes: pager.MaxBytes}
	for before, more := plan.Seq+1, true; more; {
		var events []loggedRow
		var err error
		events, more, err = db.SelectPage[loggedRow](ctx, q, page, `
			SELECT seq, type, task_id, CASE WHEN type <> 'task.created' THEN body END AS body FROM events
			WHERE plan_id = $1 AND seq > $2 AND seq < $3 AND type LIKE 'task.%'
			ORDER BY seq DESC LIMIT $4`, plan.ID, seq, before, page.Rows+1)
		if err != nil {
			return nil, fault.While("reading the log", err)
		}
		for _, event := range events {
			before = event.Seq
			task := then[event.TaskID]
			if task == nil || event.Type == wire.TaskCreated {
				delete(then, event.TaskID)
				continue
			}
			if err := json.Unmarshal(event.Body, &struct {
				Was *wire.Task `json:"was"`
			}{task}); err != nil {
				return nil, fault.While("taking back an event", err)
			}
			task.Description, task.Metadata = "", nil
		}
	}
	return then, nil
}

func arrange(columns []wire.Column, all map[string]*wire.Task, limit int) (arranged []wire.BoardColumn) {
	byColumn := map[string][]*wire.Task{}
	for _, task := range all {
		if task.Metadata = json.RawMessage("{}"); !task.Archived {
			byColumn[task.ColumnID] = append(byColumn[task.ColumnID], task)
		}
	}
	for _, column := range columns {
		in := byColumn[column.ID]
		slices.SortFunc(in, func(a, b *wire.Task) int { return cmp.Or(cmp.Compare(a.Rank, b.Rank), a.Number-b.Number) })
		shown := wire.BoardColumn{Column: column, Count: len(in), Tasks: []wire.Task{}}
		for _, task := range in[:min(limit, len(in))] {
			shown.Tasks = append(shown.Tasks, *task)
		}
		arranged = append(arranged, shown)
	}
	return arranged
}
