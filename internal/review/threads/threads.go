// Package threads stores the comments on lines of a task's work, and finds where those lines are now. It is for the
// operations that start or read threads as a part of something else; package review has the rest.
package threads

import (
	"cmp"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/review/changes"
	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/wire"
)

const fields = `plan_id, task_id, id, ordinal, attempt, commit_id, path, side, start_line, line, body, suggestion, code,
	finding, blocking, resolved_by, author, author_kind, created_at`

// Row is a thread as it is stored: at the place where it was started.
type Row struct {
	PlanID     string                   `db:"plan_id"`
	TaskID     string                   `db:"task_id"`
	ID         string                   `db:"id"`
	Ordinal    int                      `db:"ordinal"`
	Attempt    int                      `db:"attempt"`
	Commit     string                   `db:"commit_id"`
	Path       string                   `db:"path"`
	Side       wire.Side                `db:"side"`
	StartLine  int                      `db:"start_line"`
	Line       int                      `db:"line"`
	Body       string                   `db:"body"`
	Suggestion *string                  `db:"suggestion"`
	Code       db.JSON[[]wire.DiffLine] `db:"code"`
	Finding    bool                     `db:"finding"`
	Blocking   bool                     `db:"blocking"`
	ResolvedBy string                   `db:"resolved_by"`
	Author     string                   `db:"author"`
	AuthorKind wire.ActorKind           `db:"author_kind"`
	CreatedAt  time.Time                `db:"created_at"`
}

func (r Row) thread() wire.Thread {
	return wire.Thread{
		ID: r.ID, TaskID: r.TaskID, Commit: r.Commit, CodeLine: r.Line, Code: append([]wire.DiffLine{}, r.Code.V...),
		LineComment: wire.LineComment{Path: r.Path, Side: r.Side, StartLine: r.StartLine, Line: r.Line, Body: r.Body, Suggestion: r.Suggestion},
		Finding:     r.Finding, Blocking: r.Blocking, ResolvedBy: r.ResolvedBy,
		Author: r.Author, AuthorKind: r.AuthorKind, CreatedAt: r.CreatedAt.UTC(), Replies: []wire.ThreadReply{},
	}
}

func placeOf(c wire.LineComment) patch.Place {
	return patch.Place{Path: c.Path, Side: c.Side, First: cmp.Or(c.StartLine, c.Line), Last: c.Line}
}

// Find returns a thread's row, or the zero Row.
func Find(q db.Reader, id string) (r Row, err error) {
	if ident.Valid(id) {
		_, err = q.Find(&r, `SELECT `+fields+` FROM threads WHERE id = $1 AND NOT withdrawn`, id)
	}
	return r, fault.While("reading the thread", err)
}

// Filter picks some of a task's threads.
type Filter struct {
	// Commit is where to place them, as in wire.ThreadQuery.
	Commit string
	// Open leaves out those that are resolved.
	Open bool
	// ID, if it is set, picks one alone.
	ID string
}

// List returns a task's threads, oldest first, with their replies.
func List(q db.Reader, task wire.Task, filter Filter) ([]wire.Thread, error) {
	var rows []Row
	err := q.Select(&rows, `
		SELECT `+fields+` FROM threads
		WHERE task_id = $1 AND NOT withdrawn AND (resolved_by = '' OR NOT $2) AND $3 IN ('', id)
		ORDER BY ordinal`, task.ID, filter.Open, filter.ID)
	if err != nil || len(rows) == 0 && filter.Commit == "" {
		return []wire.Thread{}, fault.While("reading the task's threads", err)
	}
	list, err := placed(q, task, rows, filter.Commit)
	if err != nil {
		return nil, err
	}
	return list, addReplies(q, list)
}

// placed returns each thread at the place that its lines have in a commit.
func placed(q db.Reader, task wire.Task, rows []Row, commit string) ([]wire.Thread, error) {
	attempts, err := changes.AttemptsOf(q, task.ID)
	if err != nil {
		return nil, err
	}
	target, err := attempts.At(task, "commit", commit)
	if err != nil {
		return nil, err
	}
	list, followers := make([]wire.Thread, len(rows)), map[int]*patch.Follower{} // by the place of the attempt
	for i, r := range rows {
		list[i] = r.thread()
		if r.Commit == target.Commit && (r.Commit != "" || r.Attempt == target.Number) {
			continue
		}
		start := attempts.Of(r.Attempt, r.Commit)
		if followers[start.Place] == nil {
			if followers[start.Place], err = follower(q, start, target); err != nil {
				return nil, err
			}
		}
		follow(&list[i], followers[start.Place])
	}
	return list, nil
}

func follower(q db.Reader, from, to changes.Attempt) (*patch.Follower, error) {
	before, err := changes.Whole(q, from)
	if err != nil {
		return nil, err
	}
	after, err := changes.Whole(q, to)
	return patch.NewFollower(before, after), err
}

func follow(thread *wire.Thread, follower *patch.Follower) {
	now, there := follower.Follow(placeOf(thread.LineComment))
	thread.Path, thread.Line, thread.Outdated = now.Path, now.Last, !there
	if thread.StartLine != 0 {
		thread.StartLine = now.First
	}
}

func addReplies(q db.Reader, list []wire.Thread) error {
	ids, byID := make([]string, len(list)), make(map[string]*wire.Thread, len(list))
	for i := range list {
		ids[i], byID[list[i].ID] = list[i].ID, &list[i]
	}
	var rows []struct {
		ThreadID   string         `db:"thread_id"`
		ID         string         `db:"id"`
		Body       string         `db:"body"`
		ByWorker   bool           `db:"by_worker"`
		Author     string         `db:"author"`
		AuthorKind wire.ActorKind `db:"author_kind"`
		CreatedAt  time.Time      `db:"created_at"`
	}
	err := q.Select(&rows, `
		SELECT thread_id, id, body, by_worker, author, author_kind, created_at FROM thread_replies
		WHERE thread_id = ANY ($1) ORDER BY ordinal`, ids)
	for _, r := range rows {
		thread := byID[r.ThreadID]
		thread.Answered = r.ByWorker
		thread.Replies = append(thread.Replies, wire.ThreadReply{ID: r.ID, Body: r.Body, Author: r.Author, AuthorKind: r.AuthorKind, CreatedAt: r.CreatedAt.UTC()})
	}
	return fault.While("reading the threads' replies", err)
}
