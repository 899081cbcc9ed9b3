package journal

import (
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
)

// lockedPlan is the plan that writes are running on: as it was found, and as they have left it so far.
type lockedPlan struct{ found, now Plan }

// grew reports whether there is a plan, and its log has grown.
func (p *lockedPlan) grew() bool { return p != nil && p.now.Seq != p.found.Seq }

// locking returns the statement that locks a plan's row. The clock is read outside, and so after any wait for the lock. The
// settings hold until the transaction ends: the timeout frees the plan if this server freezes, or loses its link.
func locking(option string) string {
	return `
		SELECT *, clock_timestamp() AS now,
		       concat(set_config('idle_in_transaction_session_timeout', '8s', true), ` + db.ByKeys + `) AS settings
		FROM (SELECT ` + PlanFields + ` FROM plans WHERE id = $1 FOR NO KEY UPDATE ` + option + `) locked`
}

var selectToLock, selectToLockOrSkip = locking(""), locking("SKIP LOCKED")

// lock takes the lock that orders a plan's writers across servers. A plan that is skipped is not found.
func (tx *Tx) lock(planID string, skipLocked bool) error {
	query := selectToLock
	if skipLocked {
		query = selectToLockOrSkip
	}
	var row struct {
		PlanRow
		Now      time.Time `db:"now"`
		Settings string    `db:"settings"`
	}
	found, err := tx.q.Find(tx.ctx, &row, query, planID)
	if err != nil {
		return fault.While("locking the plan", err)
	}
	if !found {
		return fault.NotFound("plan")
	}
	plan := row.Plan()
	tx.locked = &lockedPlan{found: plan, now: plan}
	tx.Now = row.Now.UTC()
	if plan.UpdatedAt.After(tx.Now) { // a plan's time never runs backward
		tx.Now = plan.UpdatedAt
	}
	return nil
}

// Gone says that the write has deleted its plan, so that those behind it in the transaction find none.
func (tx *Tx) Gone() { tx.locked = nil }

func insertPlan(tx *Tx) (Plan, time.Time, error) {
	var row PlanRow
	err := tx.ExecReturning(&row, `
		INSERT INTO plans (id, name, description, columns, created_at, updated_at)
		VALUES ($1, '', '', '[]', now(), now())
		RETURNING `+PlanFields, ident.New())
	return row.Plan(), row.CreatedAt.UTC(), fault.While("adding the plan", err)
}
