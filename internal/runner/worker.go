package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/runner/preset"
	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/wire"
)

// result is how a worker ended, apart from any verdict.
type result struct {
	exit process.Exit
	// trouble is why the runner gave up on it, if it did.
	trouble *ending
}

func troubled(outcome wire.Outcome, reason string) result {
	return result{trouble: &ending{outcome: outcome, reason: reason}}
}

// start runs a command in the workspace, until it exits or ctx ends. Whatever may run a worker's code starts here: the
// worker, the set-up, the check and commit hooks.
func (r *run) start(ctx context.Context, command process.Command) (process.Exit, error) {
	command.Dir, command.Grace = r.workspace.Dir, r.grace()
	if r.sandbox != nil {
		return r.startSandboxed(ctx, command)
	}
	return r.guard.Run(ctx, command)
}

// startAsOperator is start for --land-exec, which needs the operator's credentials and so has no sandbox.
func (r *run) startAsOperator(ctx context.Context, command process.Command) (process.Exit, error) {
	command.Dir, command.Grace = r.workspace.Dir, r.grace()
	return r.guard.Run(ctx, command)
}

// runWorker returns an error if the worker could not be started.
func (r *run) runWorker() (result, error) {
	if err := r.working.Err(); err != nil {
		return result{}, err
	}
	plain := r.secrets.Filter(io.MultiWriter(r.log, r.lastOutput))
	defer plain.Close()
	if r.preset == nil {
		exit, err := r.startWithPrompt(r.working, process.Command{Script: r.Exec, Env: r.environment(), Stdout: plain}, r.prompt())
		return result{exit: exit}, err
	}
	defer r.steps.Abandon()
	if r.preset.ACP {
		return r.runACP(plain)
	}
	return r.runPreset(plain)
}

// startWithPrompt gives the command a prompt as its standard input.
func (r *run) startWithPrompt(ctx context.Context, command process.Command, prompt string) (exit process.Exit, err error) {
	if err := os.WriteFile(r.folder.Path(promptFile), []byte(prompt), 0o600); err != nil {
		return exit, err
	}
	if command.Stdin, err = os.Open(r.folder.Path(promptFile)); err != nil {
		return exit, err
	}
	defer command.Stdin.Close()
	return r.start(ctx, command)
}

// prompt returns the card, and for a coding agent how to report on it.
func (r *run) prompt() string {
	prompt := r.Context.Text
	if b := r.workspace.Branch; b != nil && len(b.Conflicts) > 0 {
		prompt += fmt.Sprintf("\n## Conflicts to resolve first\n\n%s has been merged into this branch, and left conflicts in: %s. "+
			"Edit those files so that both sides' changes hold, with no conflict markers.\n", sentence(b.Merging), git.List(b.Conflicts))
	}
	switch {
	case r.preset == nil:
		return prompt
	case r.Run.Kind == wire.RunAnswer:
		return preset.AnswerPrompt(prompt)
	case r.Run.Kind == wire.RunReview:
		return preset.ReviewPrompt(prompt, r.folder.Path(diffFile))
	case r.Task.Planning:
		return preset.PlanningPrompt(prompt)
	}
	return preset.Prompt(prompt, r.folder.Path(artifactsDir), r.folder.Path(commentsFile))
}

// readOnly reports whether the worker is to change no file.
func (r *run) readOnly() bool { return r.Task.Planning || r.Run.Kind == wire.RunAnswer }

// workerName is what the run's errors call a coding agent.
func (r *run) workerName() string { return cmp.Or(r.Preset, "the agent") }
