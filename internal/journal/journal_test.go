package journal

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

type change = func(tx *Tx) (string, error)

func open(t *testing.T) (*Journal, Access) {
	t.Helper()
	t.Parallel()
	database, err := db.Open(t.Context(), dbtest.URL(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { database.Close() })
	j := New(database, func(string) {})
	access := Access{By: auth.Actor{Name: "test", Role: wire.RoleAdmin}, Role: wire.RoleMember}
	if access.PlanID, err = Create(t.Context(), j, access.By, func(tx *Tx) (string, error) { return tx.Plan.ID, nil }); err != nil {
		t.Fatal(err)
	}
	return j, access
}

// emit returns a change that logs a word, and answers with the id of its transaction.
func emit(word string) change {
	return func(tx *Tx) (txid string, err error) {
		tx.Emit(wire.Event{Type: wire.EventType(word)})
		_, err = tx.Find(&txid, `SELECT txid_current()`)
		return txid, err
	}
}

// together queues the changes in order behind a locked plan, and then lets them all go.
func together(t *testing.T, j *Journal, access Access, changes ...change) (answers []string, errs []error) {
	t.Helper()
	answers, errs = make([]string, len(changes)), make([]error, len(changes))
	var writing sync.WaitGroup
	err := j.db.Write(t.Context(), func(q db.Querier) error {
		err := q.Exec(t.Context(), `SELECT FROM plans FOR UPDATE`)
		for i, change := range changes {
			writing.Go(func() { answers[i], errs[i] = Write(t.Context(), j, access, change) })
			// The first is taken from the queue at once, to wait for the lock.
			for queued := false; !queued; time.Sleep(time.Millisecond) {
				j.queues.mu.Lock()
				queue, served := j.queues.waiting[access.PlanID]
				queued = served && len(queue) == i
				j.queues.mu.Unlock()
			}
		}
		return err
	})
	writing.Wait()
	if err != nil {
		t.Fatal(err)
	}
	return answers, errs
}

func checkLog(t *testing.T, j *Journal, want string) {
	t.Helper()
	var log []string
	if err := j.db.Select(t.Context(), &log, `SELECT seq || type FROM events ORDER BY seq`); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(log, " "); got != want {
		t.Fatalf("the log is %q, want %q", got, want)
	}
}

func TestWritesThatQueuedTogetherShareTransactions(t *testing.T) {
	j, access := open(t)
	txids, errs := together(t, j, access, slices.Repeat([]change{emit("a")}, 20)...)
	if n := len(slices.Compact(txids)); n > 10 || errors.Join(errs...) != nil {
		t.Fatalf("20 writes took %d transactions; errors: %v", n, errs)
	}
}

func TestAFailingWriteFailsNoNeighbourAndLeavesNoTrace(t *testing.T) {
	refusal := errors.New("refused")
	for name, bad := range map[string]change{
		"refused at once":      func(*Tx) (string, error) { return "", refusal },
		"after editing a plan": func(tx *Tx) (string, error) { tx.Plan.Name = "spoiled"; return "", refusal },
		"after an event":       func(tx *Tx) (string, error) { tx.Emit(wire.Event{Type: "x"}); return "", refusal },
		"after changing a row": func(tx *Tx) (string, error) {
			return "", errors.Join(tx.Exec(`UPDATE plans SET name = 'spoiled'`), refusal)
		},
		"in a query": func(tx *Tx) (string, error) { return "", tx.Select(new([]int), `SELECT 1/0`) },
		"at the end": func(tx *Tx) (string, error) { tx.Emit(wire.Event{Type: "\x00"}); return "", nil },
		"by a panic": func(*Tx) (string, error) { panic("oops") },
	} {
		t.Run(name, func(t *testing.T) {
			j, access := open(t)
			_, errs := together(t, j, access, emit("a"), bad, emit("b"))
			if errs[0] != nil || errs[1] == nil || errs[2] != nil {
				t.Fatalf("got %v, want only the second to fail", errs)
			}
			checkLog(t, j, "1a 2b")
			if plan, err := ReadPlan(t.Context(), j.db.Querier, access.By, access.PlanID); err != nil || plan.Name != "" || plan.Seq != 2 {
				t.Fatalf("the plan is %+v, %v", plan, err)
			}
		})
	}
}

func TestAWriteWhoseCallerHasGoneIsDropped(t *testing.T) {
	j, access := open(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Write(ctx, j, access, emit("a")); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	checkLog(t, j, "")
}

func TestKeysAreForgottenOnlyAfterTheirTime(t *testing.T) {
	j, access := open(t)
	writeBoth := func() {
		for _, key := range []string{"day", "week"} {
			if _, err := Write(WithKey(t.Context(), key, nil), j, access, emit(key)); err != nil {
				t.Fatal(err)
			}
		}
	}
	writeBoth()
	err := j.db.Exec(t.Context(), `UPDATE idempotency_keys SET created_at = now() - ('1 ' || key)::interval - interval '1 hour'`)
	if err := errors.Join(err, j.Sweep(t.Context())); err != nil {
		t.Fatal(err)
	}
	writeBoth()
	checkLog(t, j, "1day 2week 3week")
}

func TestAPlanThatHasGoneTakesNoMoreWritesAndNeedsNoUpkeep(t *testing.T) {
	j, access := open(t)
	_, errs := together(t, j, access, func(tx *Tx) (string, error) {
		tx.Gone()
		return "", tx.Exec(`DELETE FROM plans`)
	}, emit("a"))
	if errs[0] != nil || !fault.Is(errs[1], fault.KindNotFound) {
		t.Fatalf("got %v", errs)
	}
	checkLog(t, j, "")
	if err := WriteAsServer(t.Context(), j, access.PlanID, func(*Tx) error { return errors.New("it ran") }); err != nil {
		t.Fatal(err)
	}
}

// letters is a Buffer of letters to add to the plan's name.
type letters struct {
	waiting   []db.Statement
	forgotten int
}

func lettersOf(tx *Tx) *letters { return BufferOf(tx, func() *letters { return new(letters) }) }

func (l *letters) Forget() { l.forgotten++ }

func (l *letters) Drain() (waiting []db.Statement) {
	waiting, l.waiting = l.waiting, nil
	return waiting
}

func TestTheBufferIsEmptiedBeforeAnyStatementAndForgetsAtAChange(t *testing.T) {
	j, access := open(t)
	if err := j.db.Exec(t.Context(), `CREATE TABLE words AS SELECT '' AS word`); err != nil {
		t.Fatal(err)
	}
	var adds int
	add := func(tx *Tx) (string, error) {
		adds++
		tx.Emit(wire.Event{Type: "a"})
		for _, letter := range []string{"x", "y"} {
			lettersOf(tx).waiting = append(lettersOf(tx).waiting, db.Statement{SQL: `UPDATE words SET word = word || $1`, Args: []any{letter}})
		}
		return "", nil
	}
	var found string
	var afterRead, afterChange int
	readAndRefuse := func(tx *Tx) (string, error) {
		_, err := tx.Find(&found, `SELECT word FROM words`)
		afterRead = lettersOf(tx).forgotten
		return "", errors.Join(err, fault.Conflict("no", "no"))
	}
	change := func(tx *Tx) (string, error) {
		buffer := lettersOf(tx)
		err := tx.Exec(`UPDATE words SET word = word || '-'`)
		afterChange = buffer.forgotten
		return "", err
	}
	together(t, j, access, add, readAndRefuse, change, add)
	if found != "xy" || afterRead != 0 || afterChange != 1 {
		t.Fatalf("a read saw %q; forgotten %d times after it, and %d after a change", found, afterRead, afterChange)
	}
	checkRow(t, j, `SELECT word FROM words`, "xy-xy")
	if adds != 2 {
		t.Fatalf("two writes ran %d times, so the refusal between them rolled the group back", adds)
	}
}

func TestAWriteWithManyEventsStoresThemAll(t *testing.T) {
	j, access := open(t)
	_, err := Write(t.Context(), j, access, func(tx *Tx) (string, error) {
		for range inlineEvents {
			tx.Emit(wire.Event{Type: "a"})
		}
		return emit("b")(tx)
	})
	if err != nil {
		t.Fatal(err)
	}
	checkRow(t, j, `SELECT count(*) || ' ' || (SELECT seq FROM plans) FROM events`, "5001 5001")
}
