package wire

// Steering is what people have said to a run since a cursor.
type Steering struct {
	Comments []Comment    `json:"comments" doc:"Those made or edited, oldest first, but for the run's own. One may say interrupt."`
	Deleted  []string     `json:"deleted,omitempty" doc:"The ids of comments that were deleted. Leave out any that the agent has not had yet. They end no wait, and may come again."`
	Answers  []StepAnswer `json:"answers" doc:"To its requests for permission."`
	Cursor   string       `json:"cursor" doc:"Send it with the next call. Until then, the same is given again."`
	Ended    bool         `json:"ended" doc:"The run is over, and the work should stop."`
}

// DeliveredComments is a runner's word that its agent has been given some comments.
type DeliveredComments struct {
	CommentIDs []string `json:"comment_ids"`
	Cursor     string   `json:"cursor,omitempty" doc:"The cursor that came with them, or a later one. A comment that was edited after it stays undelivered."`
}

// DeliveryState says whether a comment has reached an agent.
type DeliveryState string

// The states of a comment's delivery.
const (
	// DeliveryPending is a comment for a run that is still open, or a question that its agent has yet to take.
	DeliveryPending DeliveryState = "pending"
	// DeliveryDone is one that an agent was given, in its run or with a later claim.
	DeliveryDone DeliveryState = "delivered"
	// DeliveryMissed is one whose run ended without it, or a question that will get no answer.
	DeliveryMissed DeliveryState = "missed"
)

// DeliveryStates lists every state of a delivery.
var DeliveryStates = []DeliveryState{DeliveryPending, DeliveryDone, DeliveryMissed}

// AgentSession names a conversation that a coding agent keeps on its own machine, and can go on with.
type AgentSession struct {
	ID      string `json:"id" doc:"The program's own id for it. Empty if the program cannot resume one."`
	Program string `json:"program" doc:"Which program has it, such as a preset's name."`
	Machine string `json:"machine" doc:"Whatever lets a runner tell that the session is on its own machine."`
	Resumed bool   `json:"resumed,omitempty" doc:"The run went on with the session of an earlier one."`
	Note    string `json:"note,omitempty" doc:"Why an earlier session was not resumed, as a clause: it is on another machine."`
}

// EarlierSession is the session that a task's work was last done in.
type EarlierSession struct {
	AgentSession
	RunID string `json:"run_id"`
	Agent string `json:"agent"`
}
