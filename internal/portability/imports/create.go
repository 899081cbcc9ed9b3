package imports

import (
	"cmp"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// stamp is a time as Postgres keeps it, so that events and rows agree. An unknown one is now.
func (a *applying) stamp(t time.Time) time.Time {
	if t.IsZero() || t.UTC().Year() < 1 || t.UTC().Year() > 9999 {
		return a.tx.Now
	}
	return t.UTC().Truncate(time.Microsecond)
}

// finishedAt returns when the file says that a card was done, or nil if it gives no date that can be so.
func (a *applying) finishedAt(i int) *time.Time {
	at := a.Cards[i].FinishedAt
	if a.Own != nil && a.Own.DoneAt[a.Cards[i].ID] != nil {
		at = *a.Own.DoneAt[a.Cards[i].ID]
	}
	if at.Year() <= 1970 || !at.Before(a.tx.Now) {
		return nil
	}
	return new(a.stamp(at))
}

// proposed returns a card as a task of this plan, without its number, its rank, or what it waits for.
func (a *applying) proposed(i int) wire.Task {
	c, columns := a.Cards[i], a.tx.Plan.Columns
	task := c.Task
	task.ID, task.PlanID, task.Run, task.CreatedAt = a.ids[i], a.tx.Plan.ID, nil, a.stamp(c.CreatedAt)
	task.Review = board.WithoutUnfinishedReview(task.Review)
	task.Retry = board.KeptForNobody(task.Retry) // sessions are not exported
	task.Deps = make([]string, 0, len(c.Needs))
	for _, other := range c.Needs {
		if !a.cut[link{task.ID, a.ids[other], false}] {
			task.Deps = append(task.Deps, a.ids[other])
		}
	}
	if c.Parent >= 0 && !a.cut[link{task.ID, a.ids[c.Parent], true}] {
		task.ParentID = &a.ids[c.Parent]
	}
	task.MilestoneID = a.milestones.ids[c.Milestone]
	a.disarm(&task)
	board.Unjoin(&task)
	if a.whole {
		task.ColumnID, task.MadeByRun, task.UpdatedAt = a.renamer.ID(task.ColumnID), a.renamer.Ref(task.MadeByRun), a.stamp(task.UpdatedAt)
		task.Stack = a.renamer.Stack(task.Stack)
		board.Derive(&task, columns)
		return task
	}
	// Placed before it is archived, since an archived task keeps the state that it had.
	column := cmp.Or(a.columns[c.Status], columns[0])
	task.Version, task.UpdatedAt, task.ColumnID, task.Archived = 1, a.tx.Now, column.ID, false
	task.MadeByRun, task.Doc = nil, nil
	task.Work, task.Landing, task.Stack, task.FreshFrom, task.Retry = nil, nil, nil, 0, wire.Retry{}
	if a.matches[i] == nil { // a card that has a task is only compared with it, and must say what the file says
		task, _ = tasks.DecideUnworked(a.tx, task, board.Add{To: column}) // Add refuses only an archived task
	}
	task.Archived = c.Archived
	board.KeepClosed(&task, c.Task)
	return task
}

// place gives each new card its number and its rank, in the file's order.
func (a *applying) place() (err error) {
	a.ranks = make([]string, len(a.Cards))
	last := map[string]string{}
	for i, c := range a.Cards {
		if a.matches[i] != nil {
			continue
		}
		task := a.proposed(i)
		if a.made++; !a.whole {
			task.Number = a.tx.Plan.LastNumber + a.made
			if task.Rank, err = a.ends.Next(a.tx, task.ColumnID); err != nil {
				return err
			}
		} else if above := last[task.ColumnID]; !task.Archived {
			if task.Rank <= above { // only an edited file has two cards in one place
				task.Rank = board.RankBetween(above, "")
			}
			last[task.ColumnID] = task.Rank
		}
		if asked := a.columns[c.Status]; !a.whole && asked.Kind == wire.KindDone && task.State == wire.StateReview && c.Review == nil {
			a.warnings.Add("%s: it needs a check or a review, so it waits for review and is not done", a.Where(c))
		}
		if task.Workspace != c.Workspace || task.Check != c.Check {
			a.disarmed++
		}
		a.known[task.ID], a.ranks[i] = board.DepOf(task), task.Rank
	}
	a.tieDuplicates()
	return nil
}

// tieDuplicates gives each new duplicate the id and the number that its original has here, if the file has that.
func (a *applying) tieDuplicates() {
	ids := map[string]string{}
	for i, c := range a.Cards {
		ids[c.ID] = a.ids[i]
	}
	a.originals = map[int]*wire.Original{}
	for i, c := range a.Cards {
		if c.DuplicateOf == nil || a.matches[i] != nil {
			continue
		}
		duplicate, original := a.known[a.ids[i]], a.known[ids[c.DuplicateOf.ID]]
		if original.ID != "" {
			a.originals[i] = &wire.Original{ID: original.ID, Number: original.Number}
		}
		duplicate.DuplicateOf = original.Number
		a.known[a.ids[i]] = duplicate
	}
}

// create stores the new cards, each after its parent.
func (a *applying) create() error {
	var order []int
	taken := make([]bool, len(a.Cards))
	var take func(i int)
	take = func(i int) {
		if i >= 0 && !taken[i] && a.matches[i] == nil {
			taken[i] = true
			take(a.Cards[i].Parent)
			order = append(order, i)
		}
	}
	for i := range a.Cards {
		take(i)
	}
	var edges []tasks.Edge
	for some := range slices.Chunk(order, chunk) {
		made, memos := make([]planfile.Task, len(some)), make([]planfile.ImportedTask, len(some))
		for n, i := range some {
			task := a.proposed(i)
			memo := firstMemo(a.Cards[i].Key, task)
			for index := range a.Cards[i].Comments {
				memo.Comments = append(memo.Comments, a.addComment(i, index))
			}
			memos[n] = a.rowOf(task.ID, memo)
			task.Number, task.Rank, task.DuplicateOf = a.known[task.ID].Number, a.ranks[i], a.originals[i]
			tasks.Rules(a.tx).Await(&task, a.known)
			for _, dep := range task.Deps {
				edges = append(edges, tasks.Edge{PlanID: task.PlanID, TaskID: task.ID, DepID: dep})
			}
			if made[n].Task = task; a.whole {
				made[n].DoneAt = a.Own.DoneAt[a.Cards[i].ID]
			} else if task.State == wire.StateDone {
				made[n].DoneAt = a.finishedAt(i)
			}
			a.history.arrive(a.tx, task)
		}
		if err := tasks.Import(a.tx, made); err != nil {
			return err
		}
		if err := cmp.Or(a.tx.Copy("imported_tasks", memos), a.advance(len(some))); err != nil {
			return err
		}
	}
	return tasks.ImportDeps(a.tx, edges)
}

// vouched returns who answers for something that a file says that someone did. An id is believed only from an admin.
func (a *applying) vouched(id string) string {
	if a.admin && id != "" {
		return id
	}
	return a.tx.By.ID
}
