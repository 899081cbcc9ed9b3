package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// parts are what can be too long for one result.
var parts = []string{"description", "comments", "last_run", "work_run", "task", "plan", "threads"}

type showArgs struct {
	inTask
	paged
	Part string `json:"part" doc:"Read only this, in pages."`
}

type shown struct {
	wire.Task
	Waits    *wire.Diagnosis `json:"waits,omitempty"`
	Comments []wire.Comment  `json:"comments"`
	LastRun  *wire.Run       `json:"last_run,omitempty"`
	// WorkRun has the commit that is up for review, or was approved, if LastRun does not.
	WorkRun *wire.Run `json:"work_run,omitempty"`
}

// passageBytes leaves room for the cursor, and for the other fields of a result that embeds a passage.
const passageBytes = maxResultBytes - 1500

// passage is a page of a long text.
type passage struct {
	Text string `json:"text"`
	Next string `json:"next,omitempty"`
}

func (d *door) show(ctx context.Context, by auth.Actor, in showArgs) (any, error) {
	task, err := d.task(ctx, by, in.inTask)
	if err != nil {
		return nil, err
	}
	if in.Part == "threads" {
		return d.pageOfThreads(ctx, by, task.ID, in.Cursor)
	}
	if in.Part != "" {
		whole, err := d.part(ctx, by, task, in.Part)
		if err != nil {
			return nil, err
		}
		return passageOf(whole, in.Cursor)
	}
	const comments = 10
	s := shown{Task: task}
	if s.Comments, err = d.latestComments(ctx, by, task.ID, comments); err != nil {
		return nil, err
	}
	if s.LastRun, err = d.lastRun(ctx, by, task.ID); err != nil {
		return nil, err
	}
	if s.WorkRun, err = d.app.Runs.Reviewed(ctx, task); err != nil {
		return nil, err
	}
	if s.WorkRun != nil && s.LastRun != nil && s.WorkRun.ID == s.LastRun.ID {
		s.WorkRun = nil
	}
	if slices.Contains([]wire.State{wire.StateWaiting, wire.StateReady, wire.StateReview, wire.StateBlocked}, task.State) && !task.Archived {
		why, err := d.app.Runs.Diagnose(ctx, by, task.PlanID, task)
		if err != nil {
			return nil, err
		}
		s.Waits = &why[0]
	}
	return s, nil
}

func (d *door) latestComments(ctx context.Context, by auth.Actor, taskID string, n int) ([]wire.Comment, error) {
	detail, err := d.app.Queries.Detail(ctx, by, taskID, n)
	slices.Reverse(detail.Comments)
	return append([]wire.Comment{}, detail.Comments...), err
}

func (d *door) lastRun(ctx context.Context, by auth.Actor, taskID string) (*wire.Run, error) {
	runs, err := d.app.Runs.Latest(ctx, by, taskID, 1)
	if err != nil || len(runs) == 0 {
		return nil, err
	}
	return &runs[0], nil
}

func (d *door) part(ctx context.Context, by auth.Actor, task wire.Task, part string) (string, error) {
	asJSON := func(value any, err error) (string, error) {
		encoded, _ := wire.Encode(value) // it was read from the database
		return string(encoded), err
	}
	switch part {
	case "description":
		return task.Description, nil
	case "comments":
		comments, err := d.latestComments(ctx, by, task.ID, pager.MaxItems)
		var all strings.Builder
		for _, c := range comments {
			fmt.Fprintf(&all, "## %s, %s\n\n%s\n\n", c.Author, c.CreatedAt.Format(time.RFC3339), c.Body)
		}
		return all.String(), err
	case "last_run":
		return asJSON(d.lastRun(ctx, by, task.ID))
	case "work_run":
		return asJSON(d.app.Runs.Reviewed(ctx, task))
	case "task":
		return asJSON(task, nil)
	case "plan":
		return asJSON(d.app.Plans.Get(ctx, by, task.PlanID))
	}
	return "", input.CheckChoice("part", part, parts)
}

// passageOf returns the page of a text that a cursor points at.
func passageOf(whole, cursor string) (passage, error) {
	var from int
	if _, err := pager.Read(wire.Paging{Cursor: cursor}, &from); err != nil {
		return passage{}, err
	}
	if from < 0 || from > len(whole) || from < len(whole) && !utf8.RuneStart(whole[from]) {
		return passage{}, pager.BadCursor()
	}
	p := passage{Text: prefix(whole[from:], passageBytes)}
	if end := from + len(p.Text); end < len(whole) {
		p.Next = pager.Cursor(end)
	}
	return p, nil
}
