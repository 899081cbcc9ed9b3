package runs

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxArtifactBytes    = 10 << 20
	maxRunArtifacts     = 50
	maxRunArtifactBytes = 50 << 20
)

// AddArtifact stores a file with a run that is open or whose handoff is due, outside the plan's lock.
func (s *Service) AddArtifact(ctx context.Context, by auth.Actor, id string, in wire.NewArtifact) (artifact wire.Artifact, err error) {
	if err := s.checkMayAddOutput(ctx, by, id); err != nil {
		return artifact, err
	}
	if artifact.Name, err = input.CleanName("name", in.Name); err != nil {
		return artifact, err
	}
	if artifact.Bytes = len(in.Content); artifact.Bytes > maxArtifactBytes {
		return artifact, fault.Invalid("content", "too_long", "has %d bytes; keep a file to %d MB", artifact.Bytes, maxArtifactBytes>>20)
	}
	return journal.Once(ctx, s.journal, by, func(tx *journal.Tx) (wire.Artifact, error) {
		r, err := lockForOutput(tx, by, id)
		if err != nil {
			return artifact, err
		}
		var locked row
		if _, err := tx.Find(&locked, selectRun, id); err != nil {
			return artifact, fault.While("reading the run's files", err)
		}
		files, bytes := 1, artifact.Bytes
		for _, stored := range locked.Artifacts.V {
			if stored.Name != artifact.Name {
				files, bytes = files+1, bytes+stored.Bytes
			}
		}
		if files > maxRunArtifacts || bytes > maxRunArtifactBytes {
			return artifact, fault.Invalid("content", "too_many", "a run keeps %d files and %d MB at most; store fewer", maxRunArtifacts, maxRunArtifactBytes>>20)
		}
		err = tx.ExecReturning(&artifact.ID, `
			INSERT INTO artifacts (plan_id, run_id, name, id, content) VALUES ($1, $2, $3, $4, coalesce($5::bytea, ''))
			ON CONFLICT (run_id, name, plan_id) DO UPDATE SET content = excluded.content
			RETURNING id`, r.PlanID, id, artifact.Name, ident.New(), in.Content)
		return artifact, err
	})
}

// Artifact returns a stored file.
func (s *Service) Artifact(ctx context.Context, by auth.Actor, id string) (wire.NewArtifact, error) {
	var file struct {
		PlanID  string `db:"plan_id"`
		Name    string `db:"name"`
		Content []byte `db:"content"`
	}
	if ident.Valid(id) {
		if _, err := s.db.Find(ctx, &file, `SELECT plan_id, name, content FROM artifacts WHERE id = $1`, id); err != nil {
			return wire.NewArtifact{}, err
		}
	}
	if file.PlanID == "" || !by.Sees(file.PlanID) {
		return wire.NewArtifact{}, fault.NotFound("artifact")
	}
	return wire.NewArtifact{Name: file.Name, Content: file.Content}, nil
}
