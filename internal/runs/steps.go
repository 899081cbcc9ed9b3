package runs

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/runs/transcript"
	"github.com/planboard-dev/planboard/wire"
)

// ReportSteps adds to a run's transcript, outside the plan's lock.
func (s *Service) ReportSteps(ctx context.Context, by auth.Actor, id string, report wire.StepReport) error {
	r, err := s.findForRunner(ctx, by, id)
	if err != nil {
		return err
	}
	if err := transcript.Check(report); err != nil {
		return err
	}
	return s.addOutput(ctx, by, r, func(tx *journal.Tx) error { return transcript.Add(tx, id, report) })
}

// findForRunner is findForOutput without the run's own token. A worker could otherwise ask consent for one thing, and do another.
func (s *Service) findForRunner(ctx context.Context, by auth.Actor, id string) (head, error) {
	r, err := s.findForOutput(ctx, by, id)
	if err == nil && by.RunID != "" {
		err = fault.Forbidden("forbidden", "only the run's claimer or an admin may report this; use the token that claimed it")
	}
	return r, err
}

// addOutput makes a change to a run that takes output, and wakes those who follow its steps.
func (s *Service) addOutput(ctx context.Context, by auth.Actor, r head, change func(*journal.Tx) error) error {
	_, err := writeToRun(ctx, s, by, r, func(tx *journal.Tx) (bool, error) {
		if _, err := lockForOutput(tx, by, r.ID); err != nil {
			return false, err
		}
		return true, change(tx)
	})
	if err == nil {
		s.feed.Ring(stepsBell(r.ID))
	}
	return err
}

func (s *Service) stepsOf(r head) transcript.Reader {
	return transcript.Reader{DB: s.db.Querier, RunID: r.ID, Ended: r.Ended}
}

// Steps returns a page of a run's transcript, in order.
func (s *Service) Steps(ctx context.Context, by auth.Actor, id string, paging wire.Paging) (wire.Steps, error) {
	r, err := s.findHead(ctx, by, id)
	if err != nil {
		return wire.Steps{}, err
	}
	var position int64
	limit, err := pager.Read(paging, &position)
	if err != nil {
		return wire.Steps{}, err
	}
	steps, more, err := s.stepsOf(r).Following(ctx, position, limit)
	page := wire.Steps{Items: steps, Revision: r.StepRevision, Ended: r.Ended}
	if more {
		page.Next = pager.Cursor(steps[len(steps)-1].Position)
	}
	return page, err
}

// StepsAfter returns up to limit of the steps that have changed since a revision. If there are none yet it waits for some.
func (s *Service) StepsAfter(ctx context.Context, by auth.Actor, id string, revision int64, limit int, wait time.Duration) (wire.Steps, error) {
	r, err := s.awaitSteps(ctx, by, id, revision, wait)
	if err != nil {
		return wire.Steps{}, err
	}
	steps, more, err := s.stepsOf(r).Changed(context.WithoutCancel(ctx), revision, limit)
	page := wire.Steps{Items: steps, Revision: revision, Ended: r.Ended && !more}
	if len(steps) > 0 {
		page.Revision = steps[len(steps)-1].Revision
	}
	return page, err
}

func (s *Service) awaitSteps(ctx context.Context, by auth.Actor, id string, revision int64, wait time.Duration) (head, error) {
	return s.await(ctx, by, id, stepsBell(id), wait, func(r head) (bool, error) { return r.StepRevision != revision, nil })
}

// A Window asks for the last steps of a transcript.
type Window struct {
	// After is a revision. Only the steps that have changed since then count, and Wait is how long to wait for one.
	After int64
	Wait  time.Duration
	// Before is a position, or 0. Only the steps before it count.
	Before int64
	Limit  int
}

// A Glimpse is what a Window shows.
type Glimpse struct {
	wire.Steps
	// Skipped means that the window was too small for all the steps that count.
	Skipped bool
	// Plan has the run's to-do list, if there is one and it may have changed.
	Plan []wire.Step
}

// LastSteps is for a page, which shows the end of a transcript however much has come since it last asked.
func (s *Service) LastSteps(ctx context.Context, by auth.Actor, id string, w Window) (g Glimpse, _ error) {
	r, err := s.awaitSteps(ctx, by, id, w.After, w.Wait)
	if err != nil {
		return g, err
	}
	ctx = context.WithoutCancel(ctx) // the end of a wait is no failure
	g.Revision, g.Ended = r.StepRevision, r.Ended
	if g.Items, g.Skipped, err = s.stepsOf(r).Last(ctx, w.After, w.Before, w.Limit); err != nil {
		return g, err
	}
	for _, step := range g.Items {
		if step.Kind == wire.StepPlan {
			g.Plan = []wire.Step{step}
		}
	}
	if g.Skipped && w.Before == 0 {
		g.Plan, err = s.stepsOf(r).Plan(ctx)
	}
	return g, err
}

// Requests returns a run's requests for permission that wait for an answer.
func (s *Service) Requests(ctx context.Context, by auth.Actor, id string) ([]wire.Step, error) {
	r, err := s.findHead(ctx, by, id)
	if err != nil {
		return nil, err
	}
	return s.stepsOf(r).Requests(ctx)
}

// Consenting is what a refusal calls AnswerStep.
const Consenting = "answer a request for permission"

// AnswerStep gives a person's answer to a request for permission. The first answer stands.
func (s *Service) AnswerStep(ctx context.Context, by auth.Actor, id, stepID string, in wire.NewStepAnswer) (wire.Step, error) {
	r, err := s.findHead(ctx, by, id)
	if err != nil {
		return wire.Step{}, err
	}
	if err := by.CanDirect(r.PlanID, Consenting); err != nil {
		return wire.Step{}, err
	}
	step, err := writeToRun(ctx, s, by, r, func(tx *journal.Tx) (wire.Step, error) {
		err := lockOpen(tx, new(string), "id", id)
		if err != nil && !fault.Is(err, fault.KindConflict) {
			return wire.Step{}, err
		}
		return transcript.Answer(tx, id, err == nil, stepID, in.Option)
	})
	if err == nil {
		s.feed.Ring(steeringBell(id))
		s.feed.Ring(stepsBell(id))
	}
	return step, err
}

// Doings returns what each of a plan's open runs is doing, by the run's id, for those that have a transcript.
func (s *Service) Doings(ctx context.Context, by auth.Actor, planID string) (map[string]wire.Doing, error) {
	if err := by.Can(wire.RoleViewer, planID); err != nil {
		return nil, err
	}
	var doings db.JSON[map[string]wire.Doing]
	_, err := s.db.Find(ctx, &doings, `
		SELECT coalesce(json_object_agg(id, doing), '{}')
		FROM (SELECT id, doing FROM runs WHERE plan_id = $1 AND outcome IS NULL AND step_count > 0 LIMIT $2) open`, planID, pager.MaxItems)
	return doings.V, fault.While("reading what the plan's runs are doing", err)
}
