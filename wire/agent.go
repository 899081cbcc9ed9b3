package wire

import (
	"regexp"
	"time"
)

// AgentInfo is an entry in the registry of agents. Claiming makes one.
type AgentInfo struct {
	Name         string      `json:"name"`
	Capabilities []string    `json:"capabilities"`
	Capacity     float64     `json:"capacity" doc:"The effort that it can be given."`
	Slots        int         `json:"slots" doc:"How many tasks it works on at once. It is a statement, not a cap."`
	Load         float64     `json:"load" doc:"The effort of its unfinished tasks."`
	LastSeenAt   *time.Time  `json:"last_seen_at" doc:"Its last claim or heartbeat, or when it registered itself."`
	Online       bool        `json:"online" doc:"It has a run, is paused, or was seen in the last 90 s and has not signed off since."`
	Repos        []string    `json:"repos" doc:"The repositories that it has, if it is a runner."`
	Runner       bool        `json:"runner" doc:"It takes a repo: task only if it has that repository."`
	Lands        bool        `json:"lands" doc:"It lands accepted work in its repositories."`
	LandsOnly    bool        `json:"lands_only" doc:"It lands, and works on no task."`
	Machine      string      `json:"machine" doc:"The name of the machine that it runs on, as it says."`
	Sandboxed    bool        `json:"sandboxed" doc:"Its workers run in a sandbox, as it says."`
	Models       []string    `json:"models" doc:"Those that a task may ask it for."`
	Instructions string      `json:"instructions" doc:"Standing instructions, which are in each of its prompts."`
	Paused       *AgentPause `json:"paused"`
	Working      []Work      `json:"working"`
}

// Work is an open run, as its agent's entry shows it.
type Work struct {
	RunID     string    `json:"run_id"`
	PlanID    string    `json:"plan_id"`
	TaskID    string    `json:"task_id"`
	Number    int       `json:"number"`
	Title     string    `json:"title"`
	Note      string    `json:"note"`
	StartedAt time.Time `json:"started_at"`
}

// Registration describes an agent, in place of what was known of it.
type Registration struct {
	Capabilities []string          `json:"capabilities,omitempty"`
	Capacity     Optional[float64] `json:"capacity,omitzero" doc:"10 by default. A runner that gives none keeps what it had."`
	Slots        Optional[int]     `json:"slots,omitzero" doc:"1 by default."`
	Repos        []string          `json:"repos,omitempty"`
	Models       []string          `json:"models,omitempty" doc:"Those that a task may ask it for. Its claims must name them too."`
	Runner       bool              `json:"runner,omitempty" doc:"Its claims are supervised."`
	Lands        bool              `json:"lands,omitempty"`
	LandsOnly    bool              `json:"lands_only,omitempty" doc:"It lands, and the planner gives it no task."`
	Answers      bool              `json:"answers,omitempty" doc:"It makes claims of the kind answer."`
	Machine      string            `json:"machine,omitempty" doc:"The name of the machine that it runs on."`
	Sandboxed    bool              `json:"sandboxed,omitempty" doc:"Its workers run in a sandbox."`
}

// AgentPause says why an agent is taking no work for a while.
type AgentPause struct {
	Reason string    `json:"reason"`
	Until  time.Time `json:"until"`
}

// NewAgentPause is an agent's word that it has paused itself. It stops no claim. Registering ends it.
type NewAgentPause struct {
	Reason string `json:"reason"`
	ForS   int    `json:"for_s" doc:"When it will try again: 1 to 86,400 seconds from now."`
}

// Assignee is a name that a plan's tasks are assigned to.
type Assignee struct {
	Name   string        `json:"name"`
	Kind   string        `json:"kind" doc:"person, agent or unknown."`
	Online bool          `json:"online"`
	Tasks  map[State]int `json:"tasks" doc:"How many it has in each state."`
}

// AgentPatch changes what the planner knows of an agent or a person. An absent field stays.
type AgentPatch struct {
	Capabilities Optional[[]string] `json:"capabilities,omitzero"`
	Capacity     Optional[float64]  `json:"capacity,omitzero"`
	Slots        Optional[int]      `json:"slots,omitzero"`
	Instructions Optional[string]   `json:"instructions,omitzero" doc:"For its owner or a server's admin to set."`
}

// AgentProfile is an agent, with its record.
type AgentProfile struct {
	AgentInfo
	Record WorkRecord `json:"record"`
}

// WorkRecord says how an agent's work has gone, in the plans that the caller sees.
type WorkRecord struct {
	Days        int      `json:"days" doc:"How far back it goes."`
	Accepted    int      `json:"accepted" doc:"Tasks that are done, and whose last completed attempt was its."`
	FirstTime   int      `json:"first_time" doc:"Those of them whose work was never sent back."`
	Rounds      *float64 `json:"rounds" doc:"The mean of their completed attempts."`
	Seconds     *float64 `json:"seconds" doc:"The mean of its time at each, failed attempts included."`
	CardCostUSD *float64 `json:"card_cost_usd" doc:"The mean cost of those whose cost is known."`
	Runs        int      `json:"runs" doc:"All its runs that have ended, but for landings."`
	CostUSD     *float64 `json:"cost_usd" doc:"What those have cost, or null if none has said."`
	Unpriced    int      `json:"unpriced" doc:"Those whose cost is unknown."`
	Estimated   int      `json:"estimated,omitempty" doc:"Those whose cost is an estimate."`
	Incomplete  int      `json:"incomplete,omitempty" doc:"Those that may have cost more than they reported."`
}

var modelName = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z._:/@+\[\]-]{0,199}$`)

// IsModelName reports whether a text can name a model. No such name passes for a flag.
func IsModelName(text string) bool { return modelName.MatchString(text) }
