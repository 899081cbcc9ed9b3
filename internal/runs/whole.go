package runs

import (
	"context"
	"slices"
	"sync"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/review/feature"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// dueWholes remembers, by plan, which wholes were due after one event. So an idle runner's claims read no feature, and
// none is searched for under the plan's lock.
type dueWholes struct{ byPlan sync.Map }

type dueAt struct {
	seq int64
	due []feature.Due
}

// forClaim returns the wholes that a claim may take.
func (d *dueWholes) forClaim(q db.Reader, plan journal.Plan, w board.Worker, in wire.Claim) ([]feature.Due, error) {
	wanted := in.Kind == wire.RunWhole || in.Kind == wire.RunUpdate && in.Wholes
	if !wanted || in.TaskID != "" || !w.Verifies || plan.Policy.Paused {
		return nil, nil
	}
	kept, _ := d.byPlan.Load(plan.ID)
	known, isKnown := kept.(dueAt)
	if !isKnown || known.seq != plan.Seq {
		due, err := feature.DueIn(q, plan)
		if err != nil {
			return nil, err
		}
		known = dueAt{plan.Seq, due}
		d.byPlan.Store(plan.ID, known)
	}
	return slices.DeleteFunc(slices.Clone(known.due), func(due feature.Due) bool {
		return !slices.Contains(w.Repos, due.Repo) || due.NeedsChecks && !w.RunsChecks
	}), nil
}

// chosenWhole is a whole that a claim is to get.
type chosenWhole struct {
	key    string
	record board.WholeRecord
}

// chooseWhole takes the first of some wholes that is still due, and returns the card that is to have its run.
func chooseWhole(tx *journal.Tx, candidates []feature.Due) (task wire.Task, chosen chosenWhole, _ error) {
	for _, due := range candidates {
		if tx.Plan.Policy.Paused || due.NotBefore.After(tx.Now) {
			continue
		}
		f, err := feature.Load(tx, due.Ref)
		if err != nil {
			return task, chosen, err
		}
		whole, err := f.Whole(tx, tx.Plan.Policy, due.Repo)
		if err != nil {
			return task, chosen, err
		}
		if !whole.Due || whole.NeedsChecks != due.NeedsChecks || whole.NotBefore.After(tx.Now) {
			continue
		}
		id, err := whole.Keeper(tx)
		if err != nil {
			return task, chosen, err
		}
		if id != "" {
			task, err = tasks.Load(tx, id)
			return task, chosenWhole{whole.Key, board.WholeRecord{Doc: f.Doc, Parent: f.Parent.Number, Order: whole.Order}}, err
		}
	}
	return task, chosen, errNothing
}

// begin gives a run that has just started its order, and returns its context.
func (c chosenWhole) begin(tx *journal.Tx, runID string) (wire.WorkContext, error) {
	err := tx.Exec(`UPDATE runs SET whole = $2, whole_key = $3 WHERE id = $1`, runID, db.JSON[board.WholeRecord]{V: c.record}, c.key)
	return wire.WorkContext{
		Plan: wire.Brief{ID: tx.Plan.ID, Title: tx.Plan.Name}, Checkout: &wire.Checkout{BaseBranch: tx.Plan.Policy.BaseBranch}, Whole: &c.record.Order,
		Deps: []wire.DepWork{}, Attempts: []wire.Attempt{}, Comments: []wire.Comment{},
	}, fault.While("storing what the whole is of", err)
}

// finishWhole takes a result from the run's own runner alone, and only in a completion. It changes no card.
func finishWhole(tx *journal.Tx, r head, task wire.Task, end board.Ending, report wire.Completion) error {
	if end.Outcome != wire.Completed {
		if (board.WholeTry{Outcome: end.Outcome}).HasResult() {
			end.Outcome = wire.Failed
		}
		return tasks.EndRun(tx, task, end, tasks.Report{Final: true})
	}
	if tx.By.CredentialID != r.ClaimerID {
		return fault.Forbidden("forbidden", "only the runner that claimed a whole can complete it; fail it instead, and another is started")
	}
	var record db.JSON[board.WholeRecord]
	_, err := tx.Find(&record, `SELECT whole FROM runs WHERE id = $1`, r.ID)
	if err != nil {
		return fault.While("reading what the whole is of", err)
	}
	if record.V.Report, end, err = board.JudgeWhole(record.V.Order, report.Whole, report.Commit); err != nil {
		return err
	}
	if err := tx.Exec(`UPDATE runs SET whole = $2 WHERE id = $1`, r.ID, record); err != nil {
		return fault.While("storing the whole's result", err)
	}
	handoff := wire.Handoff{Summary: report.Summary, BaseCommit: report.BaseCommit, Check: tellingCheck(record.V.Report.Checks)}
	if end.Outcome != wire.Conflict {
		handoff.Commit = report.Commit
	}
	return tasks.EndRun(tx, task, end, tasks.Report{Handoff: handoff, Final: true})
}

// tellingCheck returns the first check that failed, or else the last. A run shows only one.
func tellingCheck(checks []wire.CheckResult) (last wire.CheckResult) {
	for _, last = range checks {
		if !last.Passed {
			break
		}
	}
	return last
}

// PlansWithWholes lists the plans in which a whole is running.
func (s *Service) PlansWithWholes(ctx context.Context) (planIDs []string, err error) {
	err = s.db.Select(ctx, &planIDs, `SELECT DISTINCT plan_id FROM runs WHERE outcome IS NULL AND kind = 'whole'`)
	return planIDs, fault.While("looking for wholes that are running", err)
}

// CancelUnwantedWholes ends those whose cards have changed, or that keep a question from its answer. It locks the plan
// only if there are any.
func (s *Service) CancelUnwantedWholes(ctx context.Context, planID string) error {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, auth.Server, planID)
	if fault.Is(err, fault.KindNotFound) { // it has been purged
		return nil
	}
	if err != nil {
		return err
	}
	if unwanted, err := unwantedWholes(s.db.With(ctx), plan); err != nil || len(unwanted) == 0 {
		return err
	}
	return journal.TryAsServer(ctx, s.journal, planID, func(tx *journal.Tx) error {
		unwanted, err := unwantedWholes(tx, tx.Plan)
		for id, why := range unwanted {
			task, err := tasks.Load(tx, id)
			if err == nil {
				_, err = tasks.Apply(tx, task, board.CancelWhole{Why: why})
			}
			if err != nil {
				return err
			}
		}
		return err
	})
}

// unwantedWholes says why, by the id of the task that has the run.
func unwantedWholes(q db.Reader, plan journal.Plan) (map[string]string, error) {
	var running []struct {
		TaskID string                     `db:"task_id"`
		Record db.JSON[board.WholeRecord] `db:"whole"`
		Asked  bool                       `db:"asked"`
	}
	err := q.Select(&running, `
		SELECT task_id, whole, EXISTS (SELECT FROM comments WHERE task_id = runs.task_id AND `+store.Unanswered+`) AS asked
		FROM runs WHERE plan_id = $1 AND outcome IS NULL AND kind = 'whole'`, plan.ID)
	unwanted := map[string]string{}
	for _, run := range running {
		switch changed, err := firstChanged(q, plan, run.Record.V.Order.Cards); {
		case err != nil:
			return nil, err
		case changed != 0:
			unwanted[run.TaskID] = board.Ref(changed) + " has changed"
		case run.Asked:
			unwanted[run.TaskID] = "the card has a question to answer"
		}
	}
	return unwanted, fault.While("reading the wholes that are running", err)
}

// firstChanged returns the number of a card whose work is no longer that in a whole, or 0.
func firstChanged(q db.Reader, plan journal.Plan, merged []wire.WholeCard) (int, error) {
	numbers := make(pq.Int64Array, len(merged))
	for i, card := range merged {
		numbers[i] = int64(card.Number)
	}
	now, err := store.Select(q, store.BriefFields, `t.plan_id = $1 AND t.number = ANY ($2)`, plan.ID, numbers)
	for _, card := range merged {
		if !slices.ContainsFunc(now, func(task wire.Task) bool { return task.Number == card.Number && plan.Policy.StillInWhole(task, card) }) {
			return card.Number, err
		}
	}
	return 0, err
}
