package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/planboard-dev/planboard/internal/testkit/twelve"
	"github.com/planboard-dev/planboard/wire"
)

// stackedWork is how long each card's worker takes. A real agent takes minutes.
const stackedWork = 3 * time.Second

// featureOvernight times twelve stacked cards from when they are made until all are in review, on three runners.
func featureOvernight(ctx context.Context, r *rig, p plan) (result, error) {
	worker := fmt.Sprintf("sleep %g; %s", stackedWork.Seconds(), twelve.Worker)
	criticalPath := func() (float64, error) {
		took, err := timed(func() error {
			return exec.CommandContext(ctx, "sh", "-c", `for _ in $(seq "$1"); do sleep "$2"; done`, "sh", fmt.Sprint(twelve.Depth), fmt.Sprint(stackedWork.Seconds())).Run()
		})
		return took.Seconds() * 1000, err
	}
	return p.atMost(1.3, "twelve stacked cards reach review, on three runners", func() (float64, error) {
		took, err := reachReview(ctx, r, worker)
		return took.Seconds() * 1000, err
	}, "for its critical path", criticalPath)
}

func reachReview(ctx context.Context, r *rig, worker string) (took time.Duration, err error) {
	var made wire.Plan
	err = r.post(ctx, "/plans", wire.NewPlan{Name: "feature", Template: "agents", WorkflowFields: wire.WorkflowFields{
		Defaults: wire.Set(wire.Defaults{Workspace: wire.Set("repo:app"), Check: wire.Set("true")}), BaseBranch: wire.Set("main"), Stack: wire.Set(true),
	}}, &made)
	if err != nil {
		return 0, err
	}
	stop, err := startThreeRunners(ctx, r, made.ID, worker)
	defer stop()
	if err != nil {
		return 0, err
	}
	patient, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	return timed(func() error {
		var cards wire.List[wire.Task]
		err := r.post(ctx, "/plans/"+made.ID+"/tasks/batch", twelve.Batch(), &cards)
		for err == nil && slices.ContainsFunc(cards.Items, func(card wire.Task) bool { return card.State != wire.StateReview }) {
			time.Sleep(50 * time.Millisecond)
			err = r.call(patient, "GET", "/plans/"+made.ID+"/tasks", nil, &cards)
		}
		return err
	})
}

// startThreeRunners gives each a clone of its own, as if on another machine.
func startThreeRunners(ctx context.Context, r *rig, planID, worker string) (stop func(), err error) {
	var runners []*exec.Cmd
	stop = func() {
		for _, runner := range runners {
			_, _ = runner.Process.Signal(syscall.SIGTERM), runner.Wait()
		}
	}
	dir, err := os.MkdirTemp(r.dir, "feature-")
	if err != nil {
		return stop, err
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, name, args...)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "PLANBOARD_URL=" + r.url, "PLANBOARD_TOKEN=" + r.token}
		return cmd
	}
	if out, err := command("sh", "-c", smallRepository+" && cd .. && for name in a b c; do git clone -q remote.git $name; done").CombinedOutput(); err != nil {
		return stop, errors.Join(err, errors.New(string(out)))
	}
	for _, name := range []string{"a", "b", "c"} {
		runner := command(filepath.Join(r.dir, "planboard"), "work", "--agent", "stacker-"+name, "--plan", planID,
			"--repo", "app="+name, "--state-dir", name+"-state", "--push", "--allow-checks", "--exec", worker)
		if err := runner.Start(); err != nil {
			return stop, err
		}
		runners = append(runners, runner)
	}
	return stop, nil
}
