package mcp

import (
	"context"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) runTools() {
	add(d, tool{
		name: "kanban_claim", to: members,
		about: "Take the next ready task, so that no other agent does. Do what context.text says, call kanban_heartbeat as you go, " +
			"and end with kanban_complete, kanban_fail or kanban_block. If run is null, nothing is ready.",
		args: listing{
			unlisted: []string{"agent", "supervised", "repos", "runs_checks", "wholes"},
			choices:  map[string][]string{"kind": {string(wire.RunWork), string(wire.RunReview)}},
			notes: map[string]string{
				"wait_s":  "Wait this long for work; 50 at most.",
				"task_id": "Only this task.",
				"kind":    "review is for the plan's review agent.",
				"lease_s": "You lose the task this long after a heartbeat; 300 by default, up to 3600.",
			},
		},
	}, d.claim)

	type heartbeatArgs struct {
		inRun
		wire.Heartbeat
	}
	add(d, tool{
		name: "kanban_heartbeat", to: workers, reports: true,
		about: "Keep your claim, and get new comments: read them. Call it between steps, well before lease_expires_at. On run_ended, stop working.",
		args:  listing{unlisted: []string{"plan_id", "task_id", "usage"}, notes: map[string]string{"cursor": "From its last answer."}},
	}, func(ctx context.Context, by auth.Actor, in heartbeatArgs) (wire.Run, error) {
		return report(ctx, by, in.inRun, in.Heartbeat, d.app.Runs.Heartbeat)
	})

	type completeArgs struct {
		inRun
		wire.Completion
	}
	add(d, tool{
		name: "kanban_complete", to: workers, reports: true,
		about: "Finish your run once the work is really done. The task goes to done, or to review. Then claim the next, or stop if a runner started you.",
		args: listing{
			unlisted: []string{"plan_id", "task_id", "base_commit", "pull_request_url", "check", "usage", "same_change", "squashed", "whole"},
			notes:    map[string]string{"metadata": "Facts such as changed_files.", "findings": "In a review. A blocking one sends the work back."},
		},
	}, func(ctx context.Context, by auth.Actor, in completeArgs) (wire.Run, error) {
		return report(ctx, by, in.inRun, in.Completion, d.app.Runs.Complete)
	})

	type failArgs struct {
		inRun
		wire.Failure
	}
	add(d, tool{
		name: "kanban_fail", to: workers, reports: true,
		about: "End your run without the work done. The task is tried again until its retries are spent. Then stop working on it.",
		args: listing{
			unlisted: slices.Concat(fieldsOf[inTask](), fieldsOf[wire.Handoff]()),
			notes:    map[string]string{"error": "What went wrong, for the next attempt."},
			choices:  map[string][]string{"outcome": {string(wire.Failed), string(wire.RateLimited), string(wire.Cancelled)}},
		},
	}, func(ctx context.Context, by auth.Actor, in failArgs) (wire.Run, error) {
		return report(ctx, by, in.inRun, in.Failure, d.app.Runs.Fail)
	})

	add(d, tool{
		name: "kanban_block", to: workers, reports: true,
		about: "End your run because only a person can take it further. The task waits until someone unblocks it. Then stop working on it.",
		args: listing{
			required: []string{"reason"},
			unlisted: append(fieldsOf[wire.Handoff](), "plan_id"),
			notes: map[string]string{
				"reason":  "Your question, or what you need.",
				"task_id": "Instead of run_id, to block a task that you did not claim.",
			},
		},
	}, d.block)
}

func report[In any](ctx context.Context, by auth.Actor, at inRun, in In, send func(context.Context, auth.Actor, string, In) (wire.Run, error)) (wire.Run, error) {
	id, err := at.run(by)
	if err != nil {
		return wire.Run{}, err
	}
	return send(ctx, by, id, in)
}

type blockArgs struct {
	inRun
	wire.RunBlock
}

func (d *door) block(ctx context.Context, by auth.Actor, in blockArgs) (any, error) {
	if in.TaskID == "" || in.RunID != "" || by.RunID != "" {
		return report(ctx, by, in.inRun, in.RunBlock, d.app.Runs.Block)
	}
	task, err := d.task(ctx, by, in.inTask)
	if err != nil {
		return nil, err
	}
	return d.app.Tasks.Block(ctx, by, tasks.Ref{ID: task.ID}, wire.Reason{Reason: in.Reason})
}

type claimArgs struct {
	inPlan
	wire.Claim
}

type nothingReady struct {
	Run     *wire.Run `json:"run"`
	Message string    `json:"message"`
}

func (d *door) claim(ctx context.Context, by auth.Actor, in claimArgs) (any, error) {
	if err := d.resolve(ctx, by, in.inPlan, "task_id", &in.TaskID); err != nil {
		return nil, err
	}
	if in.PlanID == "" && in.TaskID != "" {
		task, err := d.app.Queries.Task(ctx, by, in.TaskID)
		if err != nil {
			return nil, err
		}
		in.PlanID = task.PlanID
	}
	planID, err := d.plan(ctx, by, in.inPlan)
	if err != nil {
		return nil, err
	}
	ctx, release := d.gate.Hold(ctx, by)
	defer release()
	in.WaitS = min(in.WaitS, maxWaitS)
	claimed, err := d.app.Runs.Claim(ctx, by, planID, in.Claim)
	if claimed == nil {
		return nothingReady{Message: "Nothing is ready for you. Call again with wait_s, or see why a task waits with kanban_show."}, err
	}
	if c := &claimed.Context; sizeOf(claimed) > maxResultBytes {
		// The text says all of this again, and is what a model reads.
		c.Deps, c.Attempts, c.Comments = c.Deps[:0], c.Attempts[:0], c.Comments[:0]
		if c.Threads = nil; c.Review != nil {
			c.Review.Files, c.Review.FilesLeftOut = c.Review.Files[:0], c.Review.FilesLeftOut+len(c.Review.Files)
		}
		if c.Truncated = true; c.Doc != nil {
			c.Doc.Content, c.Doc.Truncated = "", true
		}
	}
	return claimed, err
}
