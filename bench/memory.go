package main

import (
	"context"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// idleMemory reads the resident size of the server, which has started and been left alone.
func idleMemory(ctx context.Context, r *rig, p plan) (result, error) {
	time.Sleep(p.turn)
	megabytes, err := residentMB(ctx, r.server.Process.Pid)
	return result{
		what: "idle server, without Postgres", figure: fmt.Sprintf("%.0f MB", megabytes), baseline: "-", ratio: "-",
		target: "under 60 MB", met: megabytes < 60,
	}, err
}

// watchMemory keeps the largest resident size of a process in peak, until ctx ends.
func watchMemory(ctx context.Context, pid int, peak *float64) error {
	for {
		megabytes, err := residentMB(ctx, pid)
		if err != nil {
			return err
		}
		*peak = max(*peak, megabytes)
		time.Sleep(250 * time.Millisecond)
	}
}

// residentMB returns the resident size of the processes together.
func residentMB(ctx context.Context, pids ...int) (megabytes float64, err error) {
	for _, pid := range pids {
		out, err := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
		if err != nil {
			return 0, fmt.Errorf("ps: %w", err)
		}
		kib, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
		if err != nil {
			return 0, err
		}
		megabytes += kib * 1024 / 1e6
	}
	return megabytes, nil
}
