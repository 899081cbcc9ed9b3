// Package transcript has the rules for the steps of a run, and their rows. Package runs says who may read and write them.
package transcript

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

const maxBatch = 1 << 53

// Check refuses a report that is wrong whatever the run has already.
func Check(report wire.StepReport) error {
	if _, err := input.Within[int64]("batch", 0, maxBatch)(report.Batch); err != nil {
		return err
	}
	if len(report.Steps) > wire.MaxStepsAtOnce {
		return fault.Invalid("steps", "too_many", "has %d entries; send up to %d at a time", len(report.Steps), wire.MaxStepsAtOnce)
	}
	for i, change := range report.Steps {
		if err := checkChange(change); err != nil {
			return inStep(i, err)
		}
	}
	return nil
}

func inStep(i int, err error) error { return fault.Within(fmt.Sprintf("steps[%d]", i), err) }

func checkChange(change wire.StepChange) error {
	err := cmp.Or(
		CheckID("id", change.ID),
		input.CheckChoice("kind", cmp.Or(change.Kind, wire.StepMessage), wire.StepKinds),
		input.CheckChoice("status", cmp.Or(change.Status, wire.StepPending), wire.StepStatuses),
		checkOptions(change.Options))
	for i, item := range change.Items {
		err = cmp.Or(err, input.CheckChoice(fmt.Sprintf("items[%d].status", i), item.Status, wire.StepStatuses))
	}
	return err
}

// CheckID accepts the id of a step, or of an option.
func CheckID(field, id string) error {
	return cmp.Or(input.CheckFilled(field, id), input.CheckText(field, id, wire.MaxStepIDBytes))
}

func checkOptions(options []wire.StepOption) error {
	if len(options) > wire.MaxStepOptions {
		return fault.Invalid("options", "too_many", "has %d entries; keep it to %d", len(options), wire.MaxStepOptions)
	}
	for i, option := range options {
		field := fmt.Sprintf("options[%d].", i)
		if err := cmp.Or(CheckID(field+"id", option.ID), input.CheckChoice(field+"kind", option.Kind, wire.OptionKinds)); err != nil {
			return err
		}
		if slices.ContainsFunc(options[:i], func(earlier wire.StepOption) bool { return earlier.ID == option.ID }) {
			return fault.Invalid(field+"id", "invalid_value", "is that of an earlier option; give each its own")
		}
	}
	return nil
}
