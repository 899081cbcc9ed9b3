package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// flagOfField has the API's fields whose flags are not the same word with hyphens.
var flagOfField = map[string]string{
	"description": "body", "deps": "dep", "parent_id": "parent", "milestone_id": "milestone", "labels": "label", "capabilities": "capability",
	"resources": "resource", "max_runtime_s": "max-runtime", "lease_s": "lease", "wait_s": "wait", "q": "search",
}

// printError writes one line on standard error, in the command's words rather than the API's.
func printError(cmd *cobra.Command, err error) {
	text := err.Error()
	if errors.Is(err, context.Canceled) {
		text = "interrupted"
	}
	if problem, ok := errors.AsType[*wire.Problem](err); ok {
		if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
			encoded, _ := wire.Encode(problem) // it came from JSON
			cmd.PrintErrln(string(terminal.JSON(encoded)))
			return
		}
		text = strings.Replace(text, problem.Error(), withFlagName(cmd, problem), 1)
	}
	cmd.PrintErrln("planboard:", terminal.Line(text))
}

func withFlagName(cmd *cobra.Command, problem *wire.Problem) string {
	field, _, _ := strings.Cut(problem.Field, "[")
	flag, ok := flagOfField[field]
	if !ok {
		flag = strings.ReplaceAll(field, "_", "-")
	}
	if detail, led := strings.CutPrefix(problem.Detail, problem.Field+": "); led && cmd.Flags().Changed(flag) {
		return "--" + flag + ": " + detail
	}
	return problem.Detail
}
