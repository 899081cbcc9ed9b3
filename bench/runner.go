package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

const (
	cardsInATurn = 20
	// cardsWork is the whole of each card's job, so that what is timed is the cost around it.
	cardsWork = `echo "$PLANBOARD_TASK" >> file-1.txt`
	// smallRepository makes a remote with 50 files, and a clone of it.
	smallRepository = `git init -q --bare -b main remote.git && git clone -q remote.git clone 2>/dev/null && cd clone &&
		git config user.name Bench && git config user.email bench@example.com &&
		for i in $(seq 50); do seq 100 > file-$i.txt; done && git add . && git commit -qm Start && git push -q origin HEAD:main`
	// byHand is what a script would do for each card, with no board.
	byHand = `set -e; cd clone; for PLANBOARD_TASK in $(seq "$1"); do
		git fetch -q origin main
		git worktree add -q --no-track -b card-$PLANBOARD_TASK ../tree origin/main
		cd ../tree; sh -c "$2"
		git add --all
		git commit -qm "Card $PLANBOARD_TASK"
		git diff origin/main HEAD > /dev/null
		git push -q origin HEAD
		cd ../clone; git worktree remove ../tree
	done`
)

// cardInARepository times the whole life of a runner, from its start to its exit, and divides by its cards.
func cardInARepository(ctx context.Context, r *rig, p plan) (result, error) {
	bare := perCard(ctx, r, func() ([]string, error) {
		return []string{"sh", "-c", byHand, "sh", fmt.Sprint(cardsInATurn), cardsWork}, nil
	})
	return p.atMost(2, "the runner's cost for a card in a repository", runnerPerCard(ctx, r), "by bare git", bare)
}

func cardInASandbox(ctx context.Context, r *rig, p plan) (result, error) {
	return p.atMost(1.25, "the runner's cost for a card in a sandbox", runnerPerCard(ctx, r, "--sandbox"), "with none", runnerPerCard(ctx, r))
}

func runnerPerCard(ctx context.Context, r *rig, flags ...string) func() (float64, error) {
	return perCard(ctx, r, func() ([]string, error) {
		var made wire.Plan
		err := r.post(ctx, "/plans", wire.NewPlan{Name: "repository", Template: "agents", WorkflowFields: wire.WorkflowFields{
			Defaults: wire.Set(wire.Defaults{Workspace: wire.Set("repo:app")}), BaseBranch: wire.Set("main"),
		}}, &made)
		for i := 0; i < cardsInATurn && err == nil; i++ {
			err = r.post(ctx, "/plans/"+made.ID+"/tasks", wire.TaskFields{Title: wire.Set("Card"), Status: wire.Set("todo")}, nil)
		}
		return append([]string{
			filepath.Join(r.dir, "planboard"), "work", "--agent", "bench", "--plan", made.ID, "--repo", "app=clone", "--push", "--drain", "--exec", cardsWork,
		}, flags...), err
	})
}

// perCard times a command that pushes a branch for each card, in a repository of its own.
func perCard(ctx context.Context, r *rig, command func() ([]string, error)) func() (float64, error) {
	return func() (float64, error) {
		dir, err := os.MkdirTemp(r.dir, "repository-")
		if err != nil {
			return 0, err
		}
		run := func(args ...string) error {
			cmd := exec.CommandContext(ctx, args[0], args[1:]...)
			cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "PLANBOARD_URL=" + r.url, "PLANBOARD_TOKEN=" + r.token, "PLANBOARD_TASK="}
			if out, err := cmd.CombinedOutput(); err != nil {
				return fmt.Errorf("%s: %w: %s", args[0], err, out)
			}
			return nil
		}
		args, err := command()
		if err == nil {
			err = run("sh", "-c", smallRepository)
		}
		var took time.Duration
		if err == nil {
			took, err = timed(func() error { return run(args...) })
		}
		if err == nil {
			err = run("sh", "-c", `test "$(git -C remote.git branch --no-merged main | wc -l)" -eq "$1"`, "sh", fmt.Sprint(cardsInATurn))
		}
		return took.Seconds() * 1000 / cardsInATurn, err
	}
}
