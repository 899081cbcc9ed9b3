package wire

import "time"

// Digest is what became of a plan's tasks since some time, and what now needs a person.
type Digest struct {
	Since      time.Time   `json:"since"`
	Finished   DigestPart  `json:"finished" doc:"Tasks that became done since then."`
	Failed     DigestPart  `json:"failed" doc:"Tasks that gave up, or wait for another try, after a run that failed since then."`
	Waiting    DigestPart  `json:"waiting" doc:"The other tasks that are blocked or in review, however long they have been."`
	Landing    DigestPart  `json:"landing" doc:"Accepted tasks that have not landed yet."`
	Runs       int         `json:"runs" doc:"Runs of work that were open at any time since then."`
	Spent      Spent       `json:"spent" doc:"By those runs."`
	Paused     []AgentInfo `json:"paused" doc:"Agents that have paused themselves."`
	CapReached string      `json:"cap_reached,omitempty" doc:"Why agents take no more cards today, if the plan is at a daily cap."`
}

// DigestPart is one list of a digest.
type DigestPart struct {
	Count int          `json:"count"`
	Items []DigestItem `json:"items" doc:"The first 200, by number."`
}

// DigestItem is a task in a digest.
type DigestItem struct {
	TaskID         string `json:"task_id"`
	Number         int    `json:"number"`
	Title          string `json:"title"`
	State          State  `json:"state"`
	Agent          string `json:"agent" doc:"Who last worked on it."`
	Detail         string `json:"detail" doc:"The start of why it is blocked or failed, or else of its summary."`
	Branch         string `json:"branch"`
	PullRequestURL string `json:"pull_request_url"`
	Cost           Cost   `json:"cost" doc:"Of all the task's runs, whenever they were."`
}
