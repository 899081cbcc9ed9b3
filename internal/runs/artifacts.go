package runs

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxRunArtifacts     = 50
	maxRunArtifactBytes = 50 << 20
)

// AddArtifact stores a file with a run that is open or whose handoff is due, outside the plan's lock.
func (s *Service) AddArtifact(ctx context.Context, by auth.Actor, id string, send files.Sender) (wire.Artifact, error) {
	if err := s.checkMayAddOutput(ctx, by, id); err != nil {
		return wire.Artifact{}, err
	}
	return files.Receive(ctx, s.db, send, func(ctx context.Context, upload *files.Upload) (wire.Artifact, error) {
		return journal.Once(ctx, s.journal, by, func(tx *journal.Tx) (wire.Artifact, error) { return addArtifact(tx, by, id, upload) })
	})
}

func addArtifact(tx *journal.Tx, by auth.Actor, runID string, upload *files.Upload) (artifact wire.Artifact, err error) {
	artifact.Bytes = upload.Bytes
	if artifact.Name, err = input.CleanName("name", upload.Name); err != nil {
		return artifact, err
	}
	if wire.IsDiffArtifact(artifact.Name) {
		if err := checkNotWorker(by, artifact.Name); err != nil {
			return artifact, err
		}
	}
	r, err := lockForOutput(tx, by, runID)
	if err != nil {
		return artifact, err
	}
	var locked row
	if _, err := tx.Find(&locked, selectRun, runID); err != nil {
		return artifact, fault.While("reading the run's files", err)
	}
	if err := checkRoom(locked.Artifacts.V, artifact); err != nil {
		return artifact, err
	}
	artifact.ID, err = upload.Insert(tx, `
		INSERT INTO artifacts (content, plan_id, run_id, name, id) VALUES (`+files.Content+`, $3, $4, $5, $6)
		ON CONFLICT (run_id, name, plan_id) DO UPDATE SET content = excluded.content`, r.PlanID, runID, artifact.Name, ident.New())
	return artifact, err
}

// checkRoom refuses an artifact that does not fit beside those that it does not replace.
func checkRoom(stored []wire.Artifact, added wire.Artifact) error {
	count, bytes := 1, added.Bytes
	for _, other := range stored {
		if other.Name != added.Name {
			count, bytes = count+1, bytes+other.Bytes
		}
	}
	if count > maxRunArtifacts || bytes > maxRunArtifactBytes {
		return fault.Invalid("content", "too_many", "a run keeps %d files and %d MB at most; store fewer", maxRunArtifacts, maxRunArtifactBytes>>20)
	}
	return nil
}

// Artifact returns a stored file.
func (s *Service) Artifact(ctx context.Context, by auth.Actor, id string) (file files.Download, err error) {
	if ident.Valid(id) {
		if file, err = files.FindArtifact(ctx, s.db, id); err != nil {
			return file, err
		}
	}
	if file.PlanID == "" || !by.Sees(file.PlanID) {
		return files.Download{}, fault.NotFound("artifact")
	}
	return file, nil
}
