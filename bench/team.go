package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

const idleAgents = 10

// idleTeam reads the resident size of planboard up and of its watchdog, once ten sandboxed agents have waited for cards.
func idleTeam(ctx context.Context, r *rig, p plan) (result, error) {
	var made wire.Plan
	if err := r.post(ctx, "/plans", wire.NewPlan{Name: "idle team", Template: "agents"}, &made); err != nil {
		return result{}, err
	}
	home, err := os.MkdirTemp(r.dir, "team-")
	if err != nil {
		return result{}, err
	}
	var file strings.Builder
	fmt.Fprintf(&file, "[defaults]\nplan = %q\nroot = \"work\"\nexec = \"true\"\n", made.ID)
	for i := range idleAgents {
		fmt.Fprintf(&file, "[[agent]]\nname = \"idle-%d\"\n", i)
	}
	if err := os.Mkdir(filepath.Join(home, "work"), 0o700); err != nil {
		return result{}, err
	}
	if err := os.WriteFile(filepath.Join(home, "team.toml"), []byte(file.String()), 0o600); err != nil {
		return result{}, err
	}
	var out strings.Builder
	up := exec.CommandContext(ctx, filepath.Join(r.dir, "planboard"), "up", "team.toml")
	up.Dir, up.Env = home, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "PLANBOARD_URL=" + r.url, "PLANBOARD_TOKEN=" + r.token}
	up.Stdout, up.Stderr = &out, &out
	if err := up.Start(); err != nil {
		return result{}, err
	}
	time.Sleep(max(4*p.turn, 20*time.Second))
	megabytes, apart, err := familyMB(ctx, up.Process.Pid)
	_ = up.Process.Signal(syscall.SIGTERM) // if it has gone, Wait says why
	if waited := up.Wait(); waited != nil || strings.Count(out.String(), "sandboxed  idle") < idleAgents {
		return result{}, fmt.Errorf("the agents did not all start (%v): %s", waited, &out) //nolint:errorlint // it may be nil
	}
	return result{
		what: "ten idle agents under planboard up", figure: fmt.Sprintf("%.0f MB", megabytes),
		baseline: fmt.Sprintf("%.0f MB if shared pages count twice", apart), ratio: "-", target: "under 60 MB", met: megabytes < 60,
	}, err
}

// familyMB returns the resident size of a process and its children, which are one program. So together counts that
// program's pages once, and apart counts them for each, as ps does.
func familyMB(ctx context.Context, pid int) (together, apart float64, err error) {
	children, err := exec.CommandContext(ctx, "pgrep", "-P", strconv.Itoa(pid)).Output()
	if err != nil {
		return 0, 0, fmt.Errorf("pgrep: %w", err)
	}
	var program float64
	for _, member := range append(strings.Fields(string(children)), strconv.Itoa(pid)) {
		status, err := os.ReadFile("/proc/" + member + "/status")
		if err != nil {
			return 0, 0, err
		}
		var own, files float64
		_, sizes, _ := strings.Cut(string(status), "RssAnon:")
		if _, err := fmt.Sscanf(sizes, "%f kB\nRssFile: %f kB", &own, &files); err != nil {
			return 0, 0, fmt.Errorf("the memory of process %s: %w", member, err)
		}
		together, program, apart = together+own, max(program, files), apart+own+files
	}
	return (together + program) * 1024 / 1e6, apart * 1024 / 1e6, nil
}
