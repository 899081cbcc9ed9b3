// Package store says how tasks, their comments, their files and their events lie in tables. Package tasks writes through
// it, and package queries reads through it.
package store

import (
	"encoding/json"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/wire"
)

// TaskRow is a row of tasks. The statements are made from its parts.
type TaskRow struct {
	identity
	standing
	content
	text
}

// identity never changes.
type identity struct {
	ID         string    `db:"id"`
	PlanID     string    `db:"plan_id"`
	Number     int       `db:"number"`
	MadeByRun  *string   `db:"made_by_run"`
	Generation int       `db:"generation"`
	CreatedAt  time.Time `db:"created_at"`
}

// standing changes without anyone editing the task.
type standing struct {
	Version        int64                      `db:"version"`
	ColumnID       string                     `db:"column_id"`
	Status         string                     `db:"status"`
	Rank           string                     `db:"rank"`
	State          wire.State                 `db:"state"`
	WaitingFor     db.JSON[[]wire.Wait]       `db:"waiting_for"`
	WaitingCount   int                        `db:"waiting_count"`
	Blocked        db.JSON[*wire.Block]       `db:"blocked"`
	Archived       bool                       `db:"archived"`
	ClosedAs       wire.ClosedAs              `db:"closed_as"`
	DuplicateOf    db.JSON[*wire.Original]    `db:"duplicate_of"`
	ClosedWhenDone bool                       `db:"closed_when_done"`
	Run            db.JSON[*wire.OpenRun]     `db:"run"`
	Work           db.JSON[*wire.TaskWork]    `db:"work"`
	Review         db.JSON[*wire.Review]      `db:"review"`
	Retry          db.JSON[wire.Retry]        `db:"retry"`
	Landing        db.JSON[*wire.Landing]     `db:"landing"`
	Stack          db.JSON[*wire.Stack]       `db:"stack"`
	Collisions     db.JSON[[]wire.Collision]  `db:"collisions"`
	PullRequest    db.JSON[*wire.PullRequest] `db:"pull_request"`
	Origin         db.JSON[*wire.Origin]      `db:"origin"`
	FreshFrom      int                        `db:"fresh_from"`
	UpdatedAt      time.Time                  `db:"updated_at"`
}

// content is what people write.
type content struct {
	Title        string         `db:"title"`
	Assignee     string         `db:"assignee"`
	Deps         pq.StringArray `db:"deps"`
	ParentID     *string        `db:"parent_id"`
	Labels       pq.StringArray `db:"labels"`
	Due          *string        `db:"due"`
	MilestoneID  *string        `db:"milestone_id"`
	Priority     int            `db:"priority"`
	Effort       float64        `db:"effort"`
	Capabilities pq.StringArray `db:"capabilities"`
	Resources    pq.StringArray `db:"resources"`
	Doc          *string        `db:"doc"`
	Planning     bool           `db:"planning"`
	Workspace    string         `db:"workspace"`
	Paths        pq.StringArray `db:"paths"`
	Check        string         `db:"check_command"`
	NeedsReview  bool           `db:"needs_review"`
	MaxRetries   int            `db:"max_retries"`
	MaxRuntimeS  int            `db:"max_runtime_s"`
	Model        string         `db:"model"`
	BudgetUSD    *float64       `db:"budget_usd"`
	Reviewer     string         `db:"reviewer"`
}

// text is the content that can be large.
type text struct {
	Description string `db:"description"`
	Metadata    string `db:"metadata"`
}

// Size implements db.Sized.
func (r TaskRow) Size() int {
	const fixed, perName = 500, 30
	names := len(r.Deps) + len(r.Labels) + len(r.Capabilities) + len(r.Paths)
	return fixed + len(r.Title) + len(r.Description) + len(r.Metadata) + perName*names
}

// Task returns the row's task.
func (r TaskRow) Task() wire.Task {
	task := wire.Task{
		ID: r.ID, PlanID: r.PlanID, Number: r.Number, MadeByRun: r.MadeByRun, Generation: r.Generation, CreatedAt: r.CreatedAt.UTC(),

		Version: r.Version, ColumnID: r.ColumnID, Status: r.Status, Rank: r.Rank, State: r.State,
		WaitingFor: r.WaitingFor.V, WaitingCount: r.WaitingCount, Blocked: r.Blocked.V, Archived: r.Archived,
		Run: r.Run.V, Work: r.Work.V, Review: r.Review.V, Retry: r.Retry.V, Landing: r.Landing.V, FreshFrom: r.FreshFrom, UpdatedAt: r.UpdatedAt.UTC(),
		Stack: r.Stack.V, PullRequest: r.PullRequest.V, Origin: r.Origin.V,
		ClosedAs: r.ClosedAs, DuplicateOf: r.DuplicateOf.V, ClosedWhenDone: r.ClosedWhenDone,

		Title: r.Title, Description: r.Description, Assignee: r.Assignee, Deps: OrEmpty(r.Deps), ParentID: r.ParentID,
		Labels: OrEmpty(r.Labels), Due: r.Due, MilestoneID: r.MilestoneID, Priority: r.Priority, Effort: r.Effort,
		Capabilities: OrEmpty(r.Capabilities), Resources: OrEmpty(r.Resources), Doc: r.Doc, Planning: r.Planning,
		Workspace: r.Workspace, Paths: OrEmpty(r.Paths), Check: r.Check, NeedsReview: r.NeedsReview,
		MaxRetries: r.MaxRetries, MaxRuntimeS: r.MaxRuntimeS, Model: r.Model, BudgetUSD: r.BudgetUSD, Reviewer: r.Reviewer,
	}
	if r.Metadata != "" {
		task.Metadata = json.RawMessage(r.Metadata)
	}
	return task.WithCollisions(r.Collisions.V)
}

// RowOf returns a task's row.
func RowOf(t wire.Task) TaskRow {
	return TaskRow{
		identity{ID: t.ID, PlanID: t.PlanID, Number: t.Number, MadeByRun: t.MadeByRun, Generation: t.Generation, CreatedAt: t.CreatedAt},
		standingOf(t),
		content{
			Title: t.Title, Assignee: t.Assignee, Deps: t.Deps, ParentID: t.ParentID,
			Labels: t.Labels, Due: t.Due, MilestoneID: t.MilestoneID, Priority: t.Priority, Effort: t.Effort,
			Capabilities: t.Capabilities, Resources: t.Resources, Doc: t.Doc, Planning: t.Planning,
			Workspace: t.Workspace, Paths: t.Paths, Check: t.Check, NeedsReview: t.NeedsReview,
			MaxRetries: t.MaxRetries, MaxRuntimeS: t.MaxRuntimeS, Model: t.Model, BudgetUSD: t.BudgetUSD, Reviewer: t.Reviewer,
		},
		text{Description: t.Description, Metadata: string(t.Metadata)},
	}
}

func standingOf(t wire.Task) standing {
	return standing{
		Version: t.Version, ColumnID: t.ColumnID, Status: t.Status, Rank: t.Rank, State: t.State,
		WaitingFor: asJSON(t.WaitingFor), WaitingCount: t.WaitingCount, Blocked: asJSON(t.Blocked), Archived: t.Archived,
		Run: asJSON(t.Run), Work: asJSON(t.Work), Review: asJSON(t.Review), Retry: asJSON(t.Retry), Landing: asJSON(t.Landing),
		Stack: asJSON(t.Stack), PullRequest: asJSON(t.PullRequest), Origin: asJSON(t.Origin), FreshFrom: t.FreshFrom, UpdatedAt: t.UpdatedAt,
		Collisions: asJSON(t.Collisions), ClosedAs: t.ClosedAs, DuplicateOf: asJSON(t.DuplicateOf), ClosedWhenDone: t.ClosedWhenDone,
	}
}

func asJSON[T any](value T) db.JSON[T] { return db.JSON[T]{V: value} }

// Tasks returns the tasks of some rows.
func Tasks(rows []TaskRow) []wire.Task {
	tasks := make([]wire.Task, len(rows))
	for i, r := range rows {
		tasks[i] = r.Task()
	}
	return tasks
}

// OrEmpty returns a list that is not null, in JSON or in SQL.
func OrEmpty(list []string) []string {
	if list == nil {
		return []string{}
	}
	return list
}

// WholeRow is a row with the one column that is in no wire.Task, which imports and exports carry too.
type WholeRow struct {
	WrittenRow
	DoneAt *time.Time `db:"done_at"`
}
