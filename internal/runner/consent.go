package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/runner/acp"
	"github.com/planboard-dev/planboard/internal/runner/steps"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// The choices of Settings.Permissions.
const (
	PermissionsAsk   = "ask"
	PermissionsAllow = "allow"
)

// PermissionsChoices lists every choice of Settings.Permissions.
var PermissionsChoices = []string{PermissionsAsk, PermissionsAllow}

const (
	maxQuestionChars = 2000
	// blockBefore is how long before the run's time is up a question blocks its card, which spends no retry.
	blockBefore = 2 * time.Second
)

// changingKinds are refused in a run that is to change nothing.
var changingKinds = []string{"edit", "move", "delete"}

// unanswered is a request for permission that nobody answered in time.
type unanswered struct{ question string }

func (u unanswered) Error() string { return u.question }

// permit returns the option that the operator's rules or a person choose, or "".
func (r *run) permit(ctx context.Context, request acp.Request) (option string, _ error) {
	kind := cmp.Or(request.Step.Tool, "other")
	switch {
	case r.readOnly() && slices.Contains(changingKinds, kind):
		r.note("Refused, since this run is to change nothing: %s", steps.Describe(request.Step))
		return request.Option(wire.RejectOnce), nil
	case r.Permissions == PermissionsAllow:
		option = cmp.Or(request.Option(wire.AllowOnce), request.Option(wire.AllowAlways))
	case request.ForBoard, slices.Contains(r.AllowKinds, kind):
		option = request.Option(wire.AllowOnce) // the agent decides how far always goes
	}
	if option != "" {
		return option, nil
	}
	return r.askPerson(ctx, request.Step)
}

func (r *run) askPerson(ctx context.Context, question wire.StepChange) (option string, _ error) {
	select {
	case r.inbox.questions <- struct{}{}:
		defer func() { <-r.inbox.questions }()
	case <-ctx.Done():
		return "", nil
	}
	step, answered, forget := r.inbox.expect(func() wire.StepChange { return r.steps.Add(question) })
	defer forget()
	r.note("Waiting for permission: %s", steps.Describe(step))
	r.tell("waits for permission: %s", steps.Describe(step))

	wait := r.PermissionWait
	if deadline, limited := r.working.Deadline(); limited {
		wait = min(wait, time.Until(deadline)-blockBefore)
	}
	var err error
	select {
	case answer := <-answered:
		r.note("%s answered: %s", answer.By, answer.Option)
		return answer.Option, nil
	case <-ctx.Done():
	case <-time.After(wait):
		err = unanswered{describeQuestion(step, max(wait, 0))}
	}
	r.steps.Withdraw(step.ID)
	return "", err
}

func describeQuestion(step wire.StepChange, waited time.Duration) string {
	text := fmt.Sprintf("The agent asked for permission, and had no answer in %v: %s", waited.Round(time.Second), step.Title)
	if step.Command != "" {
		text += "\n\n" + say.Fence("", say.Cut(step.Command, maxQuestionChars))
	}
	var paths []string
	for _, edit := range step.Edits {
		paths = append(paths, edit.Path)
	}
	if len(paths) > 0 {
		text += "\n\nIt would change " + say.List(paths, 10) + "."
	}
	return text
}
