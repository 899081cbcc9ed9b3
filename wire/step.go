package wire

import "time"

// StepKind is what a step of a transcript holds.
type StepKind string

// The kinds of step.
const (
	// StepMessage is what the agent says, in Markdown.
	StepMessage StepKind = "message"
	// StepThought is its reasoning.
	StepThought StepKind = "thought"
	// StepTool is a call of a tool. Its text is the result.
	StepTool StepKind = "tool"
	// StepPlan is the agent's to-do list. A run has one, which is reported again whenever it changes.
	StepPlan StepKind = "plan"
	// StepPermission asks a person for consent. It is pending until it is answered, and then completed. It has failed if
	// it was closed with no answer.
	StepPermission StepKind = "permission"
	// StepPerson is what the agent was told. Its title says by whom. The server adds one for each comment that is delivered.
	StepPerson StepKind = "person"
)

// StepKinds lists every kind of step.
var StepKinds = []StepKind{StepMessage, StepThought, StepTool, StepPlan, StepPermission, StepPerson}

// StepStatus is how far a step, or an item of a to-do list, has got.
type StepStatus string

// The statuses of a step.
const (
	StepPending    StepStatus = "pending"
	StepInProgress StepStatus = "in_progress"
	StepCompleted  StepStatus = "completed"
	StepFailed     StepStatus = "failed"
)

// StepStatuses lists every status of a step.
var StepStatuses = []StepStatus{StepPending, StepInProgress, StepCompleted, StepFailed}

// Over reports whether a step with this status has come to an end.
func (s StepStatus) Over() bool { return s == StepCompleted || s == StepFailed }

// The limits of a report of steps. A text that is too long is cut, and all else is refused.
const (
	// MaxStepsAtOnce is how many changes a StepReport may have. Its JSON may be 1 MB.
	MaxStepsAtOnce = 500
	// MaxStepIDBytes bounds the id of a step, and of an option.
	MaxStepIDBytes = 200
	// MaxStepTextBytes is how much of a step's text is kept.
	MaxStepTextBytes = 64 << 10
	// MaxStepActionBytes is how much of a step's command and edits together is kept.
	MaxStepActionBytes = 128 << 10
	// MaxStepOptions is how many options a request for permission may have.
	MaxStepOptions = 10
)

// Step is one entry of a run's transcript.
type Step struct {
	ID       string     `json:"id"`
	Kind     StepKind   `json:"kind" enum:"message,thought,tool,plan,permission,person"`
	Title    string     `json:"title"`
	Text     string     `json:"text" doc:"What was said, in Markdown; a tool's result; or a to-do list, one item on a line."`
	Status   StepStatus `json:"status" enum:"pending,in_progress,completed,failed"`
	Position int64      `json:"position" doc:"Its place in the transcript, from 1. A gap is steps that were dropped."`
	Revision int64      `json:"revision" doc:"Rises with each change to any step of the run."`
	At       time.Time  `json:"at" doc:"When it was first reported."`
	StepDetail
	Cut    bool        `json:"cut,omitempty" doc:"Some of its text, command or edits was too long to keep."`
	Answer *StepAnswer `json:"answer,omitempty" doc:"For a request for permission that has been answered."`
}

// Asks reports whether the step is a request for permission that waits for an answer.
func (s Step) Asks() bool { return s.Kind == StepPermission && s.Status == StepPending }

// Chosen returns the option that a request for permission was answered with, or the zero option.
func (s Step) Chosen() StepOption {
	for _, option := range s.Options {
		if s.Answer != nil && option.ID == s.Answer.Option {
			return option
		}
	}
	return StepOption{}
}

// Progress counts the items of a to-do list.
func (s Step) Progress() (done, total int) {
	for _, item := range s.Items {
		if item.Status == StepCompleted {
			done++
		}
	}
	return done, len(s.Items)
}

// Doing is where the transcript of an open run stands.
type Doing struct {
	Step     string `json:"step" doc:"One line on the oldest request for permission that waits, or else on the latest step."`
	Requests int    `json:"requests,omitempty" doc:"How many requests for permission wait."`
	Done     int    `json:"done,omitempty" doc:"How many items of its to-do list are completed."`
	Total    int    `json:"total,omitempty" doc:"How many items that has."`
}

// StepDetail is what only some kinds of step have.
type StepDetail struct {
	Tool    string       `json:"tool,omitempty" doc:"What sort of tool, such as read, edit, delete, move, search, execute, think, fetch or other."`
	Command string       `json:"command,omitempty" doc:"The exact command; for a tool that has none and no edits, its input."`
	Edits   []StepEdit   `json:"edits,omitempty"`
	Items   []Todo       `json:"items,omitempty" doc:"The whole to-do list."`
	Options []StepOption `json:"options,omitempty" doc:"The answers that a request for permission can have."`
}

// StepEdit is a change to a file: to all of it, or to a piece.
type StepEdit struct {
	Path string `json:"path"`
	Old  string `json:"old,omitempty" doc:"Empty for a new file."`
	New  string `json:"new,omitempty"`
}

// Todo is an item of an agent's to-do list.
type Todo struct {
	Text   string     `json:"text"`
	Status StepStatus `json:"status" enum:"pending,in_progress,completed,failed"`
}

// OptionKind is what an answer to a request for permission means.
type OptionKind string

// The kinds of option, which are those of the Agent Client Protocol.
const (
	AllowOnce    OptionKind = "allow_once"
	AllowAlways  OptionKind = "allow_always"
	RejectOnce   OptionKind = "reject_once"
	RejectAlways OptionKind = "reject_always"
)

// OptionKinds lists every kind of option.
var OptionKinds = []OptionKind{AllowOnce, AllowAlways, RejectOnce, RejectAlways}

// Allows reports whether an option of this kind gives consent.
func (k OptionKind) Allows() bool { return k == AllowOnce || k == AllowAlways }

// StepOption is an answer that a person can give.
type StepOption struct {
	ID   string     `json:"id"`
	Name string     `json:"name"`
	Kind OptionKind `json:"kind" enum:"allow_once,allow_always,reject_once,reject_always"`
}

// StepAnswer is a person's answer to a request for permission.
type StepAnswer struct {
	StepID string    `json:"step_id"`
	Option string    `json:"option" doc:"The id of the option that was chosen."`
	By     string    `json:"by"`
	At     time.Time `json:"at"`
}

// NewStepAnswer answers a request for permission.
type NewStepAnswer struct {
	Option string `json:"option" doc:"An id from the step's options."`
}

// StepReport adds steps to a run's transcript, and changes those that it has.
type StepReport struct {
	Batch int64        `json:"batch,omitempty" doc:"Counts a run's reports from 1. One that is not above the last is ignored, so a repeat does no harm."`
	Steps []StepChange `json:"steps" doc:"Applied in order. An id may come more than once."`
}

// StepChange makes a step, or changes the one that has its id. What it leaves empty stays as it was.
//
// A request for permission is shown as it was first reported. All that a change can do to one is to close it while it is pending.
type StepChange struct {
	ID     string     `json:"id" doc:"Chosen by the reporter, and unique in the run."`
	Kind   StepKind   `json:"kind,omitempty" doc:"A change with no kind, to a step that the run does not have, is ignored."`
	Title  string     `json:"title,omitempty"`
	Text   string     `json:"text,omitempty" doc:"Replaces its text."`
	Append string     `json:"append,omitempty" doc:"Is added to its text."`
	Status StepStatus `json:"status,omitempty" doc:"By default, a new tool or permission is pending, and any other new step is completed."`
	StepDetail
}

// Steps is a page of a run's transcript.
type Steps struct {
	Items    []Step `json:"items"`
	Next     string `json:"next,omitempty" doc:"The cursor of the next page; absent on the last."`
	Revision int64  `json:"revision" doc:"Send it as after, to get what changes from here on."`
	Ended    bool   `json:"ended" doc:"The run is over. No more will come, unless its handoff is due."`
}
