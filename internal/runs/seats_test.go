package runs_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestWritesThatAreStuckElsewhereLeaveAFreePlanAlone(t *testing.T) {
	const stuck = 16
	free := apptest.New(t)
	agent := free.Agent("ada")
	free.Card("running")
	healthy := free.Claim(agent)

	busy := free.WithPlan(wire.NewPlan{Name: "busy"})
	var blocked []func() error
	for i := range stuck {
		busy.Card(fmt.Sprint(i))
		run := busy.Claim(free.Admin).Run
		locked := free.WithPlan(wire.NewPlan{Name: "locked"})
		blocked = append(blocked, func() error {
			_, err := busy.Runs.Heartbeat(busy.Ctx, busy.Admin, run.ID, wire.Heartbeat{})
			return err
		}, func() error {
			_, err := locked.Tasks.Create(locked.Ctx, locked.Admin, locked.Plan.ID, apptest.Fields[wire.NewTask](t, `"title": "a"`))
			return err
		})
	}

	database := apptest.Try(db.Open(t.Context(), free.DatabaseURL)).OK(t)
	defer database.Close()
	var writing sync.WaitGroup
	defer writing.Wait()
	err := database.Write(t.Context(), func(q db.Querier) error {
		apptest.Done(q.Exec(t.Context(), `SELECT FROM plans WHERE name = 'locked' FOR UPDATE`)).OK(t)
		apptest.Done(q.Exec(t.Context(), `SELECT FROM runs WHERE plan_id = $1 FOR UPDATE`, busy.Plan.ID)).OK(t)
		for _, write := range blocked {
			writing.Go(func() {
				if err := write(); err != nil {
					t.Error(err)
				}
			})
		}
		expect.Eventually(t, "three plans and four runs are waited for", func() bool {
			var waiting int
			_, err := database.Find(t.Context(), &waiting, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)
			return err == nil && waiting == 3+4
		})
		free.Card("made meanwhile")
		_, err := free.Runs.Heartbeat(free.Ctx, agent, healthy.Run.ID, wire.Heartbeat{})
		return err
	})
	expect.Equal(t, "the heartbeat in the free plan", err, nil)
}
