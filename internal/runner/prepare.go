package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/runner/output"
	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/internal/runner/workspace"
	"github.com/planboard-dev/planboard/wire"
)

func (r *run) name() workspace.RunName {
	return workspace.RunName{ID: r.Run.ID, Plan: r.Task.PlanID, Agent: r.Agent}
}

// asPushed reports whether the run only takes the branch as a person has pushed it, with no worker.
func (r *run) asPushed() bool { return r.Context.Checkout != nil && r.Context.Checkout.AsPushed }

func (r *run) request() workspace.Request {
	request := workspace.Request{Run: r.name(), Task: r.Task, Folder: r.folder, Note: r.note, Resumable: r.preset != nil}
	request.Update = r.Run.Kind == wire.RunUpdate
	if r.Context.Checkout != nil {
		request.Checkout = *r.Context.Checkout
	}
	return request
}

// openWorkspace may wait for another run, while the lease is renewed.
func (r *run) openWorkspace() (err error) {
	request := r.request()
	if r.Task.InGit() && !request.Update { // an update merges only what the card stands on
		if request.Deps, err = r.allDeps(r.working); err != nil {
			return fmt.Errorf("read the dependencies' handoffs: %w", err)
		}
	}
	r.workspace, err = r.site.Open(r.working, request)
	return err
}

// prepare readies the workspace for the worker.
func (r *run) prepare() error {
	if err := r.openWorkspace(); err != nil {
		return err
	}
	if r.workspace.Branch == nil {
		r.restoreScratch()
		return nil
	}
	r.noteIdentity()
	branch, setsUp := r.workspace.Branch, r.Setup != "" && r.Task.Repo() != ""
	if len(branch.Conflicts) > 0 {
		r.note("Merging %s left conflicts for the worker in: %s", branch.Merging, git.List(branch.Conflicts))
	}
	if setsUp {
		if err := branch.BeforeSetUp(); err != nil {
			return err
		}
		// Conflicts may be what broke it, and only the worker can mend those.
		if err := r.setUp(); err != nil && len(branch.Conflicts) == 0 {
			return err
		}
	}
	return branch.Begin()
}

func (r *run) noteIdentity() {
	if r.workspace.Env != nil {
		r.note("Git has no user.name and user.email here, so commits are made as %s.", r.Agent)
	}
}

// allDeps adds to the context's dependencies those that were left out to keep it small.
func (r *run) allDeps(ctx context.Context) ([]wire.DepWork, error) {
	deps := slices.Clone(r.Context.Deps)
	for _, id := range r.Task.Deps {
		if slices.ContainsFunc(deps, func(dep wire.DepWork) bool { return dep.TaskID == id }) {
			continue
		}
		task, err := r.client.Task(ctx, id)
		if err != nil {
			return nil, err
		}
		dep := wire.DepWork{TaskID: id, Number: task.Number, Workspace: task.Workspace}
		for past, err := range r.client.Runs(ctx, id) {
			if err != nil {
				return nil, err
			}
			if past.Outcome != nil && *past.Outcome == wire.Completed && (past.Kind.MakesWork() || past.Kind == wire.RunLand) {
				dep.Branch, dep.Commit, dep.Landed = past.Branch, past.Commit, past.Kind == wire.RunLand
			}
		}
		deps = append(deps, dep)
	}
	slices.SortFunc(deps, func(a, b wire.DepWork) int { return a.Number - b.Number })
	return deps, nil
}

func (r *run) setUp() error {
	r.note("Running the set-up.")
	exit, last, err := r.shell(r.Setup, r.environment(), summaryBytes)
	if err == nil && exit != (process.Exit{}) {
		err = errors.New(strings.TrimSpace(fmt.Sprintf("the runner's --setup %v\n\n%s", exit, last)))
	}
	return err
}

// shell runs a command in the workspace, into the log. It returns the last keep bytes of its output.
func (r *run) shell(script string, env []string, keep int) (exit process.Exit, last string, err error) {
	return r.execute(r.start, process.Command{Script: script, Env: env}, keep)
}

type starter func(context.Context, process.Command) (process.Exit, error)

// execute is shell for any command.
func (r *run) execute(start starter, command process.Command, keep int) (exit process.Exit, last string, err error) {
	tail := output.NewTail(keep)
	shown := r.secrets.Filter(io.MultiWriter(r.log, tail))
	command.Stdout = shown
	exit, err = start(r.working, command)
	_ = shown.Close()
	return exit, tail.String(), err
}

// notStarted is the ending of a run that could not be prepared.
func (r *run) notStarted(err error) ending {
	if r.working.Err() != nil { // the card is not to blame for a wait
		return ending{outcome: wire.Cancelled, reason: "the worker had not started: " + r.whyStopped().reason}
	}
	r.note("%v", err)
	if conflict, ok := errors.AsType[*workspace.Conflict](err); ok { // another try would meet it again
		return ending{outcome: wire.Blocked, reason: conflict.Error()}
	}
	return ending{outcome: wire.SpawnFailed, reason: err.Error()}
}
