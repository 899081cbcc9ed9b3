package steering

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/runner"
	"github.com/planboard-dev/planboard/internal/runner/preset"
	"github.com/planboard-dev/planboard/internal/runner/process"
)

func workCommand() *cobra.Command {
	settings := runner.Settings{WatchdogArgs: []string{"work", "watchdog"}}
	var planNamed []string
	cmd := &cobra.Command{
		Use:   "work --agent NAME (--root DIR | --repo NAME=PATH) (--exec 'COMMAND' | --preset NAME [-- ARGS] | --land)",
		Short: "Claim cards, and have a command or a coding agent work on them",
		Long: `Claim cards, and have a command or a coding agent work on them.

The worker starts in the card's workspace, with the card on its standard input.
It reports with "planboard complete", "fail" or "block". An --exec command that
does none of those has completed if it exits 0.

Ctrl-C hands the cards back. SIGTERM first lets their runs finish.

The runner is no sandbox: a worker can do whatever your account can. Run it in
a container or under an account of its own.`,
		Example: `  planboard work --agent sorter --root ~/work --exec 'sort input.txt > output.txt' --once
  planboard work --agent coder --repo app=. --preset claude --allow-checks --push --land -- --model opus`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			settings.PresetArgs = args
			if err := settings.Check(); err != nil {
				return command.Usagef("%v", err)
			}
			s, err := command.Connect(cmd)
			if err != nil {
				return err
			}
			plans, err := s.FindPlans(cmd.Context(), planNamed)
			if err != nil {
				return err
			}
			settings.URL, settings.OperatorToken, settings.Out = s.URL, s.Token, cmd.OutOrStdout()
			ctx, stopping, release := drainOnSIGTERM(cmd.Context())
			defer release()
			settings.Stopping = stopping
			return runner.Work(ctx, s.Client, plans, settings)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&settings.Agent, "agent", "", "name to work under")
	flags.StringArrayVar(&planNamed, "plan", nil, "a plan's id or name, or PLANBOARD_PLAN (repeatable; default: this folder's, or the only one)")
	flags.StringArrayVar(&settings.Repos, "repo", nil, "`NAME=PATH`: the clone to use for cards whose workspace is repo:NAME (repeatable)")
	flags.StringVar(&settings.Setup, "setup", "", "command that readies each new worktree of a --repo, such as 'npm ci'")
	flags.BoolVar(&settings.Push, "push", false, "push each card's branch")
	flags.BoolVar(&settings.Land, "land", false, "merge approved cards into the base branch, check the result, and push it")
	flags.StringVar(&settings.LandExec, "land-exec", "", "as --land, but with this command in place of the push")
	flags.StringVar(&settings.Root, "root", "", "folder that cards' dir: and worktree: paths must be inside")
	flags.StringVar(&settings.Exec, "exec", "", "command to run for each card, through the system's shell")
	flags.StringVar(&settings.Preset, "preset", "", "coding agent to run for each card: "+strings.Join(preset.Names(), ", "))
	flags.IntVar(&settings.Concurrency, "concurrency", 1, "cards to work on at once")
	flags.BoolVar(&settings.Once, "once", false, "take at most one card, and exit")
	flags.BoolVar(&settings.Drain, "drain", false, "exit when no card is ready and this runner's runs are over")
	flags.BoolVar(&settings.AllowChecks, "allow-checks", false, "run cards' checks, which are commands written by whoever wrote the card")
	flags.StringSliceVar(&settings.Capabilities, "capability", nil, "something this agent can do, that cards may ask for (repeatable)")
	flags.StringSliceVar(&settings.Env, "env", nil, "name of a variable to pass to workers; a final * matches any ending (repeatable)")
	command.DurationVar(flags, &settings.Lease, "lease", time.Minute, "how long a run survives without word from this runner")
	command.DurationVar(flags, &settings.KeepFailed, "keep-failed", 72*time.Hour, "how long to keep the scratch folder of a run that did not complete")
	command.DurationVar(flags, &settings.PauseFor, "pause-for", time.Minute, "the first pause after a refused key, or three cards failing in a row; 0 never pauses")
	command.DurationVar(flags, &settings.DrainTimeout, "drain-timeout", 10*time.Minute, "how long runs may go on after SIGTERM, before their cards are handed back")
	flags.StringVar(&settings.StateDir, "state-dir", defaultStateDir(), "folder for the runner's own files, and scratch workspaces")
	command.CompleteFlags(cmd, command.FlagCompletions{"plan": command.PlanNames})
	_ = cmd.MarkFlagDirname("root")
	_ = cmd.MarkFlagDirname("state-dir")
	_ = cmd.RegisterFlagCompletionFunc("preset", cobra.FixedCompletions(preset.Names(), cobra.ShellCompDirectiveNoFileComp))

	cmd.AddCommand(&cobra.Command{
		Use:    "watchdog",
		Short:  "End a runner's workers if it dies",
		Hidden: true,
		Args:   cobra.NoArgs,
		Run:    func(*cobra.Command, []string) { process.Watch(os.Stdin) },
	})
	return cmd
}

// drainOnSIGTERM closes stopping at SIGTERM, and ends its context at Ctrl-C or a second signal. One after that
// ends the process.
func drainOnSIGTERM(parent context.Context) (_ context.Context, stopping <-chan struct{}, release func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	signals, draining := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if parent.Err() != nil {
		cancel()
	}
	go func() {
		defer signal.Stop(signals)
		defer cancel()
		for first := true; ; first = false {
			select {
			case got := <-signals:
				if !first || got != syscall.SIGTERM {
					return
				}
				close(draining)
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, draining, cancel
}

// defaultStateDir is beside the server's data folder and not in it, so that a worker's folder is not under the
// one that holds the admin token.
func defaultStateDir() string {
	if data := command.DefaultDataDir(); data != "" {
		return filepath.Join(filepath.Dir(data), "planboard-runner")
	}
	return ""
}
