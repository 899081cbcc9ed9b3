package journal

import (
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
)

// planState is a plan that writes are running on: as it was found, and as they have left it so far.
type planState struct{ found, now Plan }

func (p *planState) grew() bool { return p.now.Seq != p.found.Seq }

const selectPlans = `SELECT ` + PlanFields + `, clock_timestamp() AS now`

// The settings hold until the transaction ends. The timeout frees the plan if this server freezes, or loses
// its link, while it has the lock.
var selectToLock = selectPlans + `, concat(set_config('idle_in_transaction_session_timeout', '8s', true), ` + db.ByKey("true") + `) AS settings
	FROM plans WHERE id = $1 FOR NO KEY UPDATE`

// lock takes the lock that orders a plan's writers across servers.
func (tx *Tx) lock(planID string) error {
	if _, err := tx.read(selectToLock, planID); err != nil {
		return err
	}
	if len(tx.plans) == 0 {
		return fault.NotFound("plan")
	}
	return nil
}

// findPlans gives tx the plan of each write, without its lock.
func (j *Journal) findPlans(tx *Tx, writes []*write) error {
	unknown := j.recent.recall(tx, writes)
	if len(unknown) == 0 {
		return nil
	}
	clock, err := tx.read(selectPlans+` FROM plans WHERE id = ANY ($1)`, unknown)
	if !clock.IsZero() {
		j.recent.setClock(clock)
	}
	return err
}

// read adds the plans that a query finds, and returns the database's clock if there are any.
func (tx *Tx) read(query string, arg any) (clock time.Time, err error) {
	var rows []struct {
		PlanRow
		Now      time.Time `db:"now"`
		Settings string    `db:"settings"`
	}
	if err := tx.q.Select(tx.ctx, &rows, query, arg); err != nil {
		return clock, err
	}
	for _, row := range rows {
		clock = row.Now
		tx.add(row.Plan(), clock)
	}
	return clock, nil
}

func (tx *Tx) add(plan Plan, clock time.Time) {
	if tx.plans == nil {
		tx.plans = map[string]*planState{}
	}
	tx.plans[plan.ID] = &planState{plan, plan}
	for _, at := range []time.Time{clock, plan.UpdatedAt} { // so that no plan's time runs backward
		if at.After(tx.Now) {
			tx.Now = at.UTC()
		}
	}
}

// Gone says that the write has deleted its plan, so that those behind it in the transaction find none.
func (tx *Tx) Gone() { delete(tx.plans, tx.Plan.ID) }

func insertPlan(tx *Tx) (Plan, time.Time, error) {
	var row PlanRow
	err := tx.ExecReturning(&row, `
		INSERT INTO plans (id, name, description, columns, created_at, updated_at)
		VALUES ($1, '', '', '[]', now(), now())
		RETURNING `+PlanFields, ident.New())
	return row.Plan(), row.CreatedAt.UTC(), err
}
