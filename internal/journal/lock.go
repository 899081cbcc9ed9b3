package journal

import (
	"errors"
	"sync"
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
func locking(clause string) string {
	return `
		SELECT *, clock_timestamp() AS now,
		       concat(set_config('idle_in_transaction_session_timeout', '8s', true), ` + db.ByKeys + `) AS settings
		FROM (SELECT ` + PlanFields + ` FROM plans WHERE id = $1 ` + clause + `) locked`
}

var lockIfFree, lockWhenFree = locking("FOR NO KEY UPDATE SKIP LOCKED"), locking("FOR NO KEY UPDATE")

// lockedPlans is the line of writes whose plan is locked elsewhere. However many such plans there are, the free ones go on.
var lockedPlans = db.Line{Kind: "locked plans", Seats: 3}

// errNotLocked means that a plan is gone, or was skipped.
var errNotLocked = errors.New("the plan was not locked")

// inLock runs fn in a transaction that has the lock which orders a plan's writers across servers. A plan that is locked
// elsewhere is waited for, or else not found.
func (j *Journal) inLock(tx *Tx, planID string, wait bool, fn func() error) error {
	transact := func(query string, locked func()) error {
		return j.db.Write(tx.ctx, func(q db.Querier) error {
			tx.q = q
			if err := tx.lock(query, planID); err != nil {
				return err
			}
			locked()
			return fn()
		})
	}
	err := transact(lockIfFree, func() {})
	if errors.Is(err, errNotLocked) && wait {
		var leave func()
		if leave, err = j.db.TakeSeat(tx.ctx, lockedPlans); err != nil {
			return err
		}
		leave = sync.OnceFunc(leave)
		defer leave()
		err = transact(lockWhenFree, leave)
	}
	if errors.Is(err, errNotLocked) {
		return fault.NotFound("plan")
	}
	return err
}

func (tx *Tx) lock(query, planID string) error {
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
		return errNotLocked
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
