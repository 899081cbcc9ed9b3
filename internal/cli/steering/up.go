package steering

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/runner"
	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/internal/runner/team"
	"github.com/planboard-dev/planboard/internal/runner/teamfile"
	"github.com/planboard-dev/planboard/internal/text/say"
)

func upCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "up [FILE]",
		Short: "Run every agent of a file, each in a sandbox",
		Long: `Run every agent of a TOML file, each in a sandbox unless it has sandbox = false.
FILE is agents.toml in your configuration folder by default, which init writes.

Each [[agent]] has a name, and the flags of "planboard work" as keys. args are
those for its preset. [defaults] has what they share:

  [defaults]
  repo = ["app=~/code/app"]
  push = true

  [[agent]]
  name = "coder"
  preset = "claude"
  concurrency = 3

An agent that fails is started again. SIGHUP reads the file again, and ends no
run. SIGTERM lets the runs finish, and Ctrl-C hands their cards back.`,
		Example: `  planboard up
  planboard up team.toml --check`,
		Args:              command.Takes(0, 1),
		ValidArgsFunction: command.AnyFile,
	}
	onlyCheck := cmd.Flags().Bool("check", false, "check the file and what it needs, and start nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, err := teamfile.DefaultPath()
		if len(args) > 0 {
			path, err = args[0], nil
		}
		if err != nil {
			return command.Usagef("there is no configuration folder (%v); name the file", err)
		}
		hangUps := make(chan os.Signal, 1)
		if !*onlyCheck { // from now, or one that came during the checks would end the program
			signal.Notify(hangUps, syscall.SIGHUP)
			defer signal.Stop(hangUps)
		}
		agents, err := readTeam(cmd, path)
		if err != nil {
			return err
		}
		if *onlyCheck {
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s has %s, and no mistake\n", path, say.Count(len(agents), "agent"))
			return err
		}
		return runTeam(cmd, path, agents, hangUps)
	}
	return cmd
}

func runTeam(cmd *cobra.Command, path string, agents []*teamAgent, hangUps <-chan os.Signal) error {
	ctx, stopping, release := drainOnSIGTERM(cmd.Context())
	defer release()

	screen := team.NewScreen(cmd.OutOrStdout())
	all := team.New(ctx, stopping, screen, process.StartWatchdog)
	set := func(agents []*teamAgent) {
		var members []team.Agent
		for _, agent := range agents {
			members = append(members, agent.member(stopping))
		}
		all.Set(members)
	}
	set(agents)
	all.Run(hangUps, func() {
		agents, err := readTeam(cmd, path)
		if err != nil {
			screen.Say("", fmt.Sprintf("the agents go on as they were, since %v", err))
			return
		}
		screen.Say("", fmt.Sprintf("read %s again: %s", path, say.Count(len(agents), "agent")))
		set(agents)
	})
	return nil
}

func (a *teamAgent) member(stopping <-chan struct{}) team.Agent {
	return team.Agent{
		Name: a.Agent, About: a.about(), Settings: a.written,
		Work: func(ctx context.Context, supervision runner.Supervision, out io.Writer) error {
			settings := a.Settings
			settings.Supervision, settings.Stopping, settings.Out = supervision, stopping, out
			s, plans, err := a.connect(ctx)
			if err != nil {
				return err
			}
			settings.URL, settings.OperatorToken = s.URL, s.Token
			return runner.Work(ctx, s.Client, plans, settings)
		},
	}
}
