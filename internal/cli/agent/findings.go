package agent

import (
	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

// findingFlags are a review's findings, as complete takes them.
type findingFlags struct {
	blocking, others []string
	list             string
}

func (f *findingFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.blocking, "blocking", nil, "in a review, a `finding` that sends the work back, as 'PATH:LINE: TEXT' (repeatable)")
	flags.StringArrayVar(&f.others, "finding", nil, "in a review, a `finding` that does not (repeatable)")
	flags.StringVar(&f.list, "findings", "", "findings as the API takes them: a `JSON` list, @FILE, or - for standard input")
}

func (f *findingFlags) read(a *command.Action) ([]wire.Finding, error) {
	findings, err := command.ReadList[wire.Finding](a, "--findings", f.list, `[{"path": "main.go", "line": 12, "body": "Why?", "blocking": true}]`)
	if err != nil {
		return nil, err
	}
	blocking, err := command.ParseLineComments("--blocking", f.blocking)
	if err != nil {
		return nil, err
	}
	others, err := command.ParseLineComments("--finding", f.others)
	for i, comment := range append(blocking, others...) {
		findings = append(findings, wire.Finding{LineComment: comment, Blocking: i < len(blocking)})
	}
	return findings, err
}
