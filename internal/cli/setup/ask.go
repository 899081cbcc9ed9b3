package setup

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/planboard-dev/planboard/internal/cli/command"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/planboard-dev/planboard/internal/text/terminal"
)

func atTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// awaitInput gives up at Ctrl-C, which would not end a read.
func awaitInput(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return strings.TrimSpace(text), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// interview asks a person questions. After its first error it asks no more.
type interview struct {
	cmd *cobra.Command
	in  *bufio.Reader
	err error
}

func newInterview(cmd *cobra.Command) *interview {
	return &interview{cmd: cmd, in: bufio.NewReader(cmd.InOrStdin())}
}

// text returns the answer, or usual if there is none.
func (i *interview) text(question, usual string) (answer string) {
	if i.err == nil {
		i.cmd.PrintErr(terminal.Line(question+" ["+usual+"]") + " ")
		answer, i.err = awaitInput(i.cmd.Context(), func() (string, error) { return i.in.ReadString('\n') })
	}
	return cmp.Or(answer, usual)
}

// agrees takes no answer for yes.
func (i *interview) agrees(question string) bool {
	for {
		switch strings.ToLower(i.text(question, "Y/n")) {
		case "y/n", "y", "yes":
			return true
		case "n", "no":
			return false
		}
	}
}

// askSecret reads a token from standard input. At a terminal it asks, and hides what is typed.
func askSecret(cmd *cobra.Command, question string) (string, error) {
	read := func() (string, error) { return command.ReadValue("the token", cmd.InOrStdin()) }
	if stdin := int(os.Stdin.Fd()); atTerminal() {
		before, err := term.GetState(stdin)
		if err != nil {
			return "", fmt.Errorf("cannot ask for the token at this terminal: %w", err)
		}
		defer cmd.PrintErrln()
		defer func() { _ = term.Restore(stdin, before) }() // Ctrl-C would leave typing hidden
		cmd.PrintErr(question)
		read = func() (string, error) {
			typed, err := term.ReadPassword(stdin)
			return string(typed), err
		}
	}
	return awaitInput(cmd.Context(), read)
}
