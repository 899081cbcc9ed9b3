package tasks

import (
	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// StartRun gives a task its run.
func StartRun(tx *journal.Tx, task wire.Task, run wire.OpenRun) (wire.Task, error) {
	return changeTask(tx, task, func(c *change) error {
		if err := c.apply(board.StartRun{Run: run}); err != nil {
			return err
		}
		return tx.EmitData(wire.RunStarted, task.ID, wire.RunEvent{RunID: run.ID, Agent: run.Agent, Kind: run.Kind, Attempt: run.Attempt})
	})
}

// Report is what a run leaves behind. The zero Report is that of a run which someone has stopped.
type Report struct {
	wire.Handoff
	// Final means that the run's runner, if it has one, has nothing more to report.
	Final bool
}

// on returns a run with what the report says of it.
func (r Report) on(run wire.OpenRun) wire.Run {
	reported := wire.Run{Kind: run.Kind, Attempt: run.Attempt, Metadata: r.Metadata, Branch: r.Branch, Commit: r.Commit, BaseCommit: r.BaseCommit}
	if r.Check.Command != "" {
		reported.Check = &r.Check
	}
	return reported
}

// EndRun ends a task's run, and sends the task where that outcome leads.
func EndRun(tx *journal.Tx, task wire.Task, end board.Ending, report Report) error {
	if task.Run != nil {
		end.Work = board.WorkOf(report.on(*task.Run), task.Check)
	}
	_, err := changeTask(tx, task, func(c *change) error {
		c.report = report
		return c.apply(board.EndRun{Ending: end})
	})
	return err
}

// closeRun is the one place where a run's end is stored, whatever the cause. A review keeps the commit that it began with.
func closeRun(tx *journal.Tx, task wire.Task, end board.Ending, h Report) error {
	run := task.Run
	reported := h.on(*run)
	var commented bool
	err := tx.ExecReturning(&commented, `
		UPDATE runs
		SET outcome = $2, ended_at = $3, gave_up = $4, error = $5, summary = $6, metadata = coalesce(nullif($7, ''), '{}')::json,
		    branch = coalesce(nullif($8, ''), branch), commit_id = coalesce(nullif($9, ''), commit_id),
		    check_result = $10, base_commit = $11, pull_request_url = $12,
		    handoff_due = supervised AND kind = 'work' AND NOT $13, `+store.RaiseUsage(14)+`
		WHERE id = $1
		RETURNING EXISTS (SELECT FROM comments WHERE task_id = runs.task_id AND delivery = 'pending')`,
		store.WithUsage(h.Usage, run.ID, end.Outcome, tx.Now, end.GaveUp, end.Error, h.Summary, string(h.Metadata), h.Branch, h.Commit,
			db.JSON[*wire.CheckResult]{V: reported.Check}, h.BaseCommit, h.PullRequestURL, h.Final)...)
	if err != nil {
		return fault.While("ending the run", err)
	}
	if commented && run.Kind == wire.RunWork {
		if err := tx.Exec(store.MissPending+`task_id = $1`, task.ID); err != nil {
			return fault.While("noting the comments that the run missed", err)
		}
	}
	return tx.EmitData(wire.RunEnded, task.ID, wire.RunEvent{
		RunID: run.ID, Agent: run.Agent, Kind: run.Kind, Attempt: run.Attempt,
		Outcome: end.Outcome, GaveUp: end.GaveUp, Error: say.Cut(end.Error, board.MaxNoteChars),
		WaitS: int(end.Wait.Seconds()), Commit: h.Commit, Unchanged: reported.NothingChanged(),
	})
}
