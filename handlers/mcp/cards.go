package mcp

import (
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// card is a task in a list that is too long for whole ones. Its fields are the task's own.
type card struct {
	ID           string        `json:"id"`
	Number       int           `json:"number"`
	Title        string        `json:"title"`
	Status       string        `json:"status"`
	State        wire.State    `json:"state"`
	Assignee     string        `json:"assignee,omitempty"`
	Priority     int           `json:"priority,omitempty"`
	Labels       []string      `json:"labels,omitempty"`
	Due          *string       `json:"due,omitempty"`
	WaitingCount int           `json:"waiting_count,omitempty"`
	Run          *wire.OpenRun `json:"run,omitempty"`
	Archived     bool          `json:"archived,omitempty"`
	ClosedAs     wire.ClosedAs `json:"closed_as,omitempty"`
}

// cards are tasks that can be written whole or in brief.
type cards struct {
	tasks []wire.Task
	brief bool
}

func (c cards) MarshalJSON() ([]byte, error) {
	if !c.brief {
		return wire.Encode(c.tasks)
	}
	const titleChars, labels = 120, 5
	short := make([]card, len(c.tasks))
	for i, t := range c.tasks {
		short[i] = card{
			ID: t.ID, Number: t.Number, Title: say.Cut(t.Title, titleChars), Status: t.Status, State: t.State, Assignee: t.Assignee,
			Priority: t.Priority, Labels: t.Labels[:min(labels, len(t.Labels))], Due: t.Due, WaitingCount: t.WaitingCount,
			Run: t.Run, Archived: t.Archived, ClosedAs: t.ClosedAs,
		}
	}
	return wire.Encode(short)
}

// taskPage is a wire.List of tasks, in brief if they do not fit whole.
type taskPage struct {
	Items cards  `json:"items"`
	Next  string `json:"next,omitempty"`
	Brief bool   `json:"brief,omitempty"`
}

func taskPageOf(list wire.List[wire.Task]) taskPage {
	brief := sizeOf(list) > maxPageBytes
	return taskPage{Items: cards{list.Items, brief}, Next: list.Next, Brief: brief}
}

// boardPage is a wire.Board, in brief if it does not fit whole.
type boardPage struct {
	Plan    wire.Plan    `json:"plan"`
	Seq     int64        `json:"seq"`
	Columns []columnPage `json:"columns"`
	Brief   bool         `json:"brief,omitempty"`
}

type columnPage struct {
	wire.Column
	Count int    `json:"count"`
	Tasks cards  `json:"tasks"`
	Next  string `json:"next,omitempty"`
}

func boardPageOf(whole wire.Board) boardPage {
	b := boardPage{Plan: briefPlan(whole.Plan), Seq: whole.Seq, Brief: sizeOf(whole) > maxPageBytes}
	for _, column := range whole.Columns {
		b.Columns = append(b.Columns, columnPage{column.Column, column.Count, cards{column.Tasks, b.Brief}, column.Next})
	}
	return b
}

func briefPlan(plan wire.Plan) wire.Plan {
	const descriptionChars = 500
	plan.Description = say.Cut(plan.Description, descriptionChars)
	return plan
}
