package charts

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
)

const cardsAtOnce = 2000

const selectPositions = `
	SELECT p.id, p.epoch, p.seq, coalesce(c.cursor, 0) AS cursor
	FROM plans p LEFT JOIN chart_cursors c ON c.plan_id = p.id`

func readPosition(ctx context.Context, q db.Querier, planID string) (at position, err error) {
	found, err := q.Find(ctx, &at, selectPositions+` WHERE p.id = $1`, planID)
	if err == nil && !found {
		err = fault.NotFound("plan")
	}
	return at, err
}

// dayRow is a row of chart_days.
type dayRow struct {
	PlanID     string `db:"plan_id"`
	Day        int64  `db:"day"`
	Backlog    int    `db:"backlog"`
	Ready      int    `db:"ready"`
	Active     int    `db:"active"`
	Review     int    `db:"review"`
	Blocked    int    `db:"blocked"`
	Done       int    `db:"done"`
	Finished   int    `db:"finished"`
	Ageing     int    `db:"ageing"`
	CycleTimes []byte `db:"cycle_times"`
}

func (r dayRow) total() *dayTotal {
	total := &dayTotal{
		entered:  tally{backlog: r.Backlog, ready: r.Ready, active: r.Active, review: r.Review, blocked: r.Blocked, done: r.Done},
		finished: r.Finished, ageing: r.Ageing, cycleTimes: make([]int32, len(r.CycleTimes)/4),
	}
	_, _ = binary.Decode(r.CycleTimes, binary.BigEndian, total.cycleTimes) // the lengths agree
	return total
}

func (d *dayTotal) row(planID string, day int64) dayRow {
	slices.Sort(d.cycleTimes)
	packed, _ := binary.Append([]byte{}, binary.BigEndian, d.cycleTimes) // numbers always encode
	return dayRow{
		PlanID: planID, Day: day, Finished: d.finished, Ageing: d.ageing, CycleTimes: packed,
		Backlog: d.entered[backlog], Ready: d.entered[ready], Active: d.entered[active],
		Review: d.entered[review], Blocked: d.entered[blocked], Done: d.entered[done],
	}
}

// readTotals returns a plan's stored totals, with no cycle times before firstDay.
func readTotals(ctx context.Context, q db.Querier, planID string, firstDay int64) (totals, error) {
	var rows []dayRow
	err := q.Select(ctx, &rows, `
		SELECT day, backlog, ready, active, review, blocked, done, finished, ageing,
		       CASE WHEN day >= $2 THEN cycle_times END AS cycle_times
		FROM chart_days WHERE plan_id = $1`, planID, firstDay)
	t := make(totals, len(rows))
	for _, r := range rows {
		t[r.Day] = r.total()
	}
	return t, fault.While("reading the charts' totals", err)
}

// eachCard visits those of some tasks that have a stored card.
func eachCard(ctx context.Context, q db.Querier, planID string, taskIDs []string, visit func(*card)) error {
	for some := range slices.Chunk(taskIDs, cardsAtOnce) {
		var cards []*card
		err := q.Select(ctx, &cards, `
			SELECT task_id, first_seq, stage, archived, steps FROM chart_cards WHERE plan_id = $1 AND task_id = ANY ($2)`, planID, some)
		if err != nil {
			return fault.While("reading the charts' cards", err)
		}
		for _, c := range cards {
			visit(c)
		}
	}
	return nil
}

// readLists fills a sheet's lists from the stored cards, but for those that have changed since.
func readLists(ctx context.Context, q db.Querier, planID string, s *sheet, changed map[string]*card) error {
	err := q.Select(ctx, &s.finished, `
		SELECT task_id, first_seq, started, finished FROM chart_cards
		WHERE plan_id = $1 AND started > 0 AND finished >= $2
		ORDER BY finished DESC, first_seq DESC LIMIT $3`, planID, s.start().Unix(), maxCycleItems+len(changed))
	if err != nil {
		return fault.While("reading the cards that finished last", err)
	}
	err = q.Select(ctx, &s.ageing, `
		SELECT task_id, first_seq, started, finished FROM chart_cards
		WHERE plan_id = $1 AND ageing
		ORDER BY started, first_seq LIMIT $2`, planID, maxAgedItems+len(changed))
	outdated := func(it item) bool { return changed[it.TaskID] != nil }
	s.finished, s.ageing = slices.DeleteFunc(s.finished, outdated), slices.DeleteFunc(s.ageing, outdated)
	return fault.While("reading the oldest cards", err)
}

// save stores what has changed between the cursor and the head. It stores nothing if another server has got there
// first, or if the plan has been restored or purged meanwhile.
func save(ctx context.Context, database *db.DB, at position, t totals, changed map[string]*card) error {
	if at.Cursor == 0 {
		// Apart, so that the plan's row is not held while the rest is written.
		err := database.Exec(ctx, `
			INSERT INTO chart_cursors (plan_id) SELECT id FROM plans WHERE id = $1 FOR KEY SHARE ON CONFLICT DO NOTHING`, at.PlanID)
		if err != nil {
			return err
		}
	}
	return database.Write(ctx, func(q db.Querier) error {
		ours, err := q.Find(ctx, new(string), `
			UPDATE chart_cursors SET cursor = $3
			WHERE plan_id = $1 AND cursor = $2 AND EXISTS (SELECT FROM plans WHERE id = $1 AND epoch = $4)
			RETURNING plan_id`, at.PlanID, at.Cursor, at.Head, at.Epoch)
		if !ours {
			return err
		}
		if err := saveCards(ctx, q, at.PlanID, changed); err != nil {
			return err
		}
		return saveTotals(ctx, q, at.PlanID, t)
	})
}

func saveCards(ctx context.Context, q db.Querier, planID string, cards map[string]*card) error {
	var purged, ids []string
	var firstSeqs, stages, started, finished []int64
	var archived, ageing []bool
	var steps [][]byte
	for id, c := range cards {
		if c.FirstSeq == 0 {
			purged = append(purged, id)
			continue
		}
		career := c.career()
		ids, firstSeqs = append(ids, id), append(firstSeqs, c.FirstSeq)
		stages, archived, steps = append(stages, int64(c.Stage)), append(archived, c.Archived), append(steps, c.Steps)
		started, finished, ageing = append(started, career.started), append(finished, career.finished), append(ageing, career.ageing())
	}
	return q.Exec(ctx, `
		WITH purged AS (DELETE FROM chart_cards WHERE plan_id = $1 AND task_id = ANY ($2))
		INSERT INTO chart_cards (plan_id, task_id, first_seq, stage, archived, steps, started, finished, ageing)
		SELECT $1, * FROM unnest($3::text[], $4::bigint[], $5::smallint[], $6::boolean[], $7::bytea[], $8::bigint[], $9::bigint[], $10::boolean[])
		ON CONFLICT (plan_id, task_id) DO UPDATE SET (stage, archived, steps, started, finished, ageing) =
			(excluded.stage, excluded.archived, excluded.steps, excluded.started, excluded.finished, excluded.ageing)`,
		planID, purged, ids, firstSeqs, stages, archived, steps, started, finished, ageing)
}

func saveTotals(ctx context.Context, q db.Querier, planID string, t totals) error {
	for day, total := range t {
		if !total.changed {
			continue
		}
		err := q.NamedExec(ctx, `
			INSERT INTO chart_days (plan_id, day, backlog, ready, active, review, blocked, done, finished, ageing, cycle_times)
			VALUES (:plan_id, :day, :backlog, :ready, :active, :review, :blocked, :done, :finished, :ageing, :cycle_times)
			ON CONFLICT (plan_id, day) DO UPDATE SET (backlog, ready, active, review, blocked, done, finished, ageing, cycle_times) =
				(:backlog, :ready, :active, :review, :blocked, :done, :finished, :ageing, :cycle_times)`, total.row(planID, day))
		if err != nil {
			return err
		}
	}
	return nil
}
