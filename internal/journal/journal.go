// Package journal is the write path. It is the only code that changes a plan: a change, its events and
// its idempotency record commit together, in the order that the plan's row lock gives.
package journal

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/wire"
)

// Journal writes to plans.
type Journal struct {
	db        *db.DB
	committed func(planID string)
	queues    queues
}

// New returns a Journal. It calls committed, which must not block, after a plan's log has grown.
func New(database *db.DB, committed func(planID string)) *Journal {
	return &Journal{db: database, committed: committed, queues: queues{waiting: map[string][]*write{}}}
}

// Access says who writes to which plan, and the role that the write needs.
type Access struct {
	By     auth.Actor
	PlanID string
	Role   wire.Role
	// EvenArchived lets the write reach an archived plan, which is otherwise read-only.
	EvenArchived bool
	// Long is for a write that may take seconds. It has a transaction to itself, so that it keeps neither others' answers
	// nor their row locks.
	Long bool
	// Reads tells the writes before this one what it will read, so that they can read that with their own. See Upcoming.
	Reads any

	skipLocked bool
}

// AsAdmin is the access of a write that manages a plan, which it may do to an archived one too.
func AsAdmin(by auth.Actor, planID string) Access {
	return Access{By: by, PlanID: planID, Role: wire.RoleAdmin, EvenArchived: true}
}

// Write runs change with the plan locked, and returns its answer once the change is durable. If the
// context carries an idempotency key that is known, it returns the stored answer instead.
//
// change may be run more than once, and on another goroutine. It must have no effect but through tx.
func Write[T any](ctx context.Context, j *Journal, access Access, change func(tx *Tx) (T, error)) (T, error) {
	var answer T
	if !ident.Valid(access.PlanID) || !access.By.Sees(access.PlanID) {
		return answer, fault.NotFound("plan")
	}
	w := &write{ctx: ctx, planID: access.PlanID, by: access.By.On(access.PlanID), reads: access.Reads, done: make(chan struct{})}
	w.manner = manner{long: access.Long, skipLocked: access.skipLocked}
	w.run = func(tx *Tx) (err error) {
		if err := access.By.Can(access.Role, tx.Plan.ID); err != nil {
			return err
		}
		answer, err = remember(tx, keyFrom(ctx), func(tx *Tx) (none T, _ error) {
			if tx.Plan.Archived && !access.EvenArchived {
				return none, fault.Conflict("plan_archived", "the plan is archived; restore it first")
			}
			return change(tx)
		})
		return err
	}
	if err := j.submit(w); err != nil {
		var none T
		return none, err
	}
	return answer, nil
}

// WriteAsServer is Write for the server's own upkeep of a plan. One that has been purged meanwhile needs none.
func WriteAsServer(ctx context.Context, j *Journal, planID string, change func(tx *Tx) error) error {
	return writeAsServer(ctx, j, Access{PlanID: planID}, change)
}

// TryAsServer is WriteAsServer for upkeep that will be tried again. It does nothing if another connection has the plan
// locked, so it never spends a connection on waiting. It does wait behind this server's own writes to the plan, and shares
// their transaction, or else a busy plan would get no upkeep.
func TryAsServer(ctx context.Context, j *Journal, planID string, change func(tx *Tx) error) error {
	return writeAsServer(ctx, j, Access{PlanID: planID, skipLocked: true}, change)
}

func writeAsServer(ctx context.Context, j *Journal, access Access, change func(tx *Tx) error) error {
	var began bool
	access.By, access.Role, access.EvenArchived = auth.Server, wire.RoleViewer, true
	_, err := Write(ctx, j, access, func(tx *Tx) (struct{}, error) {
		began = true
		return struct{}{}, change(tx)
	})
	if !began && fault.Is(err, fault.KindNotFound) {
		return nil
	}
	return err
}

// Create makes a plan, which begin describes by filling in tx.Plan and emitting its first events.
func Create[T any](ctx context.Context, j *Journal, by auth.Actor, begin func(tx *Tx) (T, error)) (T, error) {
	return Once(ctx, j, by, func(tx *Tx) (none T, err error) {
		if tx.Plan, tx.Now, err = insertPlan(tx); err != nil {
			return none, err
		}
		opened := tx.Plan.clone()
		answer, err := begin(tx)
		if err != nil {
			return none, err
		}
		tx.locked = &lockedPlan{found: opened, now: tx.Plan}
		return answer, nil
	})
}

// Once runs a change that belongs to no plan, with the same promise about idempotency keys as Write.
func Once[T any](ctx context.Context, j *Journal, by auth.Actor, change func(tx *Tx) (T, error)) (T, error) {
	var answer T
	err := retryRaces(func() error {
		return j.db.Write(ctx, func(q db.Querier) (err error) {
			tx := &Tx{ctx: ctx, q: q, By: by}
			if answer, err = remember(tx, keyFrom(ctx), change); err != nil {
				return err
			}
			return tx.flush()
		})
	})
	if err != nil {
		var none T
		return none, err
	}
	return answer, nil
}

// Do is Once for a change that has no answer.
func Do(ctx context.Context, j *Journal, by auth.Actor, change func(tx *Tx) error) error {
	_, err := Once(ctx, j, by, func(tx *Tx) (struct{}, error) { return struct{}{}, change(tx) })
	return err
}

// retryRaces runs a transaction again if it lost a race: for an idempotency key, which it will then find,
// or for a random id, which it will then draw again.
func retryRaces(transaction func() error) (err error) {
	for attempt := range 4 {
		time.Sleep(time.Duration(attempt) * 5 * time.Millisecond)
		if err = transaction(); !db.LostRace(err) {
			break
		}
	}
	return err
}
