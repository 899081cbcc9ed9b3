package journal

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/fault/panics"
)

// maxGroupTime closes a group early, so that a few slow writes do not hold back each other's answers.
const maxGroupTime = 50 * time.Millisecond

// submit queues a write and waits for its outcome. Whoever finds a queue empty takes its first turn, so that a
// lone write wakes no other goroutine.
func (j *Journal) submit(w *write) error {
	if first := j.queues.join(w); first {
		j.turn(w.planID)
		if !j.queues.retire(w.planID) {
			go j.serve(w.planID)
		}
	}
	<-w.done
	return w.err
}

func (j *Journal) serve(planID string) {
	for !j.queues.retire(planID) {
		j.turn(planID)
	}
}

// turn answers the writes at the head of a plan's queue.
func (j *Journal) turn(planID string) {
	group, err := j.commit(planID, j.queues.take(planID, 1), maxGroup)
	switch {
	case fault.Is(err, fault.KindUnavailable):
		// Those behind would each wait out the same silence.
		behind := j.queues.take(planID, maxWaiting+maxGroup)
		finish(err, append(group, behind...)...)
	case err != nil && (len(group) > 1 || db.LostRace(err)):
		// One write spoiled the transaction. Alone, it can fail no other.
		for _, w := range group {
			finish(j.commitAlone(w), w)
		}
	default:
		finish(err, group...)
	}
}

func (j *Journal) commitAlone(w *write) error {
	return retryRaces(func() error {
		_, err := j.commit(w.planID, []*write{w}, 1)
		return err
	})
}

// commit locks a plan, and runs the writes, and more from its queue up to a limit, in one transaction. It returns
// those that are now its caller's to answer. A write that is refused before it has changed anything leaves the
// transaction sound, so the usual failure needs no savepoint.
func (j *Journal) commit(planID string, group []*write, limit int) (_ []*write, err error) {
	tx := &Tx{ctx: context.Background()} // the transaction is shared, so no one caller may cancel it
	applyAll := func() error {
		began := time.Now()
		for done := 0; done < len(group); done++ {
			if done == len(group)-1 && !group[done].manner.long {
				group = append(group, j.queues.take(planID, limit-len(group))...)
			}
			tx.queued = group[done+1:]
			if err := tx.apply(group[done]); err != nil {
				return err
			}
			nextIsLong := len(tx.queued) > 0 && tx.queued[0].manner.long
			if nextIsLong || time.Since(began) > maxGroupTime {
				j.queues.putBack(planID, tx.queued)
				group = group[:done+1]
			}
		}
		return tx.flush()
	}
	// A panic becomes an error, since the writes in the queue would otherwise wait for ever.
	err = panics.Catch(func() error { return j.inLock(tx, planID, !group[0].manner.skipLocked, applyAll) })
	if err == nil && tx.locked.grew() {
		j.committed(planID)
	}
	return group, err
}

// apply runs one write, and returns an error only if the transaction cannot go on.
func (tx *Tx) apply(w *write) error {
	plan := tx.locked
	if plan == nil {
		w.err = fault.NotFound("plan")
		return nil
	}
	if err := w.ctx.Err(); err != nil {
		w.err = fault.Unavailable(err) // its caller has gone
		return nil
	}
	tx.Plan, tx.By, tx.dirty = plan.now.clone(), w.by, false
	w.err = w.run(tx)
	for i := 0; i < len(tx.atEnd) && w.err == nil; i++ {
		w.err = tx.atEnd[i]()
	}
	tx.atEnd = nil
	if w.err == nil {
		plan.now = tx.Plan
	} else if tx.dirty {
		return w.err
	}
	return nil
}
