package steering

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/runner"
	"github.com/planboard-dev/planboard/internal/runner/acp"
	"github.com/planboard-dev/planboard/internal/runner/preset"
)

// workOptions are the flags of work, which doctor takes too.
type workOptions struct {
	runner.Settings
	planNames []string
}

func (o *workOptions) addFlags(cmd *cobra.Command) {
	o.SecretDirs = command.SecretDirs()
	flags := cmd.Flags()
	flags.StringVar(&o.Agent, "agent", "", "name to work under")
	flags.StringArrayVar(&o.planNames, "plan", nil, "a plan's id or name, or PLANBOARD_PLAN (repeatable; default: this folder's, or the only one)")
	flags.StringArrayVar(&o.Repos, "repo", nil, "`NAME=PATH`: the clone to use for cards whose workspace is repo:NAME (repeatable)")
	flags.StringVar(&o.Setup, "setup", "", "command that readies each new worktree of a --repo, such as 'npm ci'")
	flags.BoolVar(&o.Push, "push", false, "push each card's branch")
	flags.BoolVar(&o.Land, "land", false, "merge approved cards into the base branch, check the result, and push it")
	flags.StringVar(&o.LandExec, "land-exec", "", "as --land, but with this command in place of the push")
	flags.BoolVar(&o.DeleteLanded, "delete-landed", false, "delete a card's branch once it has landed")
	flags.BoolVar(&o.Hooks, "hooks", false, "run the repository's commit hooks on each card's work, as the worker")
	flags.BoolVar(&o.Sign, "sign", false, "sign every commit with git's key, and do not start if that fails (default: sign if commit.gpgSign asks and it works)")
	flags.StringVar(&o.Root, "root", "", "folder that cards' dir: and worktree: paths must be inside")
	flags.StringVar(&o.Exec, "exec", "", "command to run for each card, through the system's shell")
	flags.StringVar(&o.ACP, "acp", "", "command that starts a coding agent which speaks the Agent Client Protocol")
	flags.StringVar(&o.Permissions, "permissions", runner.PermissionsAsk, "`how` to answer an ACP agent's requests for permission: ask a person, or allow")
	flags.StringSliceVar(&o.AllowKinds, "allow-kind", nil, "a `kind` of tool that is allowed without asking: "+strings.Join(acp.Kinds, ", ")+" (repeatable)")
	command.DurationVar(flags, &o.PermissionWait, "permission-wait", 15*time.Minute, "how long a request for permission waits, before its card is blocked")
	command.DurationVar(flags, &o.MaxSilence, "max-silence", 15*time.Minute, "how long a coding agent may say nothing in a turn, before it is stopped")
	flags.StringVar(&o.Preset, "preset", "", "coding agent to run for each card: "+strings.Join(preset.Names(), ", "))
	flags.BoolVar(&o.Sandbox, "sandbox", false, "run workers, the set-up, hooks and checks in a sandbox, or do not start (Linux, with bubblewrap)")
	flags.StringArrayVar(&o.AllowHosts, "allow-host", nil, "`HOST[:PORT]` that the sandbox may reach, besides the board and the preset's provider (repeatable)")
	flags.StringArrayVar(&o.AllowReads, "allow-read", nil, "`PATH` that the sandbox may read, besides the system's tools and those on PATH (repeatable)")
	flags.StringArrayVar(&o.Caches, "cache", nil, "`PATH` in the sandbox's home that this agent's runs share, such as .npm (repeatable)")
	flags.StringVar(&o.Model, "model", "", "the `model` to use, unless a card asks for another (default: the program's own)")
	flags.StringSliceVar(&o.Models, "models", nil, "other `models` that a card may ask for (repeatable)")
	flags.IntVar(&o.Concurrency, "concurrency", 1, "cards to work on at once")
	flags.StringVar(&o.Reviews, "reviews", runner.ReviewsAlso, "`when` to review others' work, if a plan names this agent as its review agent: also, only or never")
	flags.BoolVar(&o.Once, "once", false, "take at most one card, and exit")
	flags.BoolVar(&o.Drain, "drain", false, "exit when no card is ready and this runner's runs are over")
	flags.BoolVar(&o.AllowChecks, "allow-checks", false, "run cards' checks, which are commands written by whoever wrote the card")
	flags.StringSliceVar(&o.Capabilities, "capability", nil, "something this agent can do, that cards may ask for (repeatable)")
	flags.StringSliceVar(&o.Env, "env", nil, "name of a variable to pass to workers; a final * matches any ending (repeatable)")
	command.DurationVar(flags, &o.Lease, "lease", time.Minute, "how long a run survives without word from this runner")
	command.DurationVar(flags, &o.KeepFailed, "keep-failed", 72*time.Hour, "how long to keep the scratch folder of a run that did not complete")
	command.DurationVar(flags, &o.PauseFor, "pause-for", time.Minute, "the first pause after a refused key, or three cards failing in a row; 0 never pauses")
	command.DurationVar(flags, &o.DrainTimeout, "drain-timeout", 10*time.Minute, "how long runs may go on after SIGTERM, before their cards are handed back")
	flags.StringVar(&o.StateDir, "state-dir", defaultStateDir(), "folder for the runner's own files, and scratch workspaces")
	command.CompleteFlags(cmd, command.FlagCompletions{"plan": command.PlanNames})
	command.CompleteChoices(cmd, "reviews", runner.ReviewsChoices)
	command.CompleteChoices(cmd, "permissions", runner.PermissionsChoices)
	command.CompleteChoices(cmd, "allow-kind", acp.Kinds)
	_ = cmd.MarkFlagDirname("root")
	_ = cmd.MarkFlagDirname("state-dir")
	_ = cmd.RegisterFlagCompletionFunc("preset", cobra.FixedCompletions(preset.Names(), cobra.ShellCompDirectiveNoFileComp))
}

// defaultStateDir is beside the server's data folder and not in it, so that a worker's folder is not under the
// one that holds the admin token.
func defaultStateDir() string {
	if data := command.DefaultDataDir(); data != "" {
		return filepath.Join(filepath.Dir(data), "planboard-runner")
	}
	return ""
}
