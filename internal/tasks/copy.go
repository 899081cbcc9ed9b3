package tasks

import (
	"context"
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// copiedFields returns the fields that a copy takes from a task: all but its links to others, and its milestone. What directs a runner is
// left to the other plan's defaults unless the copier may set it there.
func copiedFields(tx *journal.Tx, task wire.Task) wire.TaskFields {
	fields := board.FieldsOf(task)
	fields.Deps, fields.ParentID, fields.MilestoneID = wire.Optional[[]string]{}, wire.Optional[string]{}, wire.Optional[string]{}
	if !tx.By.Trusted() {
		return board.WithoutOrders(fields)
	}
	return fields
}

// Copy adds a task like another to a plan, with its attachments. Its comments, runs and relations stay behind.
func (s *Service) Copy(ctx context.Context, by auth.Actor, id string, to wire.Transfer) (wire.Task, error) {
	if _, err := s.checkCopy(ctx, by, id, to); err != nil {
		return wire.Task{}, err
	}
	return journal.Write(ctx, s.journal, asMember(by, to.PlanID), func(tx *journal.Tx) (wire.Task, error) {
		source, err := loadOriginal(tx, id)
		if err != nil {
			return wire.Task{}, err
		}
		start := blankPattern(tx)
		if tx.By.Trusted() { // an agent's copy has lost its gate, so it must not look finished
			start.column = tx.Plan.Columns.Matching(source.column)
		}
		return addCopy(tx, start, source.Task)
	})
}

// checkCopy returns the plan that a task is to be copied to, if the actor may write to it and to the task.
func (s *Service) checkCopy(ctx context.Context, by auth.Actor, id string, to wire.Transfer) (journal.Plan, error) {
	homeID, err := s.planOf(ctx, by, id)
	if err != nil {
		return journal.Plan{}, err
	}
	home, err := journal.ReadPlanAs(ctx, s.db.Querier, by, wire.RoleMember, homeID)
	if err != nil {
		return journal.Plan{}, err
	}
	plan, err := journal.ReadPlanAs(ctx, s.db.Querier, by, wire.RoleMember, to.PlanID)
	if fault.Is(err, fault.KindNotFound) {
		err = fault.Invalid("plan_id", "unknown_plan", "must be the id of a plan that you can write to")
	}
	if err == nil && plan.ID != home.ID {
		err = by.CanCopyOut(home.ID, home.Private)
	}
	return plan, err
}

// original is a task of any plan that is being copied, and the column that it has there.
type original struct {
	wire.Task
	column wire.Column
}

func loadOriginal(tx *journal.Tx, id string) (original, error) {
	task, err := store.Find(tx, id)
	if err != nil {
		return original{}, err
	}
	if task.ID == "" {
		return original{}, fault.NotFound("task")
	}
	var columns db.JSON[board.Columns]
	if _, err := tx.Find(&columns, `SELECT columns FROM plans WHERE id = $1`, task.PlanID); err != nil {
		return original{}, fault.While("reading the columns of the task's plan", err)
	}
	column, found := columns.V.ByID(task.ColumnID)
	if !found { // an implicit one, which went with its last task
		column = wire.Column{Name: task.Status, Kind: board.KindByName(task.Status)}
	}
	return original{task, column}, nil
}

func addCopy(tx *journal.Tx, start pattern, source wire.Task) (wire.Task, error) {
	made, err := createCopies(tx, start, []wire.BatchTask{{TaskFields: copiedFields(tx, source)}}, []wire.Task{source})
	if err != nil {
		return wire.Task{}, err
	}
	return made[0], copyAttachments(tx, source.ID, made[0].ID)
}

// createCopies is createFrom for the copies of some tasks. What came from outside the team still says so.
func createCopies(tx *journal.Tx, start pattern, copies []wire.BatchTask, sources []wire.Task) ([]wire.Task, error) {
	for i, source := range sources {
		if !board.AwaitsPerson(source) {
			continue
		}
		if backlog, found := tx.Plan.Columns.Backlog(); found {
			copies[i].Status = wire.Set(backlog.Name)
		} else if !tx.By.Trusted() {
			return nil, ErrNoBacklog
		}
	}
	if err := copyMilestones(tx, copies, sources); err != nil {
		return nil, err
	}
	made, err := draft(tx, start, copies, unblamed)
	if err != nil {
		return nil, err
	}
	for i, source := range sources {
		made[i].BudgetUSD = source.BudgetUSD // even an agent's copy, since a budget only forbids
		if from := source.Origin; from != nil {
			made[i].Origin = &wire.Origin{URL: from.URL, Key: from.Key, Intake: from.Intake, Count: from.Count, LastAt: from.LastAt}
		}
	}
	return enter(tx, made, func(i int) string { return say.Quote(copies[i].Key) }, unblamed)
}

func copyAttachments(tx *journal.Tx, fromID, toID string) error {
	err := tx.Exec(`
		INSERT INTO attachments (plan_id, task_id, id, name, media_type, content, author, created_at)
		SELECT $1, $2, id, name, media_type, content, author, created_at FROM attachments WHERE task_id = $3
		ON CONFLICT DO NOTHING`, tx.Plan.ID, toID, fromID)
	return fault.While("copying the task's files", err)
}

// CopyAll fills a new plan with the unarchived tasks of another, as they would start: in the first column, with
// their dependencies and subtasks, and with no assignee or due date.
func CopyAll(tx *journal.Tx, from journal.Plan) error {
	tasks, err := store.Select(tx, store.AllFields, `t.plan_id = $1 AND NOT t.archived ORDER BY t.number LIMIT $2`, from.ID, board.MaxBatch+1)
	if err != nil || len(tasks) == 0 {
		return err
	}
	if len(tasks) > board.MaxBatch {
		return fault.Invalid("tasks", "too_many", "cannot be copied from a plan that has more than %d; copy the plan without them", board.MaxBatch)
	}
	copied := map[string]bool{}
	for _, task := range tasks {
		copied[task.ID] = true
	}
	copies := make([]wire.BatchTask, len(tasks))
	for i, task := range tasks {
		task.Assignee, task.Due = "", nil
		fields := copiedFields(tx, task)
		fields.Deps = wire.Set(slices.DeleteFunc(task.Deps, func(id string) bool { return !copied[id] }))
		if task.ParentID != nil && copied[*task.ParentID] {
			fields.ParentID = wire.Set(*task.ParentID)
		}
		copies[i] = wire.BatchTask{Key: task.ID, TaskFields: fields}
	}
	_, err = createCopies(tx, blankPattern(tx), copies, tasks)
	return err
}
