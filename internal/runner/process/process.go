// Package process runs a command so that nothing it starts outlives it, or the runner.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

const (
	longestPause = 100 * time.Millisecond
	// drainFor bounds the wait for output from a process that left the group and kept the pipe.
	drainFor = 2 * time.Second
)

// Command is a program to run. With no Stderr, both streams go to Stdout in the order they were written.
type Command struct {
	Args   []string // the program and its arguments, or nil for Script
	Script string   // for the system's shell
	Dir    string
	Env    []string
	Stdin  *os.File
	Stdout io.Writer
	Stderr io.Writer
	Grace  time.Duration // between asking the group to end and forcing it
	// Extra is open in the program as descriptor 4, on Unix.
	Extra *os.File
	// Wrapped means that the program runs another, and reports its death by a signal as a shell does.
	Wrapped bool
}

// Exit is how a command's top process ended.
type Exit struct {
	Code    int
	Signal  string // the signal that killed it, if one did
	Stopped bool   // its context ended first
}

func (e Exit) String() string {
	if e.Signal != "" {
		return fmt.Sprintf("was ended by a signal (%s)", e.Signal)
	}
	return fmt.Sprintf("exited with status %d", e.Code)
}

// Run starts a command in a group of its own, and returns once the whole group is gone. The group is ended
// when its top process exits or ctx ends. An error means that the command did not start.
func (g *Guard) Run(ctx context.Context, c Command) (Exit, error) {
	cmd := shell(c.Script)
	if c.Args != nil {
		cmd = exec.Command(c.Args[0], c.Args[1:]...)
	}
	cmd.Dir, cmd.Env = c.Dir, c.Env
	if c.Stdin != nil {
		cmd.Stdin = c.Stdin
	}
	if c.Extra != nil {
		cmd.ExtraFiles = []*os.File{c.Extra}
	}
	var streams pipes
	defer streams.drain()
	var err error
	if cmd.Stdout, err = streams.to(c.Stdout); err != nil {
		return Exit{}, err
	}
	if cmd.Stderr = cmd.Stdout; c.Stderr != nil {
		if cmd.Stderr, err = streams.to(c.Stderr); err != nil {
			return Exit{}, err
		}
	}

	members, err := startGroup(cmd, g.watch)
	if err != nil {
		return Exit{}, err
	}
	defer members.release()
	defer g.watch(0)

	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // ProcessState says the same
	}()
	var exit Exit
	select {
	case <-exited:
	case <-ctx.Done():
		exit.Stopped = true
	}
	end(members, c.Grace)
	_ = cmd.Process.Kill() // in case it moved itself to another group
	<-exited
	exit.Code, exit.Signal = cmd.ProcessState.ExitCode(), fatalSignal(cmd.ProcessState, c.Args == nil || c.Wrapped)
	return exit, nil
}

// end asks a group to end, forces it after grace, and waits until it is gone.
func end(members group, grace time.Duration) {
	if members.alive() {
		members.ask()
		deadline := time.Now().Add(grace)
		for pause := time.Millisecond; members.alive(); pause = min(2*pause, longestPause) {
			if time.Now().After(deadline) {
				members.force()
			}
			time.Sleep(pause)
		}
	}
	members.force() // a process that forked and exited while it was looked for may have hidden its child
}

// pipes carries a command's output. exec's own would make Wait last as long as any child keeps them open.
type pipes struct {
	readers, writers []*os.File
	copying          sync.WaitGroup
}

func (p *pipes) to(destination io.Writer) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p.readers, p.writers = append(p.readers, r), append(p.writers, w)
	p.copying.Go(func() {
		defer r.Close()
		_, _ = io.Copy(destination, r)
	})
	return w, nil
}

func (p *pipes) drain() {
	for i, r := range p.readers {
		_ = p.writers[i].Close()
		if errors.Is(r.SetReadDeadline(time.Now().Add(drainFor)), os.ErrNoDeadline) {
			time.AfterFunc(drainFor, func() { _ = r.Close() })
		}
	}
	p.copying.Wait()
}
