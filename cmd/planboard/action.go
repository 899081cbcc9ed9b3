package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// action is one use of a command that calls the API. Everything that it prints passes through package terminal.
type action struct {
	*session
	cmd    *cobra.Command
	args   []string
	asJSON bool
	out    *stickyWriter
}

// withAction gives a command --json, and has it connect and then act.
func withAction(cmd *cobra.Command, act func(context.Context, *action) error) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print the API's JSON, and nothing else")
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := connect(cmd)
		if err != nil {
			return err
		}
		a := &action{session: s, cmd: cmd, args: args, asJSON: *asJSON, out: &stickyWriter{to: cmd.OutOrStdout()}}
		if err := act(cmd.Context(), a); err != nil {
			return err
		}
		return a.out.err
	}
	return cmd
}

// takes checks the number of arguments, and shows the command's form if it is wrong.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usagef("an argument is missing; use `%s %s`", cmd.Parent().CommandPath(), cmd.Use)
		case len(args) > most:
			return usagef("%q is one argument too many; use `%s %s`, with quotes around text that has spaces", args[most], cmd.Parent().CommandPath(), cmd.Use)
		}
		return nil
	}
}

// arg returns an argument, or "" if it was left out.
func (a *action) arg(i int) string {
	if i < len(a.args) {
		return a.args[i]
	}
	return ""
}

// stickyWriter remembers its first error, so that output which was lost fails the command.
type stickyWriter struct {
	to  io.Writer
	err error
}

func (w *stickyWriter) print(text string) {
	if w.err == nil {
		_, w.err = io.WriteString(w.to, text)
	}
}

// report prints the API's answer as JSON if that was asked for, and otherwise has describe put it in words.
func (a *action) report(answer any, describe func()) error {
	if !a.asJSON {
		describe()
		return a.out.err
	}
	encoded, err := wire.Encode(answer)
	if err != nil {
		return err
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, encoded, "", "  "); err != nil {
		return err
	}
	a.out.print(string(terminal.JSON(indented.Bytes())) + "\n")
	return a.out.err
}

// stream is report for one of many answers, each of which takes one line as JSON.
func (a *action) stream(answer any, describe func()) error {
	if !a.asJSON {
		return a.report(answer, describe)
	}
	encoded, err := wire.Encode(answer)
	if err != nil {
		return err
	}
	a.out.print(string(terminal.JSON(encoded)) + "\n")
	return a.out.err
}

// say prints one line.
func (a *action) say(format string, args ...any) {
	a.out.print(terminal.Line(fmt.Sprintf(format, args...)) + "\n")
}

// hint prints a line for a person, where a pipe does not take it.
func (a *action) hint(format string, args ...any) {
	if !a.asJSON {
		a.cmd.PrintErrln(terminal.Line(fmt.Sprintf(format, args...)))
	}
}

// passage prints text of many lines under a heading, unless it is empty.
func (a *action) passage(heading, text string) {
	if text != "" {
		a.out.print("\n" + terminal.Line(heading) + "\n" + terminal.Indent(text))
	}
}

func (a *action) width() int { return terminal.Width(a.out.to) }

// listing says how a list looks as a table.
type listing[T any] struct {
	heading []string
	row     func(T) []string
	// empty says what to do next when there are no rows.
	empty string
}

func (l listing[T]) table(width int, items []T) string {
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = l.row(item)
	}
	return terminal.Table(width, l.heading, rows)
}

// report prints every page of a list as one.
func (l listing[T]) report(a *action, list iter.Seq2[T, error]) error {
	items, err := client.Collect(list)
	if err != nil {
		return err
	}
	return a.report(wire.List[T]{Items: items}, func() {
		if len(items) == 0 {
			a.hint("%s", l.empty)
		}
		a.out.print(l.table(a.width(), items))
	})
}
