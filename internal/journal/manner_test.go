package journal

import (
	"errors"
	"testing"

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
