package board

import (
	"cmp"

	"github.com/planboard-dev/planboard/internal/calendar"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

const (
	defaultAttempts       = 50
	defaultPlanRuntimeS   = 8 * 3600
	defaultTaskRuntimeS   = 3600
	defaultMaxRetries     = 3
	maxRuntimeS           = 7 * 24 * 3600
	maxAttempts           = 1000
	maxTokens             = 1_000_000_000_000
	defaultWorkspace      = "scratch"
	maxWorkspaceChars     = 4096
	maxCheckBytes         = 8 << 10
	maxFollowUps          = 20
	maxFollowUpGeneration = 3
)

// Policy is how a plan lets agents work.
type Policy struct {
	Paused        bool    `json:"paused"`
	AgentsApprove bool    `json:"agents_approve"`
	RunsAtOnce    int     `json:"runs_at_once"`
	Attempts      int     `json:"attempts"`
	MaxRuntimeS   int     `json:"max_runtime_s"`
	TokensPerDay  int     `json:"tokens_per_day"`
	USDPerDay     float64 `json:"usd_per_day"`
	// EffortPerDay is 0 unless the plan has set it.
	EffortPerDay float64           `json:"effort_per_day"`
	Calendar     calendar.Calendar `json:"calendar,omitzero"`

	// Defaults holds only those that the plan has set.
	Defaults   wire.Defaults `json:"defaults"`
	BaseBranch string        `json:"base_branch"`
	Land       bool          `json:"land"`
	Stack      bool          `json:"stack,omitempty"`
	// StackDepth is 0 unless the plan has set it.
	StackDepth   int    `json:"stack_depth,omitempty"`
	AssignedOnly bool   `json:"assigned_only"`
	AgentLabel   string `json:"agent_label"`
	ReviewAgent  string `json:"review_agent"`
	Instructions string `json:"instructions,omitempty"`
	Reviewer     string `json:"reviewer,omitempty"`
	// EscalateAfterS is 0 unless the plan has set it.
	EscalateAfterS int `json:"escalate_after_s,omitempty"`
	// Joined are the repositories that are joined to a forge.
	Joined RepoSet `json:"joined,omitempty"`
}

// Caps returns the caps as callers see them.
func (p Policy) Caps() wire.Caps {
	return wire.Caps{
		RunsAtOnce: wire.Set(p.RunsAtOnce), Attempts: wire.Set(p.Attempts), MaxRuntimeS: wire.Set(p.MaxRuntimeS),
		TokensPerDay: wire.Set(p.TokensPerDay), USDPerDay: wire.Set(p.USDPerDay),
	}
}

// DailyEffort is how much effort one slot of an agent does in a day. It turns a schedule into dates.
func (p Policy) DailyEffort() float64 { return cmp.Or(p.EffortPerDay, 1) }

// Metered reports whether a claim must know what the plan has spent.
func (p Policy) Metered() bool { return p.RunsAtOnce > 0 || p.CappedDaily() }

// Edit returns the policy with a patch's settings checked and written.
func (p Policy) Edit(patch wire.PlanPatch) (Policy, error) {
	var err error
	edit(&err, &p.Paused, patch.Paused, false, asGiven)
	edit(&err, &p.AgentsApprove, patch.AgentsApprove, false, asGiven)
	edit(&err, &p.RunsAtOnce, patch.Caps.RunsAtOnce, 0, input.Within("runs_at_once", 0, MaxMagnitude))
	edit(&err, &p.Attempts, patch.Caps.Attempts, defaultAttempts, input.Within("attempts", 1, maxAttempts))
	edit(&err, &p.MaxRuntimeS, patch.Caps.MaxRuntimeS, defaultPlanRuntimeS, input.Within("max_runtime_s", 1, maxRuntimeS))
	edit(&err, &p.TokensPerDay, patch.Caps.TokensPerDay, 0, input.Within("tokens_per_day", 0, maxTokens))
	edit(&err, &p.USDPerDay, patch.Caps.USDPerDay, 0, input.Within[float64]("usd_per_day", 0, MaxMagnitude))
	if err != nil {
		return p, fault.Within("caps", err)
	}
	if edit(&err, &p.EffortPerDay, patch.EffortPerDay, 1, input.Within("effort_per_day", 0.001, MaxMagnitude)); err != nil {
		return p, err
	}
	if edit(&err, &p.Calendar, patch.Calendar, wire.Calendar{}, calendar.Clean); err != nil {
		return p, err
	}
	if patch.Calendar.Null {
		p.Calendar = calendar.Calendar{}
	}
	return p.EditWorkflow(patch.WorkflowFields)
}

// CheckFollowUps accepts a run's adding tasks, which would make total in all, to follow from maker.
func CheckFollowUps(maker wire.Task, total int) error {
	switch {
	case maker.Generation >= maxFollowUpGeneration:
		return fault.Conflict("follow_up_limit", "follow-ups go %d generations deep at most; put what remains in your summary", maxFollowUpGeneration)
	case total > maxFollowUps:
		return fault.Conflict("follow_up_limit", "a run may add %d tasks at most; put what remains in your summary", maxFollowUps)
	}
	return nil
}

// CappedDaily reports whether there is a cap on a day's tokens or cost.
func (p Policy) CappedDaily() bool { return p.TokensPerDay > 0 || p.USDPerDay > 0 }
