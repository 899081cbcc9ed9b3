// Package exports writes a plan out, as of one moment, while holding only a little of it.
package exports

import (
	"bufio"
	"context"
	"io"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// atOnce bounds the connections that slow readers can keep from the pool.
const atOnce = 4

// Service exports plans.
type Service struct {
	db    *db.DB
	turns chan struct{}
}

// New returns a Service.
func New(database *db.DB) *Service { return &Service{db: database, turns: make(chan struct{}, atOnce)} }

// File says how to save an export.
type File struct{ Name, MediaType string }

// export is one plan on its way out. Its writer keeps the first error.
type export struct {
	*bufio.Writer
	ctx     context.Context
	q       db.Querier
	plan    journal.Plan
	options wire.ExportOptions
}

var formats = map[string]struct {
	extension, mediaType string
	write                func(export) error
}{
	"json":     {".json", "application/json", export.json},
	"csv":      {".csv", "text/csv; charset=utf-8", export.csv},
	"markdown": {"-TODO.md", "text/markdown; charset=utf-8", export.markdown},
}

// Export writes a plan to what open returns. After an error that follows open, the file is not whole.
func (s *Service) Export(ctx context.Context, by auth.Actor, planID string, options wire.ExportOptions, open func(File) io.Writer) error {
	if err := input.CheckChoice("format", options.Format, []string{"json", "csv", "markdown"}); err != nil {
		return err
	}
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-time.After(10 * time.Second):
		return fault.TooFast(5*time.Second, "busy", "this server is sending %d exports already; try again in a moment", atOnce)
	}
	return s.db.Snapshot(ctx, func(q db.Querier) error {
		plan, err := journal.ReadPlan(ctx, q, by, planID)
		if err != nil {
			return err
		}
		format := formats[options.Format]
		out := open(File{Name: documents.NameFrom(plan.Name) + format.extension, MediaType: format.mediaType})
		e := export{Writer: bufio.NewWriterSize(out, 64<<10), ctx: ctx, q: q, plan: plan, options: options}
		if err := format.write(e); err != nil {
			return err
		}
		return e.Flush()
	})
}

// print writes some texts, and returns the first error so far.
func (e export) print(texts ...string) (err error) {
	for _, text := range texts {
		_, err = e.WriteString(text)
	}
	return err
}

// place is as much of a task as it takes to order the board, and to name it by number.
type place struct {
	ID       string `db:"id"`
	Number   int    `db:"number"`
	ColumnID string `db:"column_id"`
	ParentID string `db:"parent_id"`
	Archived bool   `db:"archived"`
}

// places returns every task by its id, and in the board's order, with the archived last.
func (e export) places() (byID map[string]place, ordered []place, err error) {
	var columns []string
	for _, column := range e.plan.Columns {
		columns = append(columns, column.ID)
	}
	byID = map[string]place{}
	err = db.Each(e.ctx, e.q, 5000, func(p place) error {
		byID[p.ID], ordered = p, append(ordered, p)
		return nil
	}, `
		SELECT id, number, column_id, coalesce(parent_id, '') AS parent_id, archived FROM tasks WHERE plan_id = $1
		ORDER BY array_position($2::text[], column_id), archived, rank, number`, e.plan.ID, columns)
	return byID, ordered, err
}
