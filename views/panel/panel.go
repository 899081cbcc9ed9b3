package panel

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/text/priority"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

// The forms of the panel.
const (
	FormTask      = "task"
	FormDeps      = "deps"
	FormParent    = "parent"
	FormSubtask   = "subtask"
	FormComment   = "comment"
	FormBlock     = "block"
	FormChanges   = "changes"
	FormAnswer    = "answer"
	FormDuplicate = "duplicate"
)

// CommentForm names the form that edits a comment.
func CommentForm(id string) string { return FormComment + "-" + id }

// View is what an open card shows.
type View struct {
	queries.Detail
	// Fields are those of the main form, by name.
	Fields    map[string]Field
	Teammates []auth.Teammate
	// Workers are the agents that can work in its plan.
	Workers []board.Worker
	// AssigneeWarning is set if the card is assigned to none of them.
	AssigneeWarning string
	// Runs are the latest attempts, newest first.
	Runs []wire.Run
	// Cost is that of all its runs.
	Cost wire.Cost
	// Reviewed is the attempt that has the commit which is under review, or was when the card became done.
	Reviewed *wire.Run
	// OpenThreads are those on lines of its work that nobody has resolved.
	OpenThreads []wire.Thread
	// Requests are those for permission that its agent waits on.
	Requests []wire.Step
	// Missed are the comments that its agent was not given, if it is in review.
	Missed []wire.Comment
	Why    wire.Diagnosis
	// IssueEdit is the edit of its issue that waits, if the reader may see that.
	IssueEdit wire.OriginEdit
	// Everything is set when the earlier comments and history were asked for.
	Everything  bool
	Refusal     kit.Refusal
	Attachments []wire.Attachment
	// Destinations are the plans that the reader could copy the card to.
	Destinations []wire.Plan
	Watchers     wire.Watchers
	// Undo is from card.Undoing, in the answer to a change.
	Undo string
	// Matches are the cards that a refused reference could have meant.
	Matches []wire.Task
}

// Field is one field of the panel's main form.
type Field struct {
	Text string
	// Was is the JSON of the value that the edit starts from.
	Was string
	// Unsaved is set when Text was typed, and refused.
	Unsaved bool
	// Clash is set when someone else has changed the field meanwhile, and both changes cannot be kept.
	Clash *Clash
}

// Clash is what a field would become under each of the two choices.
type Clash struct {
	Theirs, Mine string
	// Shown is the JSON of their value, so that a choice is never taken for one about a later value.
	Shown string
}

func (p View) Title() string { return board.Ref(p.Task.Number) + " " + kit.Excerpt(p.Task.Title) }

func (p View) editable(ctx context.Context) bool {
	return kit.Editable(ctx, p.Plan) && !p.Task.Archived
}

// url returns the URL of one of the task's routes, whose answer will show as much as this panel does.
func (p View) url(ctx context.Context, rest string) string {
	if p.Everything {
		rest += "?earlier=1"
	}
	return kit.TaskLink(ctx, p.Task.ID) + rest
}

func (p View) input(name, label string) kit.Input {
	return kit.Input{ID: "task-" + name, Name: name, Label: label, Value: p.Fields[name].Text, Error: p.Refusal.Of(FormTask).On(name)}
}

// generalRefusal is the message that no field on show can carry.
func (p View) generalRefusal(ctx context.Context) string {
	switch form := p.Refusal.Form; {
	case strings.HasPrefix(form, FormComment+"-") && !slices.ContainsFunc(p.Comments, func(c wire.Comment) bool { return CommentForm(c.ID) == form }):
		return p.Refusal.Message
	case form == FormBlock && !p.blockable(ctx), form == FormChanges && !p.reviewable(ctx), form == FormAnswer && !p.answerable(ctx):
		return p.Refusal.Message
	}
	if _, onField := p.Fields[p.Refusal.Field]; p.editable(ctx) && (p.Refusal.Form != FormTask || onField) {
		return ""
	}
	return p.Refusal.Message
}

// unsaved reports whether any of the fields was typed in, and refused.
func (p View) unsaved(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.Fields[name].Unsaved })
}

func (p View) clashes() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(p.Fields)), func(f Field) bool { return f.Clash != nil })
}

// lastEditor names whoever last changed a field of the main form.
func (p View) lastEditor(name string) string {
	for _, event := range p.History {
		if event.Set[name] != nil {
			return event.Actor
		}
	}
	return "Someone else"
}

func (p View) relatives() []queries.Card {
	return slices.Concat(p.Parent, p.Deps, p.Dependents, p.Subtasks, p.Duplicates)
}

// watched lists the tasks whose changes alter the panel.
func (p View) watched() string {
	ids := []string{p.Task.ID}
	for _, c := range p.relatives() {
		ids = append(ids, c.ID)
	}
	return strings.Join(ids, " ")
}

func (p View) kindOf(task wire.Task) wire.Kind {
	column, _ := p.Plan.Columns.ByID(task.ColumnID)
	return column.Kind
}

// milestones are the open ones, and the one that the field has, even if it has been closed or deleted since it was chosen.
func (p View) milestones() []kit.Choice {
	chosen := p.Fields["milestone_id"].Text
	offered := slices.DeleteFunc(slices.Clone(p.Milestones), func(m wire.Milestone) bool { return !m.Open() && m.ID != chosen })
	choices := append([]kit.Choice{{Label: "None"}}, kit.MilestoneChoices(offered)...)
	if _, found := p.Milestones.ByID(&chosen); !found && chosen != "" {
		choices = append(choices, kit.Choice{Value: chosen, Label: p.MilestoneNames[chosen] + " (deleted)"})
	}
	return choices
}

// display returns a field's text for reading.
func (p View) display(name, text string) string {
	if column, found := p.Plan.Columns.ByID(text); found && name == "status" {
		return kit.ColumnName(column.Name)
	}
	if name == "milestone_id" {
		return p.MilestoneNames[text]
	}
	if n, err := strconv.Atoi(text); err == nil && name == "priority" {
		return priority.Name(n)
	}
	for _, c := range reviewChoices {
		if name == "needs_review" && c.Value == text {
			return c.Label
		}
	}
	return text
}
