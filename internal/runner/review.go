package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/runner/output"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// The choices of Settings.Reviews.
const (
	ReviewsAlso  = "also"
	ReviewsOnly  = "only"
	ReviewsNever = "never"
)

// ReviewsChoices lists every choice of Settings.Reviews.
var ReviewsChoices = []string{ReviewsAlso, ReviewsOnly, ReviewsNever}

// maxFindingBytes is the server's limit on each text of a finding.
const maxFindingBytes = 16 << 10

func (r *runner) sayWhetherReviewing(plan wire.Plan) {
	if plan.ReviewAgent == r.Agent {
		r.say("%s is reviewing the work on %q", r.Agent, plan.Name)
	} else if r.Reviews == ReviewsOnly {
		r.say("warning: %s is not the review agent of %q; name it with: planboard init --plan %s --review-agent %s", r.Agent, plan.Name, plan.ID, say.ShellWord(r.Agent))
	}
}

// noteReviewAgent finds out whether a plan names this runner as its review agent. After a failure, the last answer stands.
func (r *runner) noteReviewAgent(ctx context.Context, q queue) {
	if plan, err := q.client.With(client.WithRetryFor(0)).Plan(ctx, q.plan.ID); err == nil {
		r.reviewsIn.Store(plan.ID, plan.ReviewAgent == r.Agent)
	}
}

// serves reports whether a queue is worth a claim. A runner that only reviews claims anyway, and so stays online.
func (r *runner) serves(q queue) bool {
	named, _ := r.reviewsIn.Load(q.plan.ID)
	return q.kind != wire.RunReview || r.Reviews == ReviewsOnly || named == true
}

// review runs the worker on a copy of another agent's work. Nothing is recorded, checked or pushed.
func (r *run) review() ending {
	if err := r.prepareReview(); err != nil {
		return r.notStarted(err)
	}
	worker, err := r.runWorker()
	if err != nil {
		return r.notStarted(err)
	}
	return r.afterWorker(worker)
}

func (r *run) prepareReview() (err error) {
	work := r.Context.Review
	if r.workspace, err = r.site.OpenReview(r.working, r.request(), work.Handoff); err != nil {
		return err
	}
	if err := r.download(work.DiffID, string(r.folder), diffFile); err != nil {
		return fmt.Errorf("download the diff: %w", err)
	}
	if r.Task.Workspace == "scratch" { // its files are all that is left of the work
		r.downloadAll(work.Artifacts)
	}
	if r.Setup != "" && r.Task.Repo() != "" {
		_ = r.setUp() // the work may be what broke it, and the log says so
	}
	return nil
}

// downloadAll puts a run's artifacts in the workspace.
func (r *run) downloadAll(artifacts []wire.Artifact) {
	for _, artifact := range artifacts {
		if err := r.download(artifact.ID, r.workspace.Dir, artifact.Name); err != nil {
			r.note("%q is left out of the copy: %v", artifact.Name, err)
		}
	}
}

// download writes an artifact to a name that cannot lead out of dir. With no artifact, the file is empty.
func (r *run) download(artifactID, dir, name string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.Create(name)
	if err != nil {
		return err
	}
	if artifactID != "" {
		err = r.client.DownloadArtifact(r.working, artifactID, file)
	}
	return errors.Join(err, file.Close())
}

// hideIn returns findings without the secrets that they quote.
func hideIn(findings []wire.Finding, secrets output.Secrets) (hidden []wire.Finding) {
	for _, f := range findings {
		f.Body = secrets.Text(f.Body, maxFindingBytes)
		if f.Suggestion != nil {
			f.Suggestion = new(secrets.Text(*f.Suggestion, maxFindingBytes))
		}
		hidden = append(hidden, f)
	}
	return hidden
}
