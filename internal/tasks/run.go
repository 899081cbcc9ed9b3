package tasks

import (
	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Lock returns a task of the locked plan, or the zero task.
func Lock(tx *journal.Tx, id string) (wire.Task, error) {
	var r row
	if ident.Valid(id) {
		if _, err := tx.Find(&r, selectTask, id); err != nil {
			return wire.Task{}, err
		}
	}
	if r.PlanID != tx.Plan.ID {
		return wire.Task{}, nil
	}
	return r.task(), nil
}

// FirstInLine returns the task that a worker should take next, or the zero task. It narrows the search as
// board.Situation.Stops would, which has the last word.
func FirstInLine(tx *journal.Tx, w board.Worker, s board.Situation) (wire.Task, error) {
	var r row
	policy := tx.Plan.Policy
	// The first test of $7 names no column, and so spares a search of tasks that are all kept for people. The
	// outer coalesce hides the other tests from the planner, which would expect so few rows that it sorted them all.
	found, err := tx.Find(&r, `
		SELECT `+allFields+` FROM unnest(ARRAY['', $2]) AS a (name), LATERAL (
			SELECT * FROM tasks
			WHERE plan_id = $1 AND assignee = a.name AND state = 'ready' AND NOT archived AND (a.name <> '' OR NOT $7 OR $8 <> '')
			  AND coalesce((capabilities <@ $3 OR lower(capabilities::text)::text[] <@ lower($3::text)::text[])
			      AND (resources = '{}' OR NOT lower(resources::text)::text[] && $11)
			      AND coalesce((retry ->> 'at')::timestamptz <= $4, true)
			      AND NOT ($5 AND (needs_review OR check_command <> '' AND NOT $6))
			      AND (a.name <> '' OR NOT $7 OR $8 = ANY (labels))
			      AND ($9 OR workspace NOT LIKE 'repo:%' OR substr(workspace, 6) = ANY ($10)), false)
			ORDER BY priority DESC, rank, number
			LIMIT 1) t
		ORDER BY t.priority DESC, t.rank, t.number
		LIMIT 1`, tx.Plan.ID, w.Name, orEmpty(w.Capabilities), tx.Now, s.FullReview != "", w.Verifies,
		policy.AssignedOnly, policy.AgentLabel, w.AnyRepo(), orEmpty(w.Repos), orEmpty(s.Exhausted))
	if !found {
		return wire.Task{}, err
	}
	return r.task(), nil
}

// StartRun gives a task its run, in the first active column. A landing leaves it where it is.
func StartRun(tx *journal.Tx, before wire.Task, run wire.OpenRun) (wire.Task, error) {
	after := before
	if run.Kind == wire.RunWork {
		if err := sendTo(tx, &after, wire.KindActive); err != nil {
			return before, err
		}
	}
	after.Run, after.Retry.At = &run, nil
	after.Retry.Runs++
	board.Derive(&after, tx.Plan.Columns)
	if err := tx.EmitData(wire.RunStarted, before.ID, wire.RunEvent{RunID: run.ID, Agent: run.Agent, Kind: run.Kind, Attempt: run.Attempt}); err != nil {
		return before, err
	}
	return save(tx, before, after)
}

// EndRun ends a task's run, and sends the task where that outcome leads.
func EndRun(tx *journal.Tx, before wire.Task, end board.Ending, handoff wire.Handoff) error {
	after := before
	fate := board.FateOf(before, end, tx.Plan.Columns, tx.Plan.Policy, tx.Now)
	if err := closeRun(tx, &after, end, handoff, fate.Blocked != nil && fate.Blocked.GaveUp); err != nil {
		return err
	}
	if err := meet(tx, &after, fate); err != nil {
		return err
	}
	_, err := save(tx, before, after)
	return err
}

// interrupt cancels a task's run, if it has one, because someone is taking the task elsewhere.
func interrupt(tx *journal.Tx, task *wire.Task, what string) error {
	if task.Run == nil {
		return nil
	}
	return closeRun(tx, task, board.Ending{Outcome: wire.Cancelled, Error: tx.By.Name + " " + what}, wire.Handoff{}, false)
}

// closeRun is the one place where a run ends, whatever the cause.
func closeRun(tx *journal.Tx, task *wire.Task, end board.Ending, h wire.Handoff, gaveUp bool) error {
	run := *task.Run
	task.Run = nil
	board.Derive(task, tx.Plan.Columns)
	var check *wire.CheckResult
	if h.Check.Command != "" {
		check = &h.Check
	}
	err := tx.Exec(`
		UPDATE runs
		SET outcome = $2, ended_at = $3, gave_up = $4, error = $5, summary = $6, metadata = coalesce(nullif($7, ''), '{}')::json,
		    branch = $8, commit_id = $9, check_result = $10, base_commit = $14, pull_request_url = $15,
		    input_tokens = greatest(input_tokens, $11), output_tokens = greatest(output_tokens, $12), cost_usd = greatest(cost_usd, $13)
		WHERE id = $1`,
		run.ID, end.Outcome, tx.Now, gaveUp, end.Error, h.Summary, string(h.Metadata), h.Branch, h.Commit,
		db.JSON[*wire.CheckResult]{V: check}, h.Usage.InputTokens, h.Usage.OutputTokens, h.Usage.CostUSD, h.BaseCommit, h.PullRequestURL)
	if err != nil {
		return err
	}
	return tx.EmitData(wire.RunEnded, task.ID, wire.RunEvent{
		RunID: run.ID, Agent: run.Agent, Kind: run.Kind, Attempt: run.Attempt,
		Outcome: end.Outcome, GaveUp: gaveUp, Error: say.Cut(end.Error, board.MaxNoteChars),
	})
}

func meet(tx *journal.Tx, task *wire.Task, fate board.Fate) error {
	if err := sendTo(tx, task, fate.Kind); err != nil {
		return err
	}
	fate.Meet(task, tx.Plan.Columns)
	return nil
}

// sendTo puts a task in the plan's column for a kind. If there is none, or it is in one, it stays.
func sendTo(tx *journal.Tx, task *wire.Task, kind wire.Kind) error {
	current, _ := tx.Plan.Columns.ByID(task.ColumnID)
	column, ok := tx.Plan.Columns.For(kind)
	if !ok || column.ID == current.ID || current.Kind == kind {
		return nil
	}
	edge := endOf
	if kind == wire.KindReady {
		edge = startOf // it has waited its turn once
	}
	into, err := edge(tx, column.ID)
	if err != nil {
		return err
	}
	return place(tx, task, into)
}

// land puts a task where someone has asked. Leaving its column ends its run, and an agent cannot make a
// gated task done: that goes to review. Making reviewed work done accepts it, which may queue it to land.
func land(tx *journal.Tx, task *wire.Task, into gap) error {
	if into.columnID == task.ColumnID {
		return place(tx, task, into)
	}
	column, _ := tx.Plan.Columns.ByID(into.columnID)
	if column.Kind == wire.KindDone {
		if queued, err := queueToLand(tx, task); queued || err != nil {
			return err
		}
	}
	if err := interrupt(tx, task, "moved the task to "+column.Name); err != nil {
		return err
	}
	if column.Kind != wire.KindDone || tx.By.Trusted() || !tx.Plan.Policy.Gated(*task) || task.State == wire.StateDone {
		return place(tx, task, into)
	}
	review := task.Review
	if review == nil {
		review = &wire.Review{Unverified: task.Check != ""}
	}
	return meet(tx, task, board.Fate{Kind: wire.KindReview, Review: review, Retry: task.Retry})
}
