package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/planboard-dev/planboard/internal/runner/acp"
	"github.com/planboard-dev/planboard/internal/runner/process"
)

const (
	// startSilence bounds an agent's silence until it has a session.
	startSilence = time.Minute
	// cancelWait is how long an agent has to end its turn when asked. It is asked again and again meanwhile, since one
	// that has only just been prompted may have had no turn to end.
	cancelWait  = 30 * time.Second
	cancelEvery = time.Second
	// exitWait is how long an agent has to save its session and exit, once its input is closed.
	exitWait = 2 * time.Second
)

// acpWorker is a run's conversation with an agent that speaks ACP.
type acpWorker struct {
	*run
	agent *acp.Agent
	// giveUp ends talking, with the reason.
	talking  context.Context
	giveUp   context.CancelCauseFunc
	resuming bool // it has been asked for an earlier session, and has not opened it
	opened   bool // it has a session
	// question is the first request for permission that nobody answered in time.
	question atomic.Pointer[error]
}

// hung is an agent that has stopped answering. It reads as what the agent did.
type hung string

func (h hung) Error() string { return string(h) }

// runACP starts the agent, talks to it, and ends it. plain gets whatever it prints besides the protocol.
func (r *run) runACP(plain io.WriteCloser) (result, error) {
	command, err := r.presetCommand("")
	if err != nil {
		return result{}, err
	}
	stdin, toAgent, err := os.Pipe()
	if err != nil {
		return result{}, err
	}
	defer stdin.Close()
	defer toAgent.Close()
	fromAgent, stdout := io.Pipe()
	shared := &lockedWriter{to: plain}
	command.Stdin, command.Stdout, command.Stderr = stdin, stdout, shared

	w := &acpWorker{run: r}
	w.talking, w.giveUp = context.WithCancelCause(r.working)
	defer w.giveUp(nil)
	w.agent = acp.Connect(acp.Client{Steps: r.steps, Meter: r.meter, Stray: shared, Permit: w.permitOrBlock}, toAgent, fromAgent)

	running, kill := context.WithCancel(r.working)
	defer kill()
	var exit process.Exit
	var notStarted error
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		exit, notStarted = r.start(running, command)
		_, _ = stdout.Close(), stdin.Close()
	}()
	// A write to an agent that does not read ends only when the pipe is closed.
	defer context.AfterFunc(w.talking, func() { _ = toAgent.Close() })()

	failure := w.talk()
	_ = toAgent.Close()
	defer time.AfterFunc(exitWait, kill).Stop()
	<-exited
	w.agent.Wait()
	_ = plain.Close()
	if w.opened { // its last word on the cost may have come after its turn
		r.rememberSession()
	}
	if currency := r.meter.OtherCurrency(); currency != "" {
		r.note("The agent gives its cost in %.10q. Only US dollars are counted.", currency)
	}
	if r.working.Err() != nil && w.question.Load() == nil {
		return result{exit: process.Exit{Stopped: true}}, nil
	}
	return w.resultOf(failure, exit), notStarted
}

// talk returns what went wrong, if anything did.
func (w *acpWorker) talk() (err error) {
	if err := w.await(min(w.MaxSilence, startSilence), nil, w.open); err != nil {
		if _, wantsSignIn := errors.AsType[*acp.SignIn](err); w.resuming && !wantsSignIn && w.working.Err() == nil {
			w.forgetSession() // or the next try would fail in the same way
		}
		return err
	}
	w.opened = true
	defer w.listen()()
	w.converse(func(prompt string, begun func()) bool {
		err = w.await(w.MaxSilence, w.inbox.interrupts, func() error { return w.agent.Prompt(w.talking, prompt, begun) })
		w.rememberSession()
		return err == nil
	})
	return err
}

// await returns the error of a call to the agent, or why the agent was given up on. An interrupt cancels the call.
func (w *acpWorker) await(maxSilence time.Duration, interrupts <-chan struct{}, call func() error) error {
	answered := make(chan error, 1)
	go func() { answered <- call() }()
	var interrupted time.Time
	for tick := time.Tick(cancelEvery); ; {
		select {
		case err := <-answered:
			return w.afterCall(err, !interrupted.IsZero())
		case <-interrupts:
			interrupted, interrupts = time.Now(), nil
			w.note("The agent's turn is interrupted.")
		case <-tick:
		}
		switch patience := min(cancelWait, maxSilence); {
		case !interrupted.IsZero() && time.Since(interrupted) > patience:
			w.giveUp(hung(fmt.Sprintf("did not end its turn within %v of an interrupt", patience)))
		case !interrupted.IsZero():
			w.agent.Cancel()
		case w.agent.Silence() > maxSilence:
			w.giveUp(hung(fmt.Sprintf("said nothing for %v", maxSilence)))
		}
	}
}

func (w *acpWorker) afterCall(err error, interrupted bool) error {
	if question := w.question.Load(); question != nil {
		return *question
	}
	if cause := context.Cause(w.talking); cause != nil {
		return cause
	}
	if !interrupted {
		return err
	}
	w.steps.Abandon()
	if _, stillThere := errors.AsType[*acp.Error](err); stillThere { // some agents report a cancel as an error
		return nil
	}
	return err
}

// permitOrBlock ends the turn before it gives up, so that the agent's session is left fit to resume.
func (w *acpWorker) permitOrBlock(ctx context.Context, request acp.Request) string {
	option, err := w.permit(ctx, request)
	if err != nil && w.question.CompareAndSwap(nil, &err) {
		time.AfterFunc(exitWait, func() { w.giveUp(err) })
		w.agent.Cancel()
		<-ctx.Done()
	}
	return option
}
