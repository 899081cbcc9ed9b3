//go:build unix

package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// group is a process group. Where processes can be listed, it also takes in those that moved to a group or
// session of their own, as the commands of coding agents do.
type group struct {
	id       int
	sessions map[int]bool // its own, and those that its members were seen to start
}

func shell(script string) *exec.Cmd { return exec.Command("/bin/sh", "-c", script) }

// Detach gives cmd a session of its own, so that Ctrl-C in the runner's terminal does not reach it, and it
// cannot prompt there.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// startGroup holds the command back, in a shell that then becomes it, until watch has returned. A runner
// that is killed sooner would otherwise leave a worker that its watchdog never heard of.
func startGroup(cmd *exec.Cmd, watch func(pid int)) (group, error) {
	if _, err := exec.LookPath(cmd.Path); err != nil && filepath.IsAbs(cmd.Path) {
		return group{}, err // the shell would make an exit status of it
	}
	held, release, err := os.Pipe()
	if err != nil {
		return group{}, err
	}
	defer held.Close()
	defer release.Close()
	cmd.Args = append([]string{"/bin/sh", "-c", `read -r planboard_watched <&3 && exec "$@" 3<&-`, "sh", cmd.Path}, cmd.Args[1:]...)
	cmd.Path, cmd.ExtraFiles = cmd.Args[0], append([]*os.File{held}, cmd.ExtraFiles...)
	Detach(cmd)
	if err := cmd.Start(); err != nil {
		return group{}, err
	}
	watch(cmd.Process.Pid)
	_, _ = release.WriteString("\n") // if it fails the shell exits, which is reported as any exit is
	return groupOf(cmd.Process.Pid), nil
}

func groupOf(leader int) group { return group{id: leader, sessions: map[int]bool{leader: true}} }

func endAbandoned(pid int) { end(groupOf(pid), AbandonedGrace) }

func (g group) ask() {
	g.signal(syscall.SIGTERM)
	g.signal(syscall.SIGCONT)
}

func (g group) force() { g.signal(syscall.SIGKILL) }

func (group) release() {}

func (g group) signal(signal syscall.Signal) {
	members, _ := g.members() // first, while their parents still show whose they are
	_ = syscall.Kill(-g.id, signal)
	for _, pid := range members {
		if id, err := syscall.Getpgid(pid); err == nil && id != g.id {
			_ = syscall.Kill(pid, signal)
		}
	}
}

func (g group) alive() bool {
	if members, known := g.members(); known {
		return len(members) > 0
	}
	return syscall.Kill(-g.id, 0) == nil
}

func fatalSignal(state *os.ProcessState, throughShell bool) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return status.Signal().String()
	}
	// A shell whose last command died of signal n exits with 128+n.
	if n := state.ExitCode() - 128; throughShell && n > 0 && n < 32 {
		return syscall.Signal(n).String()
	}
	return ""
}
