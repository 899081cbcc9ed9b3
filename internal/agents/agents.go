// Package agents is the registry: which agents there are, what they can do, and when each was last seen.
package agents

import (
	"context"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// Online is SQL for whether the row a of agents is online.
const Online = `(coalesce(a.last_seen_at > now() - interval '90 seconds' AND NOT a.signed_off OR a.paused_until > now(), false)
	OR EXISTS (SELECT FROM runs WHERE outcome IS NULL AND agent = a.name))`

// Load returns SQL for the load of the row a of agents: the effort of its unfinished tasks, and of those with no
// assignee that it is running, in the plans that are not archived and whose plan_id meets a condition.
func Load(where string) string {
	return `(SELECT coalesce(sum(effort), 0) FROM (
		SELECT plan_id, effort FROM tasks WHERE assignee = a.name AND assignee <> '' AND state <> 'done' AND NOT archived
		UNION ALL
		SELECT r.plan_id, (SELECT effort FROM tasks WHERE id = r.task_id AND assignee = '') FROM runs r
		WHERE r.outcome IS NULL AND r.agent = a.name AND r.kind IN ('work', 'land')
	) t WHERE ` + where + ` AND NOT (SELECT archived FROM plans WHERE id = t.plan_id))`
}

// Service reads and changes the registry.
type Service struct{ db *db.DB }

// New returns a Service.
func New(database *db.DB) *Service { return &Service{db: database} }

func (s *Service) get(ctx context.Context, by auth.Actor, name string) (wire.AgentInfo, error) {
	var r row
	_, err := s.db.Find(ctx, &r, selectAgents+` WHERE name = $2`, by.Scope(), name)
	return r.agent(), err
}

// Seen notes that an agent has called, and returns its capabilities. It writes only now and then.
func (s *Service) Seen(ctx context.Context, name string) ([]string, error) {
	var capabilities pq.StringArray
	_, err := s.db.Find(ctx, &capabilities, `
		WITH seen AS (
			INSERT INTO agents (name, last_seen_at)
			SELECT $1, now() WHERE NOT EXISTS (SELECT FROM agents WHERE name = $1 AND last_seen_at > now() - interval '5 seconds' AND NOT signed_off)
			ON CONFLICT (name) DO UPDATE SET last_seen_at = now(), signed_off = false
		)
		SELECT capabilities FROM agents WHERE name = $1`, name)
	return capabilities, err
}

// StillSeen is Seen for the agents whose claims are waiting, and returns their capabilities by name. It writes less
// often, since there can be thousands.
func (s *Service) StillSeen(ctx context.Context, names []string) (map[string][]string, error) {
	var capabilities db.JSON[map[string][]string]
	_, err := s.db.Find(ctx, &capabilities, `
		WITH seen AS (
			UPDATE agents SET last_seen_at = now(), signed_off = false
			WHERE name = ANY (ARRAY(
				SELECT name FROM agents WHERE name = ANY ($1) AND (last_seen_at < now() - interval '20 seconds' OR signed_off)
				FOR NO KEY UPDATE SKIP LOCKED))
		)
		SELECT coalesce(json_object_agg(name, capabilities), '{}') FROM agents WHERE name = ANY ($1)`, names)
	return capabilities.V, err
}

// SignOff records that an agent has stopped on purpose, and ends its pause. It is offline until it is next seen.
func (s *Service) SignOff(ctx context.Context, by auth.Actor, name string) (agent wire.AgentInfo, err error) {
	if name, err = EntryFor(by, name); err != nil {
		return agent, err
	}
	found, err := s.db.Find(ctx, &name, `UPDATE agents SET signed_off = true, paused_until = NULL WHERE name = $1 RETURNING name`, name)
	if err != nil {
		return agent, err
	}
	if !found {
		return agent, fault.NotFound("agent")
	}
	return s.get(ctx, by, name)
}

// selectAgents shows only the work in the scope $1.
var selectAgents = `
	SELECT name, capabilities, capacity, slots, last_seen_at, ` + Online + ` AS online, repos, runner, lands, lands_only, ` + pauseFields + `,
	       machine, sandboxed, models, coalesce((SELECT instructions FROM agent_instructions WHERE agent = a.name), '') AS instructions,
	       ` + Load(auth.InScope("plan_id", "$1")) + ` AS load,
	       (SELECT coalesce(json_agg(w), '[]') FROM (
	            SELECT r.id AS run_id, r.plan_id, r.task_id, t.number, t.title, r.note, r.started_at
	            FROM runs r JOIN tasks t ON t.id = r.task_id
	            WHERE r.outcome IS NULL AND r.agent = a.name AND ` + auth.InScope("r.plan_id", "$1") + `
	            ORDER BY r.started_at LIMIT 100) w) AS working
	FROM agents a`

type row struct {
	Name         string               `db:"name"`
	Capabilities pq.StringArray       `db:"capabilities"`
	Capacity     float64              `db:"capacity"`
	Slots        int                  `db:"slots"`
	LastSeenAt   *time.Time           `db:"last_seen_at"`
	Online       bool                 `db:"online"`
	Repos        pq.StringArray       `db:"repos"`
	Runner       bool                 `db:"runner"`
	Lands        bool                 `db:"lands"`
	LandsOnly    bool                 `db:"lands_only"`
	Machine      string               `db:"machine"`
	Sandboxed    bool                 `db:"sandboxed"`
	Models       pq.StringArray       `db:"models"`
	Instructions string               `db:"instructions"`
	PauseReason  string               `db:"pause_reason"`
	PausedUntil  *time.Time           `db:"paused_until"`
	Load         float64              `db:"load"`
	Working      db.JSON[[]wire.Work] `db:"working"`
}

func (r row) Size() int { return 2000*len(r.Working.V) + len(r.Instructions) }

func (r row) agent() wire.AgentInfo {
	agent := wire.AgentInfo{
		Name: r.Name, Capabilities: append([]string{}, r.Capabilities...), Capacity: r.Capacity, Slots: r.Slots,
		Machine: r.Machine, Sandboxed: r.Sandboxed, Online: r.Online, Load: r.Load, Working: r.Working.V,
		Repos: append([]string{}, r.Repos...), Runner: r.Runner, Lands: r.Lands, LandsOnly: r.LandsOnly, Paused: r.pause(),
		Models: append([]string{}, r.Models...), Instructions: r.Instructions,
	}
	if r.LastSeenAt != nil {
		agent.LastSeenAt = new(r.LastSeenAt.UTC())
	}
	for i := range agent.Working {
		agent.Working[i].StartedAt = agent.Working[i].StartedAt.UTC()
	}
	return agent
}

// List returns a page of the registry, by name.
func (s *Service) List(ctx context.Context, by auth.Actor, paging wire.Paging) (list wire.List[wire.AgentInfo], err error) {
	if err := by.Has(wire.RoleViewer); err != nil {
		return list, err
	}
	var after pager.NamePosition
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	rows, more, err := db.SelectPage[row](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes},
		selectAgents+` WHERE name > $2 ORDER BY name LIMIT $3`, by.Scope(), after.Name(), limit+1)
	return pager.ListOf(rows, more, row.agent, func(r row) pager.NamePosition { return pager.NamePosition(r.Name) }), err
}
