package steering

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/runner"
	"github.com/planboard-dev/planboard/internal/runner/doctor"
	"github.com/planboard-dev/planboard/wire"
)

func doctorCommand() *cobra.Command {
	var options workOptions
	cmd := &cobra.Command{
		Use:   "doctor [the flags of work]",
		Short: "Check all that a runner needs, and say how to fix each thing",
		Long: `Check all that a runner needs, and say how to fix each thing: the server, the
token, git, the clone, the right to push, the sandbox and the agent's program.

It takes the flags of "planboard work", and checks what they ask for. With no
--repo, it takes this folder for the clone of the plan's repository. It fetches,
but pushes nothing and claims no card. It exits 1 if a runner would not start.`,
		Example: `  planboard doctor
  planboard doctor --agent coder --repo app=. --preset claude --push --land`,
		Args: cobra.ArbitraryArgs,
	}
	options.addFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print the findings as JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := cmp.Or(options.CheckRepoNames(), options.CheckSandbox()); err != nil {
			return command.Usagef("%v", err)
		}
		findings := options.diagnose(cmd)
		if err := printFindings(cmd.OutOrStdout(), findings, *asJSON); err != nil {
			return err
		}
		if slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Level == doctor.Failure }) {
			return errors.New("a runner would not work here until each failure is fixed")
		}
		return nil
	}
	return cmd
}

func (o workOptions) diagnose(cmd *cobra.Command) []doctor.Finding {
	plans, findings := o.diagnoseServer(cmd)
	settings := o.Settings
	settings.Agent = cmp.Or(settings.Agent, "planboard")
	if len(settings.Repos) == 0 && settings.Root == "" {
		if name := repoHere(plans); name != "" {
			settings.Repos, settings.Push = []string{name + "=."}, settings.Push || slices.ContainsFunc(plans, func(p wire.Plan) bool { return p.Land || len(p.JoinedRepos) > 0 })
		}
	}
	findings = append(findings, runner.Examine(cmd.Context(), settings, plans).Findings...)
	if !settings.Sandbox {
		findings = append(findings, runner.OfferSandbox(cmd.Context()))
	}
	switch {
	case settings.Preset != "":
		findings = append(findings, doctor.Preset(cmd.Context(), settings.Preset))
	case settings.Exec == "" && settings.ACP == "" && !settings.Land && settings.LandExec == "":
		findings = append(findings, doctor.AnyPreset())
	}
	return findings
}

// repoHere returns the name under which to check this folder as a clone, or "".
func repoHere(plans []wire.Plan) string {
	if len(plans) > 0 && plans[0].DefaultRepo() != "" {
		return plans[0].DefaultRepo()
	}
	if _, err := os.Stat(".git"); err == nil {
		return "this folder"
	}
	return ""
}

func (o workOptions) diagnoseServer(cmd *cobra.Command) (plans []wire.Plan, findings []doctor.Finding) {
	found := func(check, detail string, err error) bool {
		finding := doctor.Finding{Check: check, Level: doctor.OK, Detail: detail}
		if err != nil {
			finding.Level = doctor.Failure
			finding.Detail, finding.Fix, _ = strings.Cut(err.Error(), "; ")
		}
		findings = append(findings, finding)
		return err == nil
	}
	s, err := command.Connect(cmd)
	if _, away := errors.AsType[*client.Unreachable](err); away || command.ExitCode(err) == command.ExitUsage {
		found("server", "", err)
		return nil, findings
	}
	if err != nil {
		found("token", "", err)
		return nil, findings
	}
	found("server", s.URL, nil)
	if !found("token", fmt.Sprintf("%s, with the role %s", s.Me.Name, s.Me.Role), runner.CheckToken(s.Me, o.Agent)) {
		return nil, findings
	}
	if plans, err = s.FindPlans(cmd.Context(), o.planNames); err != nil {
		found("plan", "", err)
		return nil, findings
	}
	for _, plan := range plans {
		found("plan", fmt.Sprintf("%q", plan.Name), nil)
	}
	return plans, findings
}

func printFindings(out io.Writer, findings []doctor.Finding, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(out).Encode(findings)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, finding := range findings {
		fmt.Fprintf(table, "%s\t%s\t%s\n", finding.Level, finding.Check, runner.OneLine(finding.Detail))
		if finding.Fix != "" {
			fmt.Fprintf(table, "\t\tTo fix it, %s.\n", runner.OneLine(finding.Fix))
		}
	}
	return table.Flush()
}
