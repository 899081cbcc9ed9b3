package runs

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

var failures = []wire.Outcome{wire.Failed, wire.SpawnFailed, wire.Crashed, wire.TimedOut, wire.CheckFailed, wire.Conflict, wire.RateLimited, wire.Cancelled}

// Complete ends a run with its work done.
func (s *Service) Complete(ctx context.Context, by auth.Actor, id string, in wire.Completion) (wire.Run, error) {
	return s.report(ctx, by, id, board.Ending{Outcome: wire.Completed}, in, nil)
}

// Fail ends a run without its work done.
func (s *Service) Fail(ctx context.Context, by auth.Actor, id string, in wire.Failure) (wire.Run, error) {
	end := board.Ending{Outcome: cmp.Or(in.Outcome, wire.Failed), Error: board.CleanOutput(in.Error)}
	return s.report(ctx, by, id, end, wire.Completion{Handoff: in.Handoff}, input.CheckChoice("outcome", end.Outcome, failures))
}

// Block ends a run that needs a person, and blocks its task.
func (s *Service) Block(ctx context.Context, by auth.Actor, id string, in wire.RunBlock) (wire.Run, error) {
	reason, invalid := board.CleanReason(in.Reason)
	return s.report(ctx, by, id, board.Ending{Outcome: wire.Blocked, Error: reason}, wire.Completion{Handoff: in.Handoff}, invalid)
}

// report acts on someone's word about a run. invalid, if not nil, is told only to a caller who may report.
func (s *Service) report(ctx context.Context, by auth.Actor, id string, end board.Ending, report wire.Completion, invalid error) (wire.Run, error) {
	r, err := s.findOwn(ctx, by, id)
	if err := cmp.Or(err, invalid, checkFindings(r.Kind, report.Findings)); err != nil {
		return wire.Run{}, err
	}
	if report.Handoff, err = board.CleanHandoff(report.Handoff); err != nil {
		return wire.Run{}, err
	}
	run, err := s.writeKeepingLease(ctx, by, r, func(tx *journal.Tx) (wire.Run, error) { return storeReport(tx, r, end, report) })
	landed := r.Kind == wire.RunLand && end.Outcome == wire.Completed && by.CredentialID == r.ClaimerID
	if landed && fault.Is(err, fault.KindConflict) {
		return run, cmp.Or(s.recordLateLanding(ctx, by, r, report.Handoff), err)
	}
	return run, err
}

func storeReport(tx *journal.Tx, r head, end board.Ending, report wire.Completion) (wire.Run, error) {
	var noted bool
	if err := lockOpen(tx, &noted, `EXISTS (SELECT FROM pending_notes WHERE run_id = $1)`, r.ID); err != nil {
		return wire.Run{}, err
	}
	task, err := tasks.Load(tx, r.TaskID)
	if err != nil {
		return wire.Run{}, err
	}
	if err := checkPlanned(tx, task, end); err != nil {
		return wire.Run{}, err
	}
	if r.Kind == wire.RunReview {
		if err := board.CheckReviewed(task, report.Commit); err != nil {
			return wire.Run{}, err
		}
	}
	if noted { // so that the log has its notes before its end
		if err := logNotes(tx, "run_id", r.ID); err != nil {
			return wire.Run{}, err
		}
	}
	if r.Supervised && tx.By.RunID == r.ID {
		verdict := wire.Verdict{Outcome: end.Outcome, Summary: report.Summary, Metadata: report.Metadata, Error: end.Error, Findings: report.Findings}
		err = tx.Exec(`UPDATE runs SET verdict = $2, `+store.RaiseUsage(3)+` WHERE id = $1`,
			store.WithUsage(report.Usage, r.ID, db.JSON[wire.Verdict]{V: verdict})...)
	} else {
		err = finish(tx, r, task, end, report)
	}
	if err != nil {
		return wire.Run{}, err
	}
	var stored row
	_, err = tx.Find(&stored, selectRun, r.ID)
	return stored.run(), err
}

func finish(tx *journal.Tx, r head, task wire.Task, end board.Ending, report wire.Completion) error {
	if r.Kind == wire.RunReview {
		return finishReview(tx, task, end, report)
	}
	if r.Kind == wire.RunAnswer {
		return finishAnswer(tx, task, end, report)
	}
	if r.Kind == wire.RunUpdate {
		return finishUpdate(tx, r, task, end, report)
	}
	if r.Kind == wire.RunWhole {
		return finishWhole(tx, r, task, end, report)
	}
	handoff := report.Handoff
	end.Squashed = report.Squashed
	if !r.Supervised || tx.By.CredentialID != r.ClaimerID {
		handoff.Check = wire.CheckResult{}
	}
	if tx.By.RunID == r.ID && handoff.Commit != "" {
		handoff.Metadata = withoutEmptyFileList(handoff.Metadata)
	}
	if check := handoff.Check; check.Command != "" && !check.Passed && end.Outcome == wire.Completed {
		end = board.Ending{Outcome: wire.CheckFailed, Error: "the check did not pass"}
	}
	end.Verified = handoff.Check.Passed && handoff.Check.Command == task.Check
	final := tx.By.CredentialID == r.ClaimerID || handoff.Commit != ""
	return tasks.EndRun(tx, task, end, tasks.Report{Handoff: handoff, Final: final})
}

// finishUpdate believes the update's own runner alone, since its word carries an approval over to another commit. An update
// that did not complete leaves the task's work as it was.
func finishUpdate(tx *journal.Tx, r head, task wire.Task, end board.Ending, report wire.Completion) error {
	handoff := report.Handoff
	if check := handoff.Check; check.Command != "" && !check.Passed && end.Outcome == wire.Completed {
		end = board.Ending{Outcome: wire.CheckFailed, Error: "the check did not pass"}
	}
	switch {
	case end.Outcome != wire.Completed:
		handoff.Branch, handoff.Commit, handoff.BaseCommit = "", "", ""
	case tx.By.CredentialID != r.ClaimerID:
		return fault.Forbidden("forbidden", "only the runner that claimed an update can complete it; fail it instead, and another is started")
	case handoff.Commit == "":
		return fault.Invalid("commit", "required", "is required to complete an update; give the branch's commit, even if it is the same")
	}
	end.SameChange = report.SameChange
	return tasks.EndRun(tx, task, end, tasks.Report{Handoff: handoff, Final: true})
}

// withoutEmptyFileList keeps a worker from saying that its commit changes nothing, which would stand in for a diff.
func withoutEmptyFileList(metadata json.RawMessage) json.RawMessage {
	if !(wire.Run{Metadata: metadata}).NothingChanged() {
		return metadata
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(metadata, &fields) // NothingChanged has just read it
	delete(fields, "changed_files")
	metadata, _ = wire.Encode(fields)
	return metadata
}
