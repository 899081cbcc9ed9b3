package journal

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
)

func (j *Journal) awaitQueue(planID string, length int) {
	for queued := -1; queued != length; time.Sleep(time.Millisecond) {
		j.queues.mu.Lock()
		if queue, served := j.queues.waiting[planID]; served {
			queued = len(queue)
		}
		j.queues.mu.Unlock()
	}
}

func TestALockedPlanHoldsUpNoOther(t *testing.T) {
	j, access := open(t)
	plans := []Access{access, access}
	var err error
	if plans[1].PlanID, err = Create(t.Context(), j, access.By, func(tx *Tx) (string, error) { return tx.Plan.ID, nil }); err != nil {
		t.Fatal(err)
	}
	waited := make(chan error, 1)
	err = j.db.Write(t.Context(), func(q db.Querier) error {
		if err := q.Exec(t.Context(), `SELECT FROM plans WHERE id = $1 FOR UPDATE`, plans[0].PlanID); err != nil {
			return err
		}
		go func() {
			_, err := Write(t.Context(), j, plans[0], emit("a"))
			waited <- err
		}()
		j.awaitQueue(plans[0].PlanID, 0)
		_, err := Write(t.Context(), j, plans[1], emit("a"))
		return err
	})
	if err := errors.Join(err, <-waited); err != nil {
		t.Fatal(err)
	}
	checkLog(t, j, "1a 1a")

	plans[0].PlanID = "ffffffffffff"
	if _, err := Write(t.Context(), j, plans[0], emit("a")); !fault.Is(err, fault.KindNotFound) {
		t.Fatalf("a write to no plan got %v", err)
	}
}

func TestAFullQueueRefusesAtOnceAndLosesNoneThatItTook(t *testing.T) {
	j, access := open(t)
	var writing sync.WaitGroup
	errs := make([]error, maxWaiting)
	_, err := Write(t.Context(), j, access, func(*Tx) (string, error) {
		for i := range errs {
			writing.Go(func() {
				_, errs[i] = Write(t.Context(), j, access, func(tx *Tx) (bool, error) { return true, tx.EmitData("a", "", i) })
			})
		}
		j.awaitQueue(access.PlanID, maxWaiting)
		if _, err := Write(t.Context(), j, access, emit("a")); fault.From(err).Code != "busy" {
			return "", fmt.Errorf("one more got: %w", err)
		}
		return "", nil
	})
	writing.Wait()
	plan, readErr := ReadPlan(t.Context(), j.db.Querier, access.By, access.PlanID)
	if err := errors.Join(err, readErr, errors.Join(errs...)); err != nil || plan.Seq != maxWaiting {
		t.Fatalf("the plan is at %d; %v", plan.Seq, err)
	}
}

func checkRow(t *testing.T, j *Journal, query, want string) {
	t.Helper()
	var got string
	if _, err := j.db.Find(t.Context(), &got, query); err != nil || got != want {
		t.Fatalf("%s gives %q, %v; want %q", query, got, err, want)
	}
}
