package runs

import (
	"fmt"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/review/threads"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// checkFindings leaves the run open after a refusal, so that its agent can mend the report.
func checkFindings(kind wire.RunKind, findings []wire.Finding) error {
	switch {
	case len(findings) > 0 && kind != wire.RunReview:
		return fault.Invalid("findings", "invalid_value", "are only for a run of the kind review; say it in the summary")
	case len(findings) > threads.MaxAtOnce:
		return fault.Invalid("findings", "too_many", "has %d entries; keep it to the %d that matter most", len(findings), threads.MaxAtOnce)
	}
	for i, finding := range findings {
		if _, err := threads.Clean(finding.LineComment); err != nil {
			return fault.Within(fmt.Sprintf("findings[%d]", i), err)
		}
	}
	return nil
}

// finishReview starts a thread for each finding, and ends the run. Nothing in its handoff becomes the task's work.
func finishReview(tx *journal.Tx, task wire.Task, end board.Ending, report wire.Completion) error {
	if _, err := threads.StartFindings(tx, task, report.Findings); err != nil {
		return err
	}
	end.Findings = len(report.Findings)
	for _, finding := range report.Findings {
		if finding.Blocking {
			end.Blocking++
		}
	}
	handoff := wire.Handoff{Summary: report.Summary, Metadata: report.Metadata, Usage: report.Usage}
	return tasks.EndRun(tx, task, end, tasks.Report{Handoff: handoff, Final: true})
}
