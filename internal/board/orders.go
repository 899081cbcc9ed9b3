package board

import (
	"strings"
	"unicode"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// A task's orders are the fields that make a runner act, or that bound it.

func editOrders(err *error, task *wire.Task, in wire.TaskFields) {
	edit(err, &task.Workspace, in.Workspace, "", cleanWorkspace)
	edit(err, &task.Paths, in.Paths, nil, cleanPaths)
	edit(err, &task.Check, in.Check, "", func(s string) (string, error) {
		return strings.TrimSpace(s), input.CheckText("check", s, maxCheckBytes)
	})
	edit(err, &task.NeedsReview, in.NeedsReview, false, asGiven)
	edit(err, &task.MaxRetries, in.MaxRetries, defaultMaxRetries, input.Within("max_retries", 0, maxAttempts))
	edit(err, &task.MaxRuntimeS, in.MaxRuntimeS, defaultTaskRuntimeS, input.Within("max_runtime_s", 1, maxRuntimeS))
	edit(err, &task.Model, in.Model, "", func(s string) (string, error) { return cleanModel("model", s) })
	editBudget(err, task, in.BudgetUSD)
	edit(err, &task.Reviewer, in.Reviewer, "", cleanReviewer)
}

func cleanWorkspace(s string) (string, error) {
	if s == "" || s == defaultWorkspace {
		return defaultWorkspace, nil
	}
	kind, path, _ := strings.Cut(s, ":")
	if kind == "repo" {
		return s, CheckRepo("workspace", path)
	}
	if kind != "dir" && kind != "worktree" || strings.TrimSpace(path) == "" || strings.ContainsFunc(path, unicode.IsControl) {
		return "", fault.Invalid("workspace", "invalid_value", "cannot be %s; use scratch, dir:PATH, worktree:PATH or repo:NAME", say.Quote(s))
	}
	return s, input.CheckChars("workspace", s, maxWorkspaceChars)
}

// InheritOrders gives a follow-up the orders of the task whose run made it.
func InheritOrders(task *wire.Task, maker wire.Task) {
	task.Workspace, task.Check, task.NeedsReview = maker.Workspace, maker.Check, maker.NeedsReview
	task.Paths, task.MaxRetries, task.MaxRuntimeS, task.Model = maker.Paths, maker.MaxRetries, maker.MaxRuntimeS, maker.Model
	task.BudgetUSD, task.Reviewer = maker.BudgetUSD, maker.Reviewer
}

// WithoutOrders returns an edit that leaves a task's orders alone.
func WithoutOrders(edit wire.TaskFields) wire.TaskFields {
	var none wire.TaskFields
	edit.Workspace, edit.Check, edit.NeedsReview = none.Workspace, none.Check, none.NeedsReview
	edit.Paths, edit.MaxRetries, edit.MaxRuntimeS, edit.Model = none.Paths, none.MaxRetries, none.MaxRuntimeS, none.Model
	edit.BudgetUSD, edit.Reviewer = none.BudgetUSD, none.Reviewer
	return edit
}

// CheckOrdersKept refuses an agent's edit that changes a task's orders.
func CheckOrdersKept(before, after wire.Task) error {
	kept := after
	InheritOrders(&kept, before)
	kept.Planning = after.Planning || before.Planning // an agent may ask for a plan, but not skip one
	changed, _ := Diff(kept, after)
	for _, name := range taskFields {
		if changed[name] != nil {
			return onlyTrusted(name)
		}
	}
	return nil
}

// CheckGivesNoOrders refuses a plan through which the agent that makes it would direct runners.
func (p Policy) CheckGivesNoOrders() error {
	switch {
	case p.Defaults != wire.Defaults{}:
		return onlyTrusted("defaults")
	case p.BaseBranch != "":
		return onlyTrusted("base_branch")
	case p.Land:
		return onlyTrusted("land")
	case p.Stack:
		return onlyTrusted("stack")
	case p.ReviewAgent != "":
		return onlyTrusted("review_agent")
	case p.Reviewer != "":
		return onlyTrusted("reviewer")
	case p.Instructions != "":
		return onlyTrusted("instructions")
	}
	return nil
}

func onlyTrusted(field string) error {
	return fault.Forbidden("forbidden", "only people and admin tokens may set this; leave it out, or ask one").On(field)
}
