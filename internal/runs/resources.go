package runs

import (
	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/wire"
)

// Resources returns a plan's resources that are declared, held or asked for, by name.
func Resources(planID string, q db.Reader) ([]wire.Resource, error) {
	var all db.JSON[[]wire.Resource]
	_, err := q.Find(&all, `
		SELECT coalesce(json_agg(r ORDER BY name), '[]') FROM (
			SELECT name, coalesce(max(units), 1) AS units,
			       coalesce(json_agg(holder ORDER BY turn) FILTER (WHERE holder IS NOT NULL), '[]') AS holders,
			       coalesce(json_agg(waiter ORDER BY turn) FILTER (WHERE waiter IS NOT NULL), '[]') AS waiting
			FROM (
				SELECT name, units, NULL::json AS holder, NULL AS waiter, 0::bigint AS turn FROM resources WHERE plan_id = $1
				UNION ALL
				SELECT unnest(resources) COLLATE "C", NULL, json_build_object('agent', agent, 'task_id', task_id), NULL, 0
				FROM runs WHERE plan_id = $1 AND outcome IS NULL
				UNION ALL
				SELECT (body ->> 'resource') COLLATE "C", NULL,
				       CASE WHEN body ->> 'state' = 'held' THEN json_build_object('agent', body -> 'from', 'until', body -> 'deadline') END,
				       CASE WHEN body ->> 'state' = 'open' THEN body ->> 'from' END, seq
				FROM negotiations WHERE plan_id = $1 AND live AND body ->> 'kind' = 'lease'
			) uses
			GROUP BY name) r`, planID)
	return all.V, err
}

// unclaimed returns how many units of a resource are left for claims. Whoever has asked for one comes before a claim.
func unclaimed(r wire.Resource) int { return r.Units - len(r.Holders) - len(r.Waiting) }

// exhausted returns the resources that a claim cannot have.
func exhausted(planID string, q db.Reader) (names []string, err error) {
	all, err := Resources(planID, q)
	for _, r := range all {
		if unclaimed(r) <= 0 {
			names = append(names, r.Name)
		}
	}
	return names, err
}
