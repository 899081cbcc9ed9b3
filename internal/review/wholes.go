package review

import (
	"context"
	"strconv"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/review/changes"
	"github.com/planboard-dev/planboard/internal/review/feature"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

func (r featureReader) readWholes() ([]wire.Whole, error) {
	wholes := []wire.Whole{}
	for _, repo := range r.Repos() {
		whole, err := r.Whole(r.q, r.plan.Policy, repo)
		if err != nil {
			return nil, err
		}
		shown := wire.Whole{Repo: repo, Status: whole.Status, Detail: whole.Detail, LeftOut: whole.LeftOut, CanRecheck: canRecheck(whole)}
		if whole.Status == wire.WholeDue && r.plan.Policy.Paused {
			shown.Detail = "It waits, since the plan is paused."
		}
		if shown.Result, err = r.readResult(repo, whole.ResultID); err != nil {
			return nil, err
		}
		wholes = append(wholes, shown)
	}
	return wholes, nil
}

// readResult returns that of a run or, with none, the feature's latest in a repository. It is nil if there is neither.
func (r featureReader) readResult(repo, runID string) (*wire.WholeResult, error) {
	var row struct {
		ID         string                     `db:"id"`
		TaskID     string                     `db:"task_id"`
		Commit     string                     `db:"commit_id"`
		BaseCommit string                     `db:"base_commit"`
		EndedAt    time.Time                  `db:"ended_at"`
		Record     db.JSON[board.WholeRecord] `db:"whole"`
	}
	found, err := r.q.Find(&row, `
		SELECT id, task_id, commit_id, base_commit, ended_at, whole FROM runs
		WHERE task_id = ANY ($1) AND kind = 'whole' AND repo = $2 AND outcome IN ('completed', 'check_failed', 'conflict') AND ended_at IS NOT NULL
		  AND (id = $3 OR $4 <> '' AND whole ->> 'doc' = $4 OR $5 <> '0' AND whole ->> 'parent' = $5)
		ORDER BY id = $3 DESC, started_at DESC LIMIT 1`, r.IDs(), repo, runID, r.Doc, strconv.Itoa(r.Parent.Number))
	if !found {
		return nil, fault.While("reading the result of the feature's whole", err)
	}
	result := &wire.WholeResult{
		RunID: row.ID, TaskID: row.TaskID, Outdated: row.ID != runID, Cards: row.Record.V.Order.Cards,
		BaseCommit: row.BaseCommit, Commit: row.Commit, WholeReport: row.Record.V.Report, EndedAt: row.EndedAt.UTC(),
	}
	merge, err := changes.MergeAt(r.q, row.TaskID, row.Commit)
	if err == nil {
		result.Changes, err = r.sizeOf(merge)
	}
	return result, err
}

func canRecheck(whole feature.Whole) bool {
	isOver := whole.ResultID != "" || whole.Status == wire.WholeFailed
	return isOver && whole.Standing(nil).Due
}

// RecheckFeature makes each whole of a feature due again that is over, as for a base that has moved. It returns how they
// then stand.
func (s *Service) RecheckFeature(ctx context.Context, by auth.Actor, ref feature.Ref) (wire.List[wire.Whole], error) {
	return writeFeature(ctx, s, by, ref, func(tx *journal.Tx, f feature.Stored) (list wire.List[wire.Whole], err error) {
		for _, repo := range f.Repos() {
			whole, err := f.Whole(tx, tx.Plan.Policy, repo)
			if err == nil && canRecheck(whole) {
				err = forgetTries(tx, f, whole)
			}
			if err != nil {
				return list, err
			}
		}
		list.Items, err = featureReader{Stored: f, q: tx, by: by, plan: tx.Plan}.readWholes()
		return list, err
	})
}

func forgetTries(tx *journal.Tx, f feature.Stored, whole feature.Whole) error {
	tx.Emit(wire.Event{Type: wire.WholeRequested})
	err := tx.Exec(`UPDATE runs SET whole_key = '' WHERE task_id = ANY ($1) AND whole_key = $2`, f.IDs(), whole.Key)
	return fault.While("setting the whole's runs aside", err)
}

// writeFeature runs fn on a feature with its plan locked, for whoever gives verdicts there.
func writeFeature[T any](ctx context.Context, s *Service, by auth.Actor, ref feature.Ref, fn func(*journal.Tx, feature.Stored) (T, error)) (none T, _ error) {
	ref, err := s.inPlan(ctx, by, ref)
	if err != nil {
		return none, err
	}
	access := journal.Access{By: by, PlanID: ref.PlanID, Role: wire.RoleMember, Long: true}
	return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (T, error) {
		if err := tasks.CheckMayReview(tx); err != nil {
			return none, err
		}
		f, err := feature.Load(tx, ref)
		if err != nil {
			return none, err
		}
		return fn(tx, f)
	})
}
