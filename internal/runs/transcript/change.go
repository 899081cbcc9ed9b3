package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxEdits = 100
	maxItems = 100
)

// begin returns the step that a change makes.
func begin(change wire.StepChange, position int64, now time.Time) (wire.Step, error) {
	step := wire.Step{ID: change.ID, Kind: change.Kind, Status: wire.StepCompleted, Position: position, At: now}
	if step.Kind == wire.StepTool || step.Kind == wire.StepPermission {
		step.Status = wire.StepPending
	}
	step = overlay(step, change)
	if step.Asks() && len(step.Options) == 0 {
		return step, fault.Invalid("options", "required", "is required for a request for permission; list the answers that it can have")
	}
	return step, nil
}

// amend returns a step after a later change. What a person consents to cannot change under them.
func amend(step wire.Step, change wire.StepChange) wire.Step {
	if step.Kind != wire.StepPermission {
		return overlay(step, change)
	}
	if step.Asks() && change.Status.Over() {
		step.Status = change.Status
	}
	return step
}

func overlay(step wire.Step, change wire.StepChange) wire.Step {
	step.Status = cmp.Or(change.Status, step.Status)
	step.Title = cmp.Or(line(change.Title), step.Title)
	step.Tool = cmp.Or(line(change.Tool), step.Tool)
	text := room{left: wire.MaxStepTextBytes}
	step.Text = text.fit(cmp.Or(change.Text, step.Text) + change.Append)

	action := room{left: wire.MaxStepActionBytes}
	step.Command = action.fit(cmp.Or(change.Command, step.Command))
	if change.Edits != nil {
		step.Edits = change.Edits
	}
	step.Edits = action.fitEdits(step.Edits)
	step.Cut = step.Cut || text.overflowed || action.overflowed

	if change.Items != nil {
		step = withItems(step, change.Items)
	}
	if change.Options != nil && step.Kind == wire.StepPermission {
		step.Options = slices.Clone(change.Options)
		for i, option := range step.Options {
			step.Options[i].Name = cmp.Or(line(option.Name), option.ID)
		}
	}
	return step
}

// withItems gives a step its to-do list, and the same as its text.
func withItems(step wire.Step, items []wire.Todo) wire.Step {
	step.Items, step.Cut = nil, len(items) > maxItems
	var lines []string
	for _, item := range items[:min(len(items), maxItems)] {
		item.Text = line(item.Text)
		step.Items = append(step.Items, item)
		box := "- [ ] "
		if item.Status == wire.StepCompleted {
			box = "- [x] "
		}
		lines = append(lines, box+item.Text)
	}
	step.Text = strings.Join(lines, "\n")
	return step
}

func line(text string) string {
	return say.Cut(strings.Join(strings.Fields(input.Storable(text)), " "), board.MaxNoteChars)
}

// room is a number of bytes that some texts share.
type room struct {
	left       int
	overflowed bool
}

func (r *room) fit(text string) string {
	text = input.Storable(text)
	if len(text) > r.left {
		text, r.overflowed = strings.ToValidUTF8(text[:r.left], ""), true
		r.left = len(text)
	}
	r.left -= len(text)
	return text
}

func (r *room) fitEdits(edits []wire.StepEdit) (kept []wire.StepEdit) {
	for _, edit := range edits {
		if r.left == 0 || len(kept) == maxEdits {
			r.overflowed = true
			break
		}
		kept = append(kept, wire.StepEdit{Path: r.fit(edit.Path), New: r.fit(edit.New), Old: r.fit(edit.Old)})
	}
	return kept
}

// afterEnd returns a step as it stands once its run is over: nothing is under way, and nothing waits for an answer.
func afterEnd(step wire.Step) wire.Step {
	switch {
	case step.Status.Over(), step.Kind == wire.StepPlan:
	case step.Kind == wire.StepTool, step.Kind == wire.StepPermission:
		step.Status = wire.StepFailed
	default:
		step.Status = wire.StepCompleted
	}
	return step
}
