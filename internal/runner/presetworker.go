package runner

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/planboard-dev/planboard/internal/runner/preset"
	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/wire"
)

// presetCommand returns the command of a coding agent. session is one for its arguments to resume, or "".
func (r *run) presetCommand(session string) (process.Command, error) {
	env := r.environment()
	if r.ACP != "" {
		return process.Command{Script: r.ACP, Env: env}, nil
	}
	args, more, err := r.preset.Command(preset.Launch{
		MCP: r.workersURL() + "/mcp", Artifacts: r.folder.Path(artifactsDir), Inbox: r.folder.Path(inboxDir),
		GitDirs: r.workspace.GitDirs, Args: r.presetArgs(), Env: env, ReadOnly: r.readOnly(), Session: session,
	})
	return process.Command{Args: args, Env: slices.Concat(env, more)}, err
}

// runPreset runs a program that takes one prompt and exits. Each further turn starts it again, on the same session.
func (r *run) runPreset(plain io.Writer) (last result, err error) {
	defer r.shown.Close()
	defer r.listen()()
	session := r.earlierSession()
	r.session.Resumed = session.ID != ""
	r.transcript.Resume(session.ID, session.Usage)

	take := func(prompt string, begun func()) bool {
		var began, interrupted bool
		last, interrupted, err = r.runTurn(prompt, plain, func() {
			began = true
			begun()
		})
		r.rememberSession()
		stoppedWell := interrupted || last == result{} && r.transcript.Failure() == preset.Failure{}
		return err == nil && began && stoppedWell && r.transcript.Session() != ""
	}
	r.converse(take)
	ranItsCourse := err == nil && r.working.Err() == nil && last.trouble == nil && !r.transcript.Failure().Refused
	if ranItsCourse && r.session.Resumed && r.session.ID == "" {
		r.session.Resumed, r.session.Note = false, r.Preset+" could not open it"
		r.transcript.Resume("", wire.Usage{})
		r.converse(take)
	}
	if ranItsCourse && r.session.ID == "" {
		r.startSession("")
	}
	return last, err
}

// runTurn stops the program at an interrupt, once it has a session to go on with, and when it has been silent too long.
func (r *run) runTurn(prompt string, plain io.Writer, begun func()) (_ result, interrupted bool, _ error) {
	command, err := r.presetCommand(r.transcript.Session())
	if err != nil {
		return result{}, false, err
	}
	ctx, stop := context.WithCancelCause(r.working)
	defer stop(nil)
	r.transcript.StartTurn(func(session string) {
		if begun(); session == "" {
			return
		}
		r.adoptSession(session)
		go func() {
			select {
			case <-r.inbox.interrupts:
				r.note("The agent's turn is interrupted.")
				stop(nil)
			case <-ctx.Done():
			}
		}()
	})
	command.Stdout, command.Stderr = r.transcript, plain
	stopWatching := r.watchSilence(stop)
	exit, err := r.startWithPrompt(ctx, command, prompt)
	stopWatching()
	_ = r.transcript.Close()
	r.steps.Abandon()
	if !exit.Stopped || r.working.Err() != nil {
		return result{exit: exit}, false, err
	}
	if quiet, ok := errors.AsType[silent](context.Cause(ctx)); ok {
		return r.resultOfSilence(quiet), false, err
	}
	return result{}, true, err
}

// adoptSession takes note of the session that the program says it is in.
func (r *run) adoptSession(id string) {
	switch {
	case id == r.session.ID:
	case r.session.Resumed:
		r.resumeSession(id)
	default:
		r.startSession(id)
	}
}
