package agents

import (
	"context"

	"github.com/planboard-dev/planboard/db"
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
		SELECT r.task_id, r.kind, r.cost_usd, r.cost_estimated, r.usage_incomplete, r.input_tokens, r.output_tokens,
		       extract(epoch FROM r.ended_at - r.started_at) AS seconds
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
	SELECT (SELECT ` + store.TotalCost + ` FROM own) AS cost,
	       count(*) AS accepted, count(*) FILTER (WHERE rounds = 1) AS first_time,
	       round(avg(rounds), 2) AS rounds, round(avg(seconds)::numeric, 1) AS seconds, round(avg(cost_usd), 6) AS card_cost_usd
	FROM accepted`

type recordRow struct {
	Accepted    int                `db:"accepted"`
	FirstTime   int                `db:"first_time"`
	Rounds      *float64           `db:"rounds"`
	Seconds     *float64           `db:"seconds"`
	CardCostUSD *float64           `db:"card_cost_usd"`
	Cost        db.JSON[wire.Cost] `db:"cost"`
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
	var r recordRow
	_, err = s.db.Find(ctx, &r, selectRecord, by.Scope(), name, recordDays)
	cost := r.Cost.V
	profile.Record = wire.WorkRecord{
		Days: recordDays, Accepted: r.Accepted, FirstTime: r.FirstTime, Rounds: r.Rounds, Seconds: r.Seconds, CardCostUSD: r.CardCostUSD,
		Runs: cost.Runs, CostUSD: cost.CostUSD, Unpriced: cost.Unpriced, Estimated: cost.Estimated, Incomplete: cost.Incomplete,
	}
	return profile, fault.While("adding up the agent's record", err)
}
