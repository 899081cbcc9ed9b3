package journal

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

// Tx is one write's view of its transaction.
type Tx struct {
	// Plan is the locked plan. What a write changes in it is saved, provided that it emits an event.
	Plan Plan
	// By has its role on that plan as its Role.
	By auth.Actor
	// Now is the database's clock.
	Now time.Time

	ctx    context.Context
	q      db.Querier
	locked *lockedPlan // nil in a write that belongs to no plan
	queued []*write    // those that will run after this one
	events []wire.Event
	keys   keyBook
	buffer Buffer
	// atEnd is what the running write has put off.
	atEnd []func() error
	// dirty means that the running write can no longer be dropped without rolling back.
	dirty bool
}

// Find reads one row into dest, and reports whether there was one. The query must change nothing.
func (tx *Tx) Find(dest any, query string, args ...any) (found bool, err error) {
	err = tx.statement(false, func() error {
		found, err = tx.q.Find(tx.ctx, dest, query, args...)
		return err
	})
	return found, err
}

// Select reads every row into the slice at dest. The query must change nothing.
func (tx *Tx) Select(dest any, query string, args ...any) error {
	return tx.statement(false, func() error { return tx.q.Select(tx.ctx, dest, query, args...) })
}

// Exec changes rows.
func (tx *Tx) Exec(query string, args ...any) error {
	return tx.statement(true, func() error { return tx.q.Exec(tx.ctx, query, args...) })
}

// ExecReturning changes rows, and reads the one row that the statement returns into dest.
func (tx *Tx) ExecReturning(dest any, query string, args ...any) error {
	return tx.statement(true, func() error {
		_, err := tx.q.Find(tx.ctx, dest, query, args...)
		return err
	})
}

// NamedExec changes rows, with the fields of a struct or of each struct in a slice.
func (tx *Tx) NamedExec(query string, arg any) error {
	return tx.statement(true, func() error { return tx.q.NamedExec(tx.ctx, query, arg) })
}

func (tx *Tx) statement(changes bool, run func() error) error {
	if err := tx.emptyBuffer(); err != nil {
		return err
	}
	if changes && tx.buffer != nil {
		tx.buffer.Forget()
	}
	err := run()
	tx.dirty = tx.dirty || changes || err != nil
	return err
}

// AtEnd has a step run once the write's function has succeeded, as the last part of that write. The write must have a plan.
func (tx *Tx) AtEnd(step func() error) { tx.atEnd = append(tx.atEnd, step) }

// Emit numbers an event, says who did it and when, and adds it to the log.
func (tx *Tx) Emit(event wire.Event) {
	tx.dirty = true
	tx.Plan.Seq++
	tx.Plan.UpdatedAt = tx.Now
	event.Seq, event.PlanID, event.At = tx.Plan.Seq, tx.Plan.ID, tx.Now
	event.Actor, event.ActorID, event.ActorKind = tx.By.Name, tx.By.ID, tx.By.Kind
	tx.events = append(tx.events, event)
	tx.q.NoteGrowth(1)
}

// EmitData emits an event that changes no task, with its facts. taskID is the task that it is about, or "".
func (tx *Tx) EmitData(kind wire.EventType, taskID string, facts any) error {
	return tx.EmitWith(wire.Event{Type: kind, TaskID: taskID}, facts)
}

// EmitWith emits an event with some facts as its data.
func (tx *Tx) EmitWith(event wire.Event, facts any) (err error) {
	if event.Data, err = wire.Encode(facts); err == nil {
		tx.Emit(event)
	}
	return err
}
