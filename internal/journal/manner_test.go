package journal

import (
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db"
)

func TestUpkeepSkipsAPlanThatIsLockedElsewhere(t *testing.T) {
	j, access := open(t)
	try := func(word string) error {
		return TryAsServer(t.Context(), j, access.PlanID, func(tx *Tx) error {
			_, err := emit(word)(tx)
			return err
		})
	}
	err := j.db.Write(t.Context(), func(q db.Querier) error {
		return errors.Join(q.Exec(t.Context(), `SELECT FROM plans FOR UPDATE`), try("skipped"))
	})
	if err := errors.Join(err, try("done")); err != nil {
		t.Fatal(err)
	}
	checkLog(t, j, "1done")
}

func TestALongWriteSharesNoTransactionWithThoseBeforeIt(t *testing.T) {
	j, access := open(t)
	access.Long = true
	transactions, errs := together(t, j, access, emit("a"), emit("b"))
	if err := errors.Join(errs...); err != nil || transactions[0] == transactions[1] {
		t.Fatalf("they ran in %v; %v", transactions, err)
	}
}

func TestAWritesTimeIsAfterItsWaitForTheLock(t *testing.T) {
	j, access := open(t)
	var now, freed time.Time
	var writing sync.WaitGroup
	err := j.db.Write(t.Context(), func(q db.Querier) error {
		err := q.Exec(t.Context(), `SELECT FROM plans FOR UPDATE`)
		writing.Go(func() { now, _ = Write(t.Context(), j, access, func(tx *Tx) (time.Time, error) { return tx.Now, nil }) })
		for waited := false; err == nil && !waited; {
			waited, err = q.Find(t.Context(), &freed, `
				SELECT clock_timestamp() FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))`)
		}
		return err
	})
	if writing.Wait(); err != nil || now.Before(freed) {
		t.Fatalf("its time is %v, and the plan was freed after %v; %v", now, freed, err)
	}
}
