package purge

import (
	"context"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/journal"
)

// Plan deletes a plan with all that it holds, and the tokens and shares that were for it alone.
func (s *Service) Plan(ctx context.Context, by auth.Actor, id string) error {
	defer s.auth.Changed(ctx)
	return s.write(ctx, by, id, nil, func(tx *journal.Tx) error {
		var ids []string
		if err := tx.Select(&ids, `SELECT id FROM tasks WHERE plan_id = $1`, id); err != nil {
			return err
		}
		err := run(tx, id, `DELETE FROM watch_cursors WHERE plan_id = $1`, `DELETE FROM docs WHERE plan_id = $1`) // without its cursor, no follower locks its tasks
		if err == nil {
			err = tx.Spill() // the events of earlier writes in this transaction, which must not come after the plan has gone
		}
		// Every link between tasks goes before any task does.
		for _, statements := range [][]string{ofTasks, {deleteTasks}} {
			for some := range slices.Chunk(ids, chunk) {
				if err == nil {
					err = run(tx, some, statements...)
				}
			}
		}
		for seq := int64(0); err == nil && seq < tx.Plan.Seq; seq += 10 * chunk {
			err = tx.Exec(`DELETE FROM events WHERE plan_id = $1 AND seq > $2 AND seq <= $3`, id, seq, seq+10*chunk)
		}
		if err == nil {
			err = tx.VoidAnswers(nil)
		}
		if err == nil {
			err = auth.BeginChange(tx.Exec)
		}
		if err == nil {
			err = run(tx, id,
				`DELETE FROM resources WHERE plan_id = $1`, `DELETE FROM negotiations WHERE plan_id = $1`, `DELETE FROM webhooks WHERE plan_id = $1`,
				`DELETE FROM members WHERE plan_id = $1`, `DELETE FROM tokens WHERE plan_id = $1`,
				`DELETE FROM shares WHERE plan_ids = ARRAY[$1]`, `UPDATE shares SET plan_ids = array_remove(plan_ids, $1) WHERE plan_ids @> ARRAY[$1]`,
				`DELETE FROM plans WHERE id = $1`)
		}
		if err != nil {
			return err
		}
		tx.Gone()
		return auth.Record(tx.Exec, tx.By, auth.Act{Action: "plan.purged", PlanID: id})
	})
}
