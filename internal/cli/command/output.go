package command

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// stickyWriter remembers its first error, so that output which was lost fails the command.
type stickyWriter struct {
	to  io.Writer
	err error
}

func (w *stickyWriter) print(text string) {
	if w.err != nil {
		return
	}
	if _, err := io.WriteString(w.to, text); err != nil {
		w.err = fmt.Errorf("cannot print the answer: %w", err)
	}
}

// Report prints the API's answer as JSON if that was asked for, and otherwise has describe put it in words.
func (a *Action) Report(answer any, describe func()) error {
	if !a.AsJSON {
		describe()
		return a.out.err
	}
	encoded, err := wire.Encode(answer)
	if err != nil {
		return fmt.Errorf("cannot write the answer as JSON: %w", err)
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, encoded, "", "  "); err != nil {
		return fmt.Errorf("cannot write the answer as JSON: %w", err)
	}
	a.Print(string(terminal.JSON(indented.Bytes())) + "\n")
	return a.out.err
}

// Stream is Report for one of many answers, each of which takes one line as JSON.
func (a *Action) Stream(answer any, describe func()) error {
	if !a.AsJSON {
		return a.Report(answer, describe)
	}
	encoded, err := wire.Encode(answer)
	if err != nil {
		return fmt.Errorf("cannot write the answer as JSON: %w", err)
	}
	a.Print(string(terminal.JSON(encoded)) + "\n")
	return a.out.err
}

// Print prints text as it is. The caller has passed it through package terminal.
func (a *Action) Print(text string) { a.out.print(text) }

// Say prints one line.
func (a *Action) Say(format string, args ...any) {
	a.Print(terminal.Line(fmt.Sprintf(format, args...)) + "\n")
}

// Hint prints a line for a person, where a pipe does not take it.
func (a *Action) Hint(format string, args ...any) {
	if !a.AsJSON {
		a.Cmd.PrintErrln(terminal.Line(fmt.Sprintf(format, args...)))
	}
}

// Section prints text of many lines under a heading, unless it is empty.
func (a *Action) Section(heading, text string) {
	if text != "" {
		a.Print("\n" + terminal.Line(heading) + "\n" + terminal.Indent(text))
	}
}

// Width is how many cells a line of output may take.
func (a *Action) Width() int { return terminal.Width(a.out.to) }

// Field prints a named value, unless it is empty.
func (a *Action) Field(name, value string) {
	if value != "" {
		a.Print(fmt.Sprintf("  %-13s %s\n", name, terminal.Line(value)))
	}
}
