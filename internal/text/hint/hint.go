// Package hint writes the command that starts a runner, wherever one is suggested.
package hint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Work starts every such command.
const Work = "planboard work"

// Runner is a runner that some cards need.
type Runner struct {
	// PlanID is empty if the folder that the command is run in names the plan.
	PlanID string
	// Agent is coder by default.
	Agent string
	// Repo is empty for cards that are in no repository. Path is its clone, by default the current folder.
	Repo, Path string
	// NoRemote means that the clone has nowhere to push.
	NoRemote      bool
	Checks, Lands bool
	// LandsOnly means that it works on no card.
	LandsOnly bool
	// ReviewsOnly means that it only reviews the work of others.
	ReviewsOnly  bool
	Capabilities []string
	// Model is one that it must offer.
	Model string
	// Sandbox means that the machine can have one.
	Sandbox bool
}

// ForPlan returns the runner for a plan's new cards.
func ForPlan(id string, workflow wire.Workflow) Runner {
	return Runner{PlanID: id, Repo: workflow.DefaultRepo(), Checks: workflow.Defaults.Check.Value != "", Lands: workflow.Land}
}

// Joined returns the runner for a plan whose forges merge the work in some repositories.
func (r Runner) Joined(repos []string) Runner {
	r.Lands = r.Lands && !slices.Contains(repos, r.Repo)
	return r
}

// ForTask returns the runner for one card of a plan.
func ForTask(task wire.Task, workflow wire.Workflow) Runner {
	r := ForPlan(task.PlanID, workflow)
	r.Agent, r.Repo, r.Capabilities, r.Model = task.Assignee, task.Repo(), task.Capabilities, task.Model
	r.Checks = r.Checks || task.Check != ""
	return r
}

// Lander returns a runner that lands the same cards, and does nothing else.
func (r Runner) Lander() Runner {
	r.Agent, r.LandsOnly, r.Capabilities, r.Model = "lander", true, nil, ""
	return r
}

// Reviewer returns a runner that reviews the same cards, and does nothing else.
func (r Runner) Reviewer(agent string) Runner {
	return Runner{PlanID: r.PlanID, Agent: agent, Repo: r.Repo, Path: r.Path, ReviewsOnly: true, Sandbox: r.Sandbox}
}

// Command returns the line for a shell.
func (r Runner) Command() string {
	words := []string{Work}
	give := func(flag, value string) { words = append(words, flag, say.ShellWord(value)) }
	if r.PlanID != "" {
		give("--plan", r.PlanID)
	}
	give("--agent", cmp.Or(r.Agent, "coder"))
	if r.Repo == "" {
		words = append(words, "--root", ".")
	} else {
		words = append(words, "--repo", r.Repo+"="+say.ShellWord(cmp.Or(r.Path, ".")))
	}
	for _, capability := range r.Capabilities {
		give("--capability", capability)
	}
	if !r.LandsOnly {
		give("--preset", "claude")
	}
	if r.Model != "" {
		give("--models", r.Model)
	}
	if r.ReviewsOnly {
		give("--reviews", "only")
	} else {
		words = append(words, r.afterWork()...)
	}
	if r.Sandbox {
		words = append(words, "--sandbox")
	}
	return strings.Join(words, " ")
}

// afterWork returns the flags for checking, pushing and landing.
func (r Runner) afterWork() (words []string) {
	if r.Checks {
		words = append(words, "--allow-checks")
	}
	if r.Repo != "" && !r.NoRemote {
		words = append(words, "--push")
	}
	if r.Repo != "" && !r.NoRemote && r.Lands {
		words = append(words, "--land")
	}
	return words
}
