package transcript

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// pageBytes bounds what one read holds in memory.
const pageBytes = 2 << 20

const (
	fields = `position, name, revision, kind, status, title, text, detail, cut, answer, at, bytes`
	// Asking is SQL for a step that waits for an answer, if its run is open.
	Asking = `kind = 'permission' AND status = 'pending'`
)

type row struct {
	Position int64                     `db:"position"`
	Name     string                    `db:"name"`
	Revision int64                     `db:"revision"`
	Kind     wire.StepKind             `db:"kind"`
	Status   wire.StepStatus           `db:"status"`
	Title    string                    `db:"title"`
	Text     string                    `db:"text"`
	Detail   db.JSON[wire.StepDetail]  `db:"detail"`
	Cut      bool                      `db:"cut"`
	Answer   db.JSON[*wire.StepAnswer] `db:"answer"`
	At       time.Time                 `db:"at"`
	Bytes    int                       `db:"bytes"`
}

func (r row) Size() int { return r.Bytes }

func (r row) step() wire.Step {
	return wire.Step{
		ID: r.Name, Kind: r.Kind, Title: r.Title, Text: r.Text, Status: r.Status, Position: r.Position, Revision: r.Revision,
		At: r.At.UTC(), StepDetail: r.Detail.V, Cut: r.Cut, Answer: r.Answer.V,
	}
}

// Reader reads the steps of one run.
type Reader struct {
	DB    db.Querier
	RunID string
	Ended bool
}

// page runs a query whose $1 is the run, and whose $2 is its limit.
func (r Reader) page(ctx context.Context, limit int, query string, args ...any) (steps []wire.Step, more bool, _ error) {
	rows, more, err := db.SelectPage[row](ctx, r.DB, db.Page{Rows: limit, Bytes: pageBytes}, query, append([]any{r.RunID, limit + 1}, args...)...)
	steps = make([]wire.Step, len(rows))
	for i, stored := range rows {
		if steps[i] = stored.step(); r.Ended {
			steps[i] = afterEnd(steps[i])
		}
	}
	return steps, more, fault.While("reading the run's steps", err)
}

// Following returns the steps that follow a position, in order.
func (r Reader) Following(ctx context.Context, position int64, limit int) (_ []wire.Step, more bool, _ error) {
	return r.page(ctx, limit, `SELECT `+fields+` FROM run_steps WHERE run_id = $1 AND position > $3 ORDER BY position LIMIT $2`, position)
}

// Changed returns the steps that have changed since a revision, in the order that they did.
func (r Reader) Changed(ctx context.Context, revision int64, limit int) (_ []wire.Step, more bool, _ error) {
	return r.page(ctx, limit, `SELECT `+fields+` FROM run_steps WHERE run_id = $1 AND revision > $3 ORDER BY revision LIMIT $2`, revision)
}

// Last returns, in order, the last steps that have changed since a revision, and that come before a position unless that is 0.
func (r Reader) Last(ctx context.Context, revision, before int64, limit int) (_ []wire.Step, more bool, _ error) {
	if before <= 0 {
		before = math.MaxInt64
	}
	steps, more, err := r.page(ctx, limit, `
		WITH changed AS MATERIALIZED (SELECT position FROM run_steps WHERE run_id = $1 AND revision > $3)
		SELECT `+fields+` FROM run_steps
		WHERE run_id = $1 AND position = ANY (ARRAY(SELECT position FROM changed WHERE position < $4 ORDER BY position DESC LIMIT $2))
		ORDER BY position DESC`, revision, before)
	slices.Reverse(steps)
	return steps, more, err
}

// Plan returns the run's latest to-do list, as a list of one step or of none.
func (r Reader) Plan(ctx context.Context) ([]wire.Step, error) {
	steps, _, err := r.page(ctx, 1, `SELECT `+fields+` FROM run_steps WHERE run_id = $1 AND kind = 'plan' ORDER BY position DESC LIMIT $2`)
	return steps, err
}

// Requests returns the requests for permission that wait for an answer, oldest first.
func (r Reader) Requests(ctx context.Context) ([]wire.Step, error) {
	if r.Ended {
		return nil, nil
	}
	steps, _, err := r.page(ctx, maxRequests, `SELECT `+fields+` FROM run_steps WHERE run_id = $1 AND `+Asking+` ORDER BY position LIMIT $2`)
	return steps, err
}

// Answers returns the answers that were given after one revision and up to another, oldest first.
func (r Reader) Answers(ctx context.Context, after, upTo int64) ([]wire.StepAnswer, error) {
	var answers db.JSON[[]wire.StepAnswer]
	_, err := r.DB.Find(ctx, &answers, `
		SELECT coalesce(json_agg(answer ORDER BY revision), '[]') FROM run_steps
		WHERE run_id = $1 AND revision > $2 AND revision <= $3 AND answer::text <> 'null'`, r.RunID, after, upTo)
	return answers.V, fault.While("reading the answers to the run's requests", err)
}
