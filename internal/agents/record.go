package agents

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// recordDays is how far back an agent's record goes.
const recordDays = 90

// A card is an agent's if it is done, and the agent did its last completed attempt. Each completed attempt is a round,
// whoever did it: the work was offered, and either accepted or sent back. The time and the cost are the agent's own.
var selectRecord = `
	WITH own AS (
		SELECT r.task_id, r.kind, r.cost_usd, extract(epoch FROM r.ended_at - r.started_at) AS seconds
		FROM plans p JOIN runs r ON r.plan_id = p.id
		WHERE r.agent = $2 AND r.` + store.CallsModel + ` AND r.ended_at IS NOT NULL AND r.started_at > now() - make_interval(days => $3) AND ` + auth.InScope("p.id", "$1") + `
	), accepted AS (
		SELECT done.rounds, worked.seconds, worked.cost_usd
		FROM (SELECT task_id, sum(seconds) AS seconds, CASE WHEN count(*) = count(cost_usd) THEN sum(cost_usd::numeric) END AS cost_usd
		      FROM own WHERE kind = 'work' GROUP BY task_id) worked
		JOIN tasks t ON t.id = worked.task_id AND t.state = 'done',
		LATERAL (SELECT count(*) AS rounds, (array_agg(agent ORDER BY ordinal DESC))[1] AS agent FROM runs
		         WHERE task_id = t.id AND kind = 'work' AND outcome = 'completed') done
		WHERE done.agent = $2
	)
	SELECT (SELECT count(*) FROM own) AS runs, (SELECT count(*) - count(cost_usd) FROM own) AS unpriced,
	       (SELECT round(sum(cost_usd::numeric), 6) FROM own) AS cost_usd,
	       count(*) AS accepted, count(*) FILTER (WHERE rounds = 1) AS first_time,
	       round(avg(rounds), 2) AS rounds, round(avg(seconds)::numeric, 1) AS seconds, round(avg(cost_usd), 6) AS card_cost_usd
	FROM accepted`

type recordRow struct {
	Days        int      `db:"days"`
	Accepted    int      `db:"accepted"`
	FirstTime   int      `db:"first_time"`
	Rounds      *float64 `db:"rounds"`
	Seconds     *float64 `db:"seconds"`
	CardCostUSD *float64 `db:"card_cost_usd"`
	Runs        int      `db:"runs"`
	CostUSD     *float64 `db:"cost_usd"`
	Unpriced    int      `db:"unpriced"`
}

// Get returns an agent, with its record in the plans that the actor sees.
func (s *Service) Get(ctx context.Context, by auth.Actor, name string) (profile wire.AgentProfile, err error) {
	if err := by.Has(wire.RoleViewer); err != nil {
		return profile, err
	}
	name = input.Storable(name)
	if profile.AgentInfo, err = s.get(ctx, by, name); err != nil {
		return profile, err
	}
	if profile.Name == "" {
		return profile, fault.NotFound("agent")
	}
	record := recordRow{Days: recordDays}
	_, err = s.db.Find(ctx, &record, selectRecord, by.Scope(), name, recordDays)
	profile.Record = wire.WorkRecord(record)
	return profile, fault.While("adding up the agent's record", err)
}
