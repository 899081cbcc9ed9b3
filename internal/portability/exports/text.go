package exports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func (e export) eachTask(places []place, visit func(wire.Task) error) error {
	for some := range slices.Chunk(places, board.MaxBatch) {
		ids := make([]string, len(some))
		for i, p := range some {
			ids[i] = p.ID
		}
		if err := queries.EachTaskOf(e.ctx, e.q, ids, visit); err != nil {
			return err
		}
	}
	return nil
}

func listCell(names []string) string {
	var parts []string
	for _, name := range names {
		parts = append(parts, planfile.Quoted(name, `,;"[]`))
	}
	return planfile.Cell(strings.Join(parts, ", "))
}

// csv starts with a byte order mark, without which Excel does not take it for UTF-8.
func (e export) csv() error {
	byID, ordered, err := e.places()
	if err != nil {
		return err
	}
	milestones, err := store.Milestones(e.q.With(e.ctx), e.plan.ID)
	if err != nil {
		return err
	}
	_ = e.print("\ufeffNumber,Title,Status,Assignee,Labels,Due,Priority,Effort,Parent,Depends on,Description,",
		"Capabilities,Archived,Created at,Updated at,Column kind,Metadata,planboard ID,planboard version,Milestone,Milestone start,Milestone due,Budget (USD)\r\n")
	return e.eachTask(ordered, func(t wire.Task) error {
		var deps []string
		for _, id := range t.Deps {
			deps = append(deps, board.Ref(byID[id].Number))
		}
		parent := ""
		if t.ParentID != nil {
			parent = board.Ref(byID[*t.ParentID].Number)
		}
		budget := ""
		if t.BudgetUSD != nil {
			budget = say.Decimal(*t.BudgetUSD)
		}
		column, _ := e.plan.Columns.ByID(t.ColumnID)
		its, _ := milestones.ByID(t.MilestoneID)
		milestone := board.MilestoneFields(its)
		return e.print(strings.Join([]string{
			strconv.Itoa(t.Number), planfile.Cell(t.Title), planfile.Cell(t.Status), planfile.Cell(t.Assignee), listCell(t.Labels), *cmp.Or(t.Due, new("")),
			strconv.Itoa(t.Priority), strconv.FormatFloat(t.Effort, 'f', -1, 64), parent, planfile.Cell(strings.Join(deps, ", ")), planfile.Cell(t.Description),
			listCell(t.Capabilities), strconv.FormatBool(t.Archived), t.CreatedAt.Format(time.DateTime), t.UpdatedAt.Format(time.DateTime),
			string(column.Kind), planfile.Cell(strings.TrimPrefix(string(t.Metadata), "{}")), planfile.Key(t.ID), strconv.FormatInt(t.Version, 10),
			planfile.Cell(milestone.Name), milestone.Start, milestone.Due, budget,
		}, ","), "\r\n")
	})
}

// markdown nests a subtask under its parent if they are in one column, and otherwise names the parent. It leaves
// out what is archived.
func (e export) markdown() error {
	byID, ordered, err := e.places()
	if err != nil {
		return err
	}
	nested := func(p place) bool {
		parent := byID[p.ParentID]
		return parent.ColumnID == p.ColumnID && !parent.Archived
	}
	under := map[string][]place{} // by a column's id, or a parent's
	for _, p := range ordered {
		if owner := p.ColumnID; !p.Archived {
			if nested(p) {
				owner = p.ParentID
			}
			under[owner] = append(under[owner], p)
		}
	}
	_ = e.print("# ", outline.Escape(e.plan.Name), "\n\n<!-- planboard -->\n")
	if e.plan.Description != "" {
		_ = e.print("\n> ", strings.ReplaceAll(outline.Normal(strings.TrimSpace(e.plan.Description)), "\n", "\n> "), "\n")
	}
	name := func(id string) string { return fmt.Sprint("T", byID[id].Number) }
	for _, column := range e.plan.Columns {
		var listed []place
		depths := map[string]int{}
		var list func(owner string, depth int)
		list = func(owner string, depth int) {
			for _, p := range under[owner] {
				listed, depths[p.ID] = append(listed, p), depth
				list(p.ID, depth+1)
			}
		}
		list(column.ID, 0)
		_ = e.print("\n## ", outline.Escape(column.Name), " <!-- ", string(column.Kind), " -->\n\n")
		err := e.eachTask(listed, func(t wire.Task) error {
			entry := outline.Entry{
				Name: name(t.ID), Title: t.Title, Description: t.Description, Done: t.State == wire.StateDone, Depth: depths[t.ID], Assignee: t.Assignee,
				Labels: t.Labels, Capabilities: t.Capabilities, Due: *cmp.Or(t.Due, new("")), Priority: t.Priority, NoEffort: t.Effort == 0,
			}
			if t.Effort != board.BlankTask().Effort {
				entry.Effort = t.Effort
			}
			for _, id := range t.Deps {
				if !byID[id].Archived {
					entry.Needs = append(entry.Needs, name(id))
				}
			}
			line, rest, _ := strings.Cut(entry.Markdown(), "\n")
			if p := byID[t.ID]; p.ParentID != "" && !nested(p) && !byID[p.ParentID].Archived {
				line += " (part of " + name(p.ParentID) + ")"
			}
			return e.print(line, "\n", rest)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
