package tasks

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Create adds a task at the end of its column.
func (s *Service) Create(ctx context.Context, by auth.Actor, planID string, in wire.NewTask) (wire.Task, error) {
	return journal.Write(ctx, s.journal, accessToAdd(by, planID), func(tx *journal.Tx) (wire.Task, error) {
		made, err := create(tx, []wire.BatchTask{{TaskFields: in.TaskFields}}, unblamed)
		if err != nil {
			return wire.Task{}, err
		}
		return made[0], nil
	})
}

// CreateBatch adds all of the tasks, in their order, or none.
func (s *Service) CreateBatch(ctx context.Context, by auth.Actor, planID string, in wire.Batch) (wire.List[wire.Task], error) {
	made, err := journal.Write(ctx, s.journal, accessToAdd(by, planID), func(tx *journal.Tx) (list wire.List[wire.Task], err error) {
		if err := checkBatch(in.Tasks); err != nil {
			return list, err
		}
		list.Items, err = create(tx, in.Tasks, func(i int, err error) error {
			return fault.Within(fmt.Sprintf("tasks[%d]", i), err)
		})
		return list, err
	})
	for _, task := range made.Items {
		s.plans.Add(task.ID, task.PlanID)
	}
	return made, err
}

// CreateIn adds a task to a column, unless its fields name another. It has an origin if it came from outside the team.
func CreateIn(tx *journal.Tx, column wire.Column, origin *wire.Origin, fields wire.TaskFields) (wire.Task, error) {
	start := blankPattern(tx)
	start.column, start.task.Origin = column, origin
	made, err := createFrom(tx, start, []wire.BatchTask{{TaskFields: fields}}, unblamed)
	if err != nil {
		return wire.Task{}, err
	}
	return made[0], nil
}

// Draft returns the task that some fields would make, and adds none.
func Draft(tx *journal.Tx, fields wire.TaskFields) (wire.Task, error) {
	made, err := draft(tx, blankPattern(tx), []wire.BatchTask{{TaskFields: fields}}, unblamed)
	if err != nil {
		return wire.Task{}, err
	}
	_, err = linkNew(tx, made, func(int) string { return "the task" }, unblamed)
	return made[0], err
}

// accessToAdd admits a run's token too, which adds follow-ups.
func accessToAdd(by auth.Actor, planID string) journal.Access {
	if by.RunID != "" {
		return journal.Access{By: by, PlanID: planID, Role: wire.RoleViewer}
	}
	return asMember(by, planID)
}

func checkBatch(batch []wire.BatchTask) error {
	deps := 0
	for _, in := range batch {
		deps += len(in.Deps.Value)
	}
	switch {
	case len(batch) == 0:
		return fault.Invalid("tasks", "required", "is required; list at least one task")
	case len(batch) > board.MaxBatch:
		return fault.Invalid("tasks", "too_many", "has %d entries; send up to %d in each batch", len(batch), board.MaxBatch)
	case deps > board.MaxBatchDeps:
		return fault.Invalid("tasks", "too_many", "have %d deps in all; send up to %d in each batch", deps, board.MaxBatchDeps)
	}
	return nil
}

// blame says which of several inputs a fault is about.
type blame func(i int, err error) error

func create(tx *journal.Tx, batch []wire.BatchTask, at blame) ([]wire.Task, error) {
	start, err := patternFor(tx, len(batch))
	if err != nil {
		return nil, err
	}
	return createFrom(tx, start, batch, at)
}

func createFrom(tx *journal.Tx, start pattern, batch []wire.BatchTask, at blame) ([]wire.Task, error) {
	made, err := draft(tx, start, batch, at)
	if err != nil {
		return nil, err
	}
	return enter(tx, made, func(i int) string { return say.Quote(batch[i].Key) }, at)
}

// enter puts drafted tasks on the board. name says how to call each in a message.
func enter(tx *journal.Tx, made []wire.Task, name func(i int) string, at blame) ([]wire.Task, error) {
	deps, err := linkNew(tx, made, name, at)
	if err != nil {
		return nil, err
	}
	ends := Ends{}
	for i := range made {
		task := &made[i]
		if task.Rank, err = ends.Next(tx, task.ColumnID); err != nil {
			return nil, err
		}
		Rules(tx).Await(task, deps)
	}
	return made, insert(tx, made)
}

// draft returns the tasks with their fields checked, and with keys turned into ids.
func draft(tx *journal.Tx, start pattern, batch []wire.BatchTask, at blame) ([]wire.Task, error) {
	made := make([]wire.Task, len(batch))
	ids := map[string]string{}
	for i, in := range batch {
		task := start.task
		task.ID = cmp.Or(task.ID, ident.New())
		task.PlanID, task.Number, task.Version = tx.Plan.ID, tx.Plan.LastNumber+i+1, 1
		task.CreatedAt, task.UpdatedAt = tx.Now, tx.Now
		made[i] = task
		if _, taken := ids[in.Key]; taken {
			return nil, at(i, fault.Invalid("key", "duplicate_key", "%s is used twice; give each task its own", say.Quote(in.Key)))
		}
		if in.Key != "" {
			ids[in.Key] = task.ID
		}
	}
	resolve := func(ref *string) {
		if id, ok := ids[*ref]; ok {
			*ref = id
		}
	}
	for i, in := range batch {
		in.Deps.Value = slices.Clone(in.Deps.Value)
		for d := range in.Deps.Value {
			resolve(&in.Deps.Value[d])
		}
		resolve(&in.ParentID.Value)
		var err error
		if made[i], err = start.fill(tx, made[i], in.TaskFields); err != nil {
			return nil, at(i, err)
		}
	}
	return made, giveMilestones(tx, made, batch, at)
}

func insert(tx *journal.Tx, made []wire.Task) error {
	for _, task := range made {
		count(tx, task, 1)
		tx.Emit(wire.Event{Type: wire.TaskCreated, TaskID: task.ID, Set: board.AllFields(task), Was: wire.Fields{}})
	}
	tx.Plan.LastNumber += len(made)
	store.Insert(tx, made)
	mentions := mentioner{tx: tx}
	for _, task := range made {
		if task.Origin != nil && task.Origin.Intake != "" { // a stranger mentions nobody
			continue
		}
		if err := mentions.note(task.ID, "", task.Description); err != nil {
			return err
		}
	}
	return insertEdges(tx, made...)
}
