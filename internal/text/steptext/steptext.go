// Package steptext writes the steps of a run as plain text.
package steptext

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

const titleChars = 200

// Title names a tool's call, or what a request for permission is for.
func Title(step wire.Step) string {
	var path string
	if len(step.Edits) > 0 {
		path = "Edit " + step.Edits[0].Path
	}
	return cmp.Or(step.Title, say.Cut(cmp.Or(step.Command, path, step.Tool, "A tool"), titleChars))
}

// Consent says how a request for permission stands.
func Consent(step wire.Step) string {
	switch {
	case step.Answer != nil && step.Chosen().Kind.Allows():
		return "Allowed by " + step.Answer.By
	case step.Answer != nil:
		return "Refused by " + step.Answer.By
	case step.Asks():
		return "Waits for permission"
	case step.Status == wire.StepCompleted:
		return "Allowed by the runner"
	}
	return "Not answered"
}

// Gap says that some steps were dropped between two positions, or is "" if none was.
func Gap(before, after int64) string {
	if after <= before+1 {
		return ""
	}
	return fmt.Sprintf("[… %s omitted …]\n", say.Count(int(after-before-1), "step"))
}

// Text returns a step, safe for a terminal. Unless full is set, it leaves out thoughts, and all of a tool's call but its title.
func Text(step wire.Step, full bool) string {
	heading := func(parts ...string) string { return terminal.Line(strings.Join(parts, " ")) + "\n" }
	switch step.Kind {
	case wire.StepMessage:
		return "[agent]\n" + indent(step.Text)
	case wire.StepPerson:
		return heading("[person]", step.Title) + indent(step.Text)
	case wire.StepPlan:
		done, total := step.Progress()
		return fmt.Sprintf("[to-do] %d of %d done\n", done, total) + indent(step.Text)
	case wire.StepPermission:
		return heading("[permission]", Title(step)+":", Consent(step)) + Action(step)
	case wire.StepThought:
		if !full {
			return ""
		}
		return "[thought]\n" + indent(step.Text)
	}
	text := heading("[tool]", Title(step)+":", strings.ReplaceAll(string(step.Status), "_", " "))
	if full {
		text += Action(step)
	}
	return text
}

// Action returns a step's command and edits, with their control characters spelled out, and then its text.
func Action(step wire.Step) string {
	parts := []string{exact(step.Command)}
	for _, edit := range step.Edits {
		changes := diff.Diff(edit.Path, []byte(edit.Old), edit.Path, []byte(edit.New))
		parts = append(parts, exact(cmp.Or(string(changes), edit.Path)))
	}
	parts = append(parts, indent(step.Text))
	if step.Cut {
		parts = append(parts, indent("[… some of it was too long to keep …]"))
	}
	return strings.Join(parts, "")
}

func exact(code string) string {
	var out strings.Builder
	for line := range strings.Lines(code) {
		out.WriteString("    " + terminal.Code(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return out.String()
}

func indent(text string) string {
	if text == "" {
		return ""
	}
	return terminal.Indent(text)
}

// Options lists the answers that a request for permission can have.
func Options(step wire.Step) string {
	var options []string
	for _, option := range step.Options {
		options = append(options, fmt.Sprintf("%s (%s)", option.ID, option.Name))
	}
	return terminal.Line(strings.Join(options, ", "))
}
