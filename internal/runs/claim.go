package runs

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/agents"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/review/feature"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

const (
	defaultLeaseS = 300
	maxLeaseS     = 3600
	// runnerGrace is how long past a run's time limit its runner has to stop the worker and report.
	runnerGrace = time.Minute
)

// errNothing is a claim that found no task. It is an error so that no idempotency key is spent on it.
var errNothing = errors.New("nothing is ready")

// Claim starts a run of the first task that the agent can take. It returns nil if there is none by the
// end of the wait, or when ctx ends.
func (s *Service) Claim(ctx context.Context, by auth.Actor, planID string, in wire.Claim) (*wire.Claimed, error) {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, by, planID)
	if err != nil {
		return nil, err
	}
	in.Kind = cmp.Or(in.Kind, wire.RunWork)
	worker, err := claimant(by.On(planID), in)
	if err != nil {
		return nil, err
	}
	if worker.Capabilities, err = s.agents.Seen(ctx, worker.Name); err != nil {
		return nil, err
	}
	wholes, err := s.wholes.forClaim(s.db.With(ctx), plan, worker, in)
	if err != nil {
		return nil, err
	}
	waiting, stop := context.WithTimeout(ctx, time.Duration(in.WaitS*float64(time.Second)))
	defer stop()
	try := func(worker board.Worker) (*wire.Claimed, error) {
		access := journal.Access{By: by, PlanID: planID, Role: wire.RoleMember}
		return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (*wire.Claimed, error) { return claim(tx, worker, in, wholes) })
	}
	claimed, err := try(worker)
	if errors.Is(err, errNothing) && waiting.Err() == nil && in.Kind != wire.RunWhole {
		claimed, err = s.waitInLine(waiting, planID, claimer{worker, in.Kind}, try)
	}
	if errors.Is(err, errNothing) {
		return nil, nil
	}
	return claimed, err
}

// waitInLine tries a claim again each time that there is a task for it, until ctx ends.
func (s *Service) waitInLine(ctx context.Context, planID string, c claimer, try func(board.Worker) (*wire.Claimed, error)) (*wire.Claimed, error) {
	giveUpSeat, err := s.feed.Seat()
	if err != nil {
		return nil, err
	}
	defer giveUpSeat()
	w := s.enter(planID, c)
	defer s.leave(w)
	for {
		select {
		case worker := <-w.call:
			s.Wakeups.Add(1)
			if claimed, err := try(worker); !errors.Is(err, errNothing) {
				return claimed, err
			}
			w.room.sitDown(w)
		case <-w.room.ctx.Done():
			return nil, context.Cause(w.room.ctx)
		case <-ctx.Done():
			if refusal, ok := errors.AsType[*fault.Error](context.Cause(ctx)); ok { // it has lost its access
				return nil, refusal
			}
			return nil, errNothing
		}
	}
}

func claimant(by auth.Actor, in wire.Claim) (worker board.Worker, err error) {
	if err := by.Has(wire.RoleMember); err != nil {
		return worker, err
	}
	if _, err := input.Within("lease_s", 1, maxLeaseS)(in.LeaseS.Or(defaultLeaseS)); err != nil {
		return worker, err
	}
	if err := input.CheckWait(in.WaitS); err != nil {
		return worker, err
	}
	if err := input.CheckChoice("kind", in.Kind, wire.RunKinds); err != nil {
		return worker, err
	}
	if worker.Repos, err = board.CleanRepos(in.Repos); err != nil {
		return worker, err
	}
	if worker.Models, err = board.CleanModels(in.Models); err != nil {
		return worker, err
	}
	if in.Kind == wire.RunLand && len(worker.Repos) == 0 {
		return worker, fault.Invalid("repos", "required", "is required to land; name the repositories that this agent can push to")
	}
	if in.Kind == wire.RunWhole && (!in.Supervised || len(worker.Repos) == 0 || in.TaskID != "") {
		return worker, fault.Invalid("kind", "invalid_value", "can be whole only for a runner; set supervised and repos, and leave out task_id")
	}
	worker.Verifies, worker.RunsChecks = in.Supervised, in.RunsChecks
	worker.Name, err = agents.NameFor(by, "agent", in.Agent)
	return worker, err
}

// startedRow is a new run. It says whether its task has comments, which spares most claims a statement under the plan's lock.
type startedRow struct {
	row
	Commented  bool `db:"commented"`
	HasThreads bool `db:"has_threads"`
	// Instructions are the standing ones of its agent.
	Instructions string `db:"instructions"`
	// stack is what it is to stand on, or nil.
	stack *wire.StackCheckout
}

func claim(tx *journal.Tx, worker board.Worker, in wire.Claim, wholes []feature.Due) (*wire.Claimed, error) {
	task, err := choose(tx, worker, in)
	var whole chosenWhole
	if errors.Is(err, errNothing) && len(wholes) > 0 {
		in.Kind = wire.RunWhole
		task, whole, err = chooseWhole(tx, wholes)
	}
	if err == nil && in.Kind.CallsModel() {
		err = passOverSpent(tx, task)
	}
	if errors.Is(err, errPassedOver) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	limit := min(task.MaxRuntimeS, tx.Plan.Policy.MaxRuntimeS)
	cutoff, lease := tx.Now.Add(time.Duration(limit)*time.Second), in.LeaseS.Or(defaultLeaseS)
	if in.Supervised {
		cutoff = cutoff.Add(runnerGrace)
	}
	resources := []string{}
	var work wire.Run // what a run of another kind is about
	switch in.Kind {
	case wire.RunWork:
		resources = append(resources, board.ResourceKeys(task.Resources)...)
	case wire.RunLand:
		work.Attempt, err = attemptToLand(tx, task)
	case wire.RunUpdate, wire.RunWhole:
		work.Attempt = task.Work.Attempt
	case wire.RunReview, wire.RunAnswer:
		work, err = runToReview(tx, task)
	}
	if err != nil {
		return nil, err
	}
	claimed := &wire.Claimed{Token: auth.NewRunSecret()}
	var r startedRow
	err = tx.ExecReturning(&r, `
		INSERT INTO runs (
			id, plan_id, task_id, agent, claimer_id, secret_hash, supervised, lease_s, max_runtime_s, started_at, cutoff_at,
			start_seq, claimer_seq, worker_seq, lease_expires_at, kind, repo, resources, branch, commit_id, ordinal, attempt)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8::integer, $9, $10, $11, $12, $12, $12, least($11, clock_timestamp() + make_interval(secs => $8::integer)),
			$13, $14, $15, $18, $19, (SELECT coalesce(max(ordinal), 0) + 1 FROM runs WHERE task_id = $3),
			coalesce(nullif($16, 0), (SELECT greatest(max(attempt) + 1, $17, 1) FROM runs WHERE task_id = $3 AND kind = 'work')))
		RETURNING `+runFields+`, EXISTS (SELECT FROM comments WHERE task_id = $3) AS commented,
			EXISTS (SELECT FROM threads WHERE task_id = $3 AND resolved_by = '') AS has_threads,
			coalesce((SELECT instructions FROM agent_instructions WHERE agent = $4), '') AS instructions`,
		ident.New(), task.PlanID, task.ID, worker.Name, tx.By.CredentialID, auth.HashSecret(claimed.Token),
		in.Supervised, lease, limit, tx.Now, cutoff, tx.Plan.Seq, in.Kind, task.Repo(), resources, work.Attempt, task.FreshFrom, work.Branch, work.Commit)
	if err != nil {
		return nil, err
	}
	claimed.Run = r.run()
	claimed.Task, err = tasks.StartRun(tx, task, wire.OpenRun{ID: r.ID, Agent: r.Agent, Kind: r.Kind, Attempt: r.Attempt, StartedAt: tx.Now})
	if err != nil {
		return nil, err
	}
	if in.Kind == wire.RunWhole {
		claimed.Context, err = whole.begin(tx, r.ID)
		return claimed, err
	}
	if in.Kind.MakesWork() {
		r.stack = board.StackCheckout(task, claimed.Task)
	}
	claimed.Context, err = gather(tx, claimed.Task, r)
	if err == nil && in.Kind == wire.RunReview {
		err = gatherReview(tx, claimed.Task, work, &claimed.Context)
	}
	if err == nil && in.Kind == wire.RunAnswer {
		err = gatherQuestions(tx, claimed.Task, &claimed.Context)
	}
	if in.Kind.CallsModel() {
		claimed.Context.Text += standingInstructions(tx.Plan.Policy.Instructions, r.Instructions)
	}
	return claimed, err
}

func attemptToLand(tx *journal.Tx, task wire.Task) (int, error) {
	run, err := reviewedRun(tx, task)
	if run == nil { // an edited export can lack it
		return 1, err
	}
	return run.Attempt, err
}
