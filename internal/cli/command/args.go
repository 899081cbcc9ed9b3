package command

import (
	"github.com/spf13/cobra"
)

// Takes checks the number of arguments, and shows the command's form if it is wrong.
func Takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return Usagef("an argument is missing; use `%s %s`", cmd.Parent().CommandPath(), cmd.Use)
		case len(args) > most:
			return Usagef("%q is one argument too many; use `%s %s`, with quotes around text that has spaces", args[most], cmd.Parent().CommandPath(), cmd.Use)
		}
		return nil
	}
}

// Arg returns an argument, or "" if it was left out.
func (a *Action) Arg(i int) string {
	if i < len(a.Args) {
		return a.Args[i]
	}
	return ""
}
