// Package search finds tasks across plans: by their words, by their number, and by their assignee.
package search

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// Service finds tasks.
type Service struct{ db *db.DB }

// New returns a Service.
func New(database *db.DB) *Service { return &Service{db: database} }

const (
	hitFields = `t.id, t.plan_id, p.name AS plan_name, t.number, t.title, t.status, t.state, t.due::text AS due, t.archived`
	// recent is how many of the newest tasks are read before the index is. A common word fills its
	// page from them, and would have most of the index to sort.
	recent = 300
)

type hitRow struct {
	TaskID   string     `db:"id"`
	PlanID   string     `db:"plan_id"`
	PlanName string     `db:"plan_name"`
	Number   int        `db:"number"`
	Title    string     `db:"title"`
	Status   string     `db:"status"`
	State    wire.State `db:"state"`
	Due      *string    `db:"due"`
	Archived bool       `db:"archived"`
	Excerpt  string     `db:"excerpt"`
}

// pageOf counts its place, since a list across plans has no key of its own.
func pageOf(rows []hitRow, offset int32, limit int) wire.List[wire.Hit] {
	return pager.PageOf(rows, limit, func(r hitRow) wire.Hit { return wire.Hit(r) }, func(hitRow) int { return int(offset) + limit })
}

// Find returns a page of the tasks that match, newest first.
func (s *Service) Find(ctx context.Context, by auth.Actor, in wire.Search, paging wire.Paging) (list wire.List[wire.Hit], err error) {
	var offset int32
	limit, pagingErr := pager.Read(paging, &offset)
	archived, live, archivedErr := input.ReadArchived(in.Archived)
	number, words, err := input.ReadSearch(in.Q)
	if err := cmp.Or(pagingErr, archivedErr, err); err != nil || number == 0 && len(words) == 0 {
		return pageOf(nil, 0, limit), err
	}
	f := finding{args: []any{by.Scope(), archived, live, limit + 1, max(offset, 0)}}
	f.where = auth.InScope("t.plan_id", "$1") + ` AND (t.archived AND $2 OR NOT t.archived AND $3)`
	var rows []hitRow
	err = s.db.Snapshot(ctx, func(q db.Querier) error {
		plans := `NOT archived`
		if in.PlanID != "" {
			if _, err := journal.ReadPlan(ctx, q, by, in.PlanID); err != nil {
				return err
			}
			plans = `id = ` + f.parameter(in.PlanID)
		}
		if number > 0 {
			return q.Select(ctx, &rows, f.query(plans, `
				SELECT t.id FROM plans p JOIN tasks t ON t.plan_id = p.id AND t.number = `+f.parameter(number)+`
				ORDER BY t.created_at DESC`, `''`), f.args...)
		}
		rows, err = f.byWords(ctx, q, plans, words, limit)
		return err
	})
	return pageOf(rows, offset, limit), err
}

// finding is a query that is being put together.
type finding struct {
	where string
	args  []any
}

func (f *finding) parameter(value any) string {
	f.args = append(f.args, value)
	return "$" + strconv.Itoa(len(f.args))
}

// query checks candidates one by one, in their order, and stops when the page is full.
func (f *finding) query(plans, candidates, excerpt string) string {
	return `
		SELECT ` + hitFields + `, ` + excerpt + ` AS excerpt
		FROM ` + db.InOrder(candidates) + ` c (id),
		     LATERAL ` + db.InOrder(`SELECT * FROM tasks t WHERE t.id = c.id AND `+f.where) + ` t,
		     LATERAL ` + db.InOrder(`SELECT name FROM plans WHERE id = t.plan_id AND `+plans) + ` p
		LIMIT $4 OFFSET $5`
}

func (f *finding) byWords(ctx context.Context, q db.Querier, plans string, words []string, limit int) (rows []hitRow, err error) {
	first := `search_fold(` + f.parameter(words[0]) + `)`
	for _, word := range words {
		f.where += ` AND ` + queries.HasWord(f.parameter(word))
	}
	around := func(text string) string {
		return `substr(` + text + `, greatest(strpos(search_fold(` + text + `), ` + first + `) - 40, 1), 160)`
	}
	excerpt := `CASE WHEN strpos(search_fold(t.title), ` + first + `) > 0 THEN ''
		WHEN strpos(search_fold(t.description), ` + first + `) > 0 THEN ` + around("t.description") + `
		ELSE (SELECT ` + around("body") + ` FROM comments WHERE task_id = t.id AND strpos(search_fold(body), ` + first + `) > 0 ORDER BY seq DESC LIMIT 1) END`
	excerpt = `coalesce(` + excerpt + `, '')` // the word is in a label, or is an id

	err = q.Select(ctx, &rows, f.query(plans, fmt.Sprint(`SELECT task_id FROM search_index ORDER BY age DESC LIMIT `, recent), excerpt), f.args...)
	if err != nil || len(rows) > limit {
		return rows, err
	}
	candidates := `SELECT task_id FROM search_index ORDER BY age DESC`
	var folded string
	if _, err := q.Find(ctx, &folded, `SELECT search_fold($1)`, strings.Join(words, " ")); err != nil {
		return nil, err
	}
	if wanted := grams(folded); len(wanted) > 0 {
		found := fmt.Sprint(`
			SELECT task_id, age FROM search_index WHERE grams @> `, f.parameter(pq.Int32Array(wanted)), `::integer[]
			UNION ALL SELECT task_id, age FROM search_index WHERE grams @> '{`, unindexed, `}'
			UNION ALL SELECT task_id, age FROM search_index WHERE grams IS NULL`)
		candidates = `SELECT task_id FROM ` + db.InOrder(found) + ` found ORDER BY age DESC`
	}
	rows = nil
	err = q.Select(ctx, &rows, f.query(plans, candidates, excerpt), f.args...)
	return rows, err
}

// Assigned returns a page of the actor's unfinished tasks in every plan: by due date, then by priority.
func (s *Service) Assigned(ctx context.Context, by auth.Actor, paging wire.Paging) (list wire.List[wire.Hit], err error) {
	var offset int32
	limit, err := pager.Read(paging, &offset)
	if err != nil {
		return list, err
	}
	var rows []hitRow
	err = s.db.Select(ctx, &rows, `
		SELECT `+hitFields+` FROM tasks t JOIN plans p ON p.id = t.plan_id
		WHERE t.assignee = $2 AND t.assignee <> '' AND t.state <> 'done' AND NOT t.archived AND NOT p.archived AND `+auth.InScope("t.plan_id", "$1")+`
		ORDER BY t.due, t.priority DESC, t.created_at, t.number, t.id
		LIMIT $3 OFFSET $4`, by.Scope(), by.Name, limit+1, max(offset, 0))
	return pageOf(rows, offset, limit), err
}
