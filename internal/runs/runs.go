// Package runs holds the operations on runs: claiming a task, holding its lease, and reporting on it.
package runs

import (
	"context"
	"encoding/json"
	"sync/atomic"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/agents"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// Service starts, reads and ends runs.
type Service struct {
	db      *db.DB
	journal *journal.Journal
	feed    *feed.Feed
	queries *queries.Service
	agents  *agents.Service

	rooms       rooms
	wholes      dueWholes
	reviewEvery time.Duration
	// Looks counts the reads of a plan for its waiting claims, and Wakeups the claims that were then called to try.
	Looks, Wakeups atomic.Int64
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal, f *feed.Feed, q *queries.Service, a *agents.Service) *Service {
	return &Service{
		db: database, journal: j, feed: f, queries: q, agents: a,
		rooms: rooms{byPlan: map[string]*room{}}, reviewEvery: reviewInterval,
	}
}

const (
	runFields = `id, plan_id, task_id, agent, ordinal, attempt, claimer_id, supervised, handoff_due, reporter_id, lease_s, max_runtime_s, started_at,
		lease_expires_at, cutoff_at, note, input_tokens, output_tokens, cached_tokens, model, cost_usd, cost_estimated, usage_incomplete,
		verdict, outcome, ended_at, gave_up,
		summary, metadata, error, check_result, branch, commit_id, kind, base_commit, pull_request_url, session, doing, step_count,
		(SELECT coalesce(json_agg(json_build_object('id', a.id, 'name', a.name, 'bytes', octet_length(a.content)) ORDER BY a.name), '[]')
		 FROM artifacts a WHERE a.run_id = runs.id) AS artifacts`
	selectRun = `SELECT ` + runFields + ` FROM runs WHERE id = $1`
)

type row struct {
	ID             string                      `db:"id"`
	PlanID         string                      `db:"plan_id"`
	TaskID         string                      `db:"task_id"`
	Agent          string                      `db:"agent"`
	Ordinal        int                         `db:"ordinal"`
	HandoffDue     bool                        `db:"handoff_due"`
	ReporterID     string                      `db:"reporter_id"`
	Attempt        int                         `db:"attempt"`
	ClaimerID      string                      `db:"claimer_id"`
	Supervised     bool                        `db:"supervised"`
	LeaseS         int                         `db:"lease_s"`
	MaxRuntimeS    int                         `db:"max_runtime_s"`
	StartedAt      time.Time                   `db:"started_at"`
	LeaseExpiresAt time.Time                   `db:"lease_expires_at"`
	CutoffAt       time.Time                   `db:"cutoff_at"`
	Note           string                      `db:"note"`
	InputTokens    int64                       `db:"input_tokens"`
	OutputTokens   int64                       `db:"output_tokens"`
	CostUSD        *float64                    `db:"cost_usd"`
	CachedTokens   int64                       `db:"cached_tokens"`
	Model          string                      `db:"model"`
	Estimated      bool                        `db:"cost_estimated"`
	Incomplete     bool                        `db:"usage_incomplete"`
	Verdict        db.JSON[*wire.Verdict]      `db:"verdict"`
	Outcome        *wire.Outcome               `db:"outcome"`
	EndedAt        *time.Time                  `db:"ended_at"`
	GaveUp         bool                        `db:"gave_up"`
	Summary        string                      `db:"summary"`
	Metadata       string                      `db:"metadata"`
	Error          string                      `db:"error"`
	Check          db.JSON[*wire.CheckResult]  `db:"check_result"`
	Branch         string                      `db:"branch"`
	Commit         string                      `db:"commit_id"`
	Kind           wire.RunKind                `db:"kind"`
	BaseCommit     string                      `db:"base_commit"`
	PullRequestURL string                      `db:"pull_request_url"`
	Artifacts      db.JSON[[]wire.Artifact]    `db:"artifacts"`
	Session        db.JSON[*wire.AgentSession] `db:"session"`
	Doing          db.JSON[*wire.Doing]        `db:"doing"`
	StepCount      int64                       `db:"step_count"`
}

func (r row) Size() int { return 3 * (len(r.Summary) + len(r.Metadata) + len(r.Error)) }

func (r row) run() wire.Run {
	run := wire.Run{
		ID: r.ID, PlanID: r.PlanID, TaskID: r.TaskID, Agent: r.Agent, Attempt: r.Attempt, Outcome: r.Outcome, GaveUp: r.GaveUp,
		Note: r.Note, Summary: r.Summary, Metadata: json.RawMessage(r.Metadata), Error: r.Error,
		Supervised: r.Supervised, HandoffDue: r.HandoffDue, Verdict: r.Verdict.V, Check: r.Check.V, Branch: r.Branch, Commit: r.Commit,
		Kind: r.Kind, BaseCommit: r.BaseCommit, PullRequestURL: r.PullRequestURL,
		Usage: wire.Usage{
			InputTokens: r.InputTokens, OutputTokens: r.OutputTokens, CachedTokens: r.CachedTokens, Model: r.Model,
			CostUSD: r.CostUSD, Estimated: r.Estimated, Incomplete: r.Incomplete,
		},
		Artifacts: r.Artifacts.V, StartedAt: r.StartedAt.UTC(), LeaseExpiresAt: r.LeaseExpiresAt.UTC(),
		LeaseS: r.LeaseS, MaxRuntimeS: r.MaxRuntimeS, Session: r.Session.V, Steps: r.StepCount, Doing: r.Doing.V,
	}
	if r.EndedAt != nil {
		run.EndedAt, run.Doing = new(r.EndedAt.UTC()), nil
	}
	return run
}

// Get returns a run.
func (s *Service) Get(ctx context.Context, by auth.Actor, id string) (wire.Run, error) {
	r, err := s.find(ctx, by, id)
	return r.run(), err
}

func (s *Service) find(ctx context.Context, by auth.Actor, id string) (r row, err error) {
	if ident.Valid(id) {
		if _, err := s.db.Find(ctx, &r, selectRun, id); err != nil {
			return row{}, err
		}
	}
	if r.ID == "" || !by.Sees(r.PlanID) {
		return row{}, fault.NotFound("run")
	}
	return r, nil
}

// lockOpen reads some fields of a run whose lease holds, and keeps it from ending until the transaction does.
func lockOpen(tx *journal.Tx, dest any, fields, id string) error {
	open, err := tx.Find(dest, `SELECT `+fields+` FROM runs WHERE id = $1 AND `+leaseHolds+` FOR NO KEY UPDATE`, id)
	if err == nil && !open {
		return board.RunEnded()
	}
	return fault.While("locking the run", err)
}

// List returns a page of a task's runs, oldest first.
func (s *Service) List(ctx context.Context, by auth.Actor, taskID string, paging wire.Paging) (list wire.List[wire.Run], err error) {
	var after int32
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	if _, err := s.queries.Brief(ctx, by, taskID); err != nil {
		return list, err
	}
	rows, more, err := db.SelectPage[row](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes},
		`SELECT `+runFields+` FROM runs WHERE task_id = $1 AND ordinal > $2 ORDER BY ordinal LIMIT $3`, taskID, after, limit+1)
	return pager.ListOf(rows, more, row.run, func(r row) int { return r.Ordinal }), err
}
