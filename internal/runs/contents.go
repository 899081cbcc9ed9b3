package runs

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/wire"
)

// StoreContents keeps the zip of the files that a run has changed, in place of any earlier one.
func (s *Service) StoreContents(ctx context.Context, by auth.Actor, id string, send files.Sender) (wire.StoredContents, error) {
	if err := s.checkMayAddOutput(ctx, by, id); err != nil {
		return wire.StoredContents{}, err
	}
	if err := checkNotWorker(by, "the changed files' contents"); err != nil {
		return wire.StoredContents{}, err
	}
	return files.Receive(ctx, s.db, send, func(ctx context.Context, upload *files.Upload) (wire.StoredContents, error) {
		return journal.Once(ctx, s.journal, by, func(tx *journal.Tx) (wire.StoredContents, error) { return storeContents(tx, by, id, upload) })
	})
}

func storeContents(tx *journal.Tx, by auth.Actor, runID string, upload *files.Upload) (stored wire.StoredContents, _ error) {
	r, err := lockForOutput(tx, by, runID)
	if err != nil {
		return stored, err
	}
	archive, err := upload.Whole(tx)
	if err != nil {
		return stored, err
	}
	contents, err := patch.ReadContents(archive)
	if err != nil {
		return stored, err
	}
	err = tx.Exec(`
		INSERT INTO run_contents (plan_id, run_id, content) VALUES ($1, $2, $3)
		ON CONFLICT (run_id, plan_id) DO UPDATE SET content = excluded.content`, r.PlanID, runID, archive)
	return wire.StoredContents{Entries: len(contents), Bytes: len(archive)}, fault.While("storing the contents", err)
}

// checkNotWorker keeps a worker from saying what it has changed. A reviewer relies on that, so it comes from the runner.
func checkNotWorker(by auth.Actor, what string) error {
	if by.RunID != "" {
		return fault.Forbidden("forbidden", "a run's own token cannot store %s, which reviewers rely on; leave that to whoever claimed the run", what)
	}
	return nil
}
