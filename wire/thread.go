package wire

import (
	"cmp"
	"time"
)

// LineComment is a remark on some lines of a task's work. It starts a Thread.
type LineComment struct {
	Path       string  `json:"path"`
	Line       int     `json:"line" doc:"Its last line, or its only one."`
	StartLine  int     `json:"start_line,omitempty" doc:"Its first line, if it is about several."`
	Side       Side    `json:"side,omitempty" doc:"new by default. old counts lines in the file as it was, for those that were removed."`
	Body       string  `json:"body" required:"false" doc:"Markdown. Required, unless there is a suggestion."`
	Suggestion *string `json:"suggestion,omitempty" doc:"The text to put in place of those lines. Empty removes them."`
}

// Finding is a review agent's LineComment.
type Finding struct {
	LineComment
	Blocking bool `json:"blocking,omitempty" doc:"The work should not go on as it is."`
}

// Thread is a LineComment, with the replies to it.
type Thread struct {
	ID     string `json:"id"`
	TaskID string `json:"task_id"`
	// LineComment has the place that the lines are at in the work now or, if they are outdated, that they were at.
	LineComment
	Commit     string        `json:"commit" doc:"The commit that it was made on."`
	Code       []DiffLine    `json:"code" doc:"Its lines and a few around them, as they were then."`
	CodeLine   int           `json:"code_line" doc:"The number that its last line has in code."`
	Answered   bool          `json:"answered" doc:"Its last reply is from whoever does the work."`
	Outdated   bool          `json:"outdated" doc:"Its lines have changed since."`
	Finding    bool          `json:"finding" doc:"A review agent made it."`
	Blocking   bool          `json:"blocking"`
	ResolvedBy string        `json:"resolved_by" doc:"Empty while it is open."`
	Author     string        `json:"author"`
	AuthorKind ActorKind     `json:"author_kind"`
	CreatedAt  time.Time     `json:"created_at"`
	Replies    []ThreadReply `json:"replies"`
}

// IsAbout reports whether a line of the thread's Code is one of its own, and not one around them.
func (t Thread) IsAbout(line DiffLine) bool {
	first := t.CodeLine - (t.Line - cmp.Or(t.StartLine, t.Line))
	return line.On(t.Side) >= max(first, 1) && line.On(t.Side) <= t.CodeLine
}

// ThreadQuery asks for a task's threads.
type ThreadQuery struct {
	Commit string `query:"commit" doc:"Give their places in this commit of the work; by default in the one under review."`
	Open   bool   `query:"open" doc:"Leave out those that are resolved."`
}

// ThreadReply is a reply in a Thread.
type ThreadReply struct {
	ID         string    `json:"id"`
	Body       string    `json:"body" doc:"Markdown."`
	Author     string    `json:"author"`
	AuthorKind ActorKind `json:"author_kind"`
	CreatedAt  time.Time `json:"created_at"`
}

// NewReply adds a reply to a Thread.
type NewReply struct {
	Body string `json:"body" doc:"Markdown."`
}

// ThreadPatch resolves a Thread, or opens it again.
type ThreadPatch struct {
	Resolved Optional[bool] `json:"resolved,omitzero"`
}

// The events of threads. Those that one review starts share an event.
const (
	ThreadsStarted   EventType = "thread.started"
	ThreadsWithdrawn EventType = "thread.withdrawn"
	ThreadReplied    EventType = "thread.replied"
	ThreadResolved   EventType = "thread.resolved"
	ThreadReopened   EventType = "thread.reopened"
)

// ThreadEvent is the data of a thread's event. It names the first thread, at the place where it was started, unless it is of an undo.
type ThreadEvent struct {
	ID      string `json:"id,omitempty"`
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Count   int    `json:"count" doc:"How many threads it is about."`
	Finding bool   `json:"finding,omitempty"`
	Body    string `json:"body,omitempty" doc:"That of a reply."`
}
