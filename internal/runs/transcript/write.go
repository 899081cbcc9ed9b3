package transcript

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// A draft is some of a run's steps, while a write changes them. The writer has locked the run.
type draft struct {
	tx    *journal.Tx
	runID string
	tally
	steps map[string]wire.Step
	// storedBytes has the size that each step had when it was read.
	storedBytes map[string]int
	// firstRevision is the run's when it was read, so a step with a higher one has changed.
	firstRevision int64
}

// tally is what a run's row says of its steps.
type tally struct {
	PlanID   string    `db:"plan_id"`
	Count    int64     `db:"step_count"`
	Bytes    int       `db:"step_bytes"`
	Revision int64     `db:"step_revision"`
	Batch    int64     `db:"step_batch"`
	Now      time.Time `db:"now"`
}

func openDraft(tx *journal.Tx, runID string, stepIDs ...string) (*draft, error) {
	d := &draft{tx: tx, runID: runID, steps: map[string]wire.Step{}, storedBytes: map[string]int{}}
	_, err := tx.Find(&d.tally, `SELECT plan_id, step_count, step_bytes, step_revision, step_batch, now() FROM runs WHERE id = $1`, runID)
	if err != nil {
		return nil, fault.While("counting the run's steps", err)
	}
	var rows []row
	err = tx.Select(&rows, `SELECT `+fields+` FROM unnest($2::text[]) AS named (name) JOIN run_steps USING (name) WHERE run_id = $1`, runID, stepIDs)
	for _, r := range rows {
		d.steps[r.Name], d.storedBytes[r.Name] = r.step(), r.Bytes
	}
	d.firstRevision = d.Revision
	return d, fault.While("reading the run's steps", err)
}

func (d *draft) put(step wire.Step) {
	if !reflect.DeepEqual(step, d.steps[step.ID]) {
		d.Revision++
		step.Revision = d.Revision
		d.steps[step.ID] = step
	}
}

// Add applies a report that Check has accepted, unless the run has had it already. The caller has locked the run.
func Add(tx *journal.Tx, runID string, report wire.StepReport) error {
	ids := make([]string, len(report.Steps))
	for i, change := range report.Steps {
		ids[i] = change.ID
	}
	slices.Sort(ids)
	d, err := openDraft(tx, runID, slices.Compact(ids)...)
	if err != nil || report.Batch > 0 && report.Batch <= d.Batch {
		return err
	}
	d.Batch = cmp.Or(report.Batch, d.Batch)
	for i, change := range report.Steps {
		step, known := d.steps[change.ID]
		switch {
		case known && change.Kind == wire.StepPermission && step.Kind != change.Kind:
			return inStep(i, fault.Invalid("kind", "invalid_value", "cannot turn a %s into a request for permission; give the request an id of its own", step.Kind))
		case known:
			d.put(amend(step, change))
		case change.Kind != "":
			d.Count++
			if step, err = begin(change, d.Count, d.Now); err != nil {
				return inStep(i, err)
			}
			d.put(step)
		}
	}
	return d.save()
}

// Answer records the writer's answer to a request for permission. The caller has locked the run if it is open.
func Answer(tx *journal.Tx, runID string, open bool, stepID, option string) (wire.Step, error) {
	if CheckID("step", stepID) != nil {
		return wire.Step{}, fault.NotFound("step")
	}
	d, err := openDraft(tx, runID, stepID)
	if err != nil {
		return wire.Step{}, err
	}
	step, known := d.steps[stepID]
	if !known {
		return step, fault.NotFound("step")
	}
	if err := checkAnswer(step, open, option); err != nil {
		return wire.Step{}, err
	}
	step.Status = wire.StepCompleted
	step.Answer = &wire.StepAnswer{StepID: stepID, Option: option, By: tx.By.Name, At: d.Now.UTC()}
	d.put(step)
	return d.steps[stepID], d.save()
}

func checkAnswer(step wire.Step, open bool, option string) error {
	switch {
	case step.Kind != wire.StepPermission:
		return fault.Conflict("not_a_request", "that step is a %s, and asks for nothing; answer one of the kind permission", step.Kind)
	case step.Answer != nil:
		return fault.Conflict("already_answered", "%s has already answered this request with “%s”, so nothing was done", step.Answer.By, step.Chosen().Name)
	case !open:
		return fault.Conflict("request_closed", "the run has ended, so this request no longer waits; see what its card says")
	case !step.Asks():
		return fault.Conflict("request_closed", "the agent no longer waits for this request, so nothing was done")
	}
	var ids []string
	for _, offered := range step.Options {
		ids = append(ids, offered.ID)
	}
	return input.CheckChoice("option", option, ids)
}
