package tasks

import (
	"cmp"
	"context"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// likeness returns the fields that a copy takes from a task. What directs a runner is left to the other
// plan's defaults unless the copier may set it there.
func likeness(tx *journal.Tx, task wire.Task) wire.TaskFields {
	fields := wire.TaskFields{
		Title: wire.Set(task.Title), Description: wire.Set(task.Description), Labels: wire.Set(task.Labels),
		Priority: wire.Set(task.Priority), Effort: wire.Set(task.Effort), Capabilities: wire.Set(task.Capabilities),
		Metadata: wire.Set(task.Metadata), Resources: wire.Set(task.Resources), Planning: wire.Set(task.Planning),
	}
	if tx.By.Trusted() {
		fields.Workspace, fields.Paths, fields.Check = wire.Set(task.Workspace), wire.Set(task.Paths), wire.Set(task.Check)
		fields.NeedsReview, fields.MaxRetries, fields.MaxRuntimeS = wire.Set(task.NeedsReview), wire.Set(task.MaxRetries), wire.Set(task.MaxRuntimeS)
	}
	return fields
}

// Copy adds a task like another to a plan, with its attachments. Its comments, runs and relations stay behind.
func (s *Service) Copy(ctx context.Context, by auth.Actor, id string, to wire.Transfer) (wire.Task, error) {
	source, err := s.toTransfer(ctx, by, id, to)
	if err != nil {
		return source, err
	}
	return journal.Write(ctx, s.journal, journal.Access{By: by, PlanID: to.PlanID, Role: wire.RoleMember}, func(tx *journal.Tx) (wire.Task, error) {
		return copyOf(tx, source)
	})
}

func (s *Service) toTransfer(ctx context.Context, by auth.Actor, id string, to wire.Transfer) (wire.Task, error) {
	source, err := s.Get(ctx, by, id)
	if err != nil {
		return source, err
	}
	if err := by.Can(wire.RoleMember, source.PlanID); err != nil {
		return source, err
	}
	if _, err = journal.ReadPlan(ctx, s.db.Querier, by, to.PlanID); fault.Is(err, fault.KindNotFound) {
		err = fault.Invalid("plan_id", "unknown_plan", "must be the id of a plan that you can write to")
	}
	return source, err
}

func copyOf(tx *journal.Tx, source wire.Task) (wire.Task, error) {
	fields := likeness(tx, source)
	fields.Assignee = wire.Set(source.Assignee)
	if source.Due != nil {
		fields.Due = wire.Set(*source.Due)
	}
	// An agent could otherwise finish gated work by copying it into done.
	if column, err := tx.Plan.Columns.Find("status", source.Status); err == nil && tx.By.Trusted() {
		fields.Status = wire.Set(column.ID)
	}
	made, err := create(tx, []wire.BatchTask{{TaskFields: fields}}, unblamed)
	if err != nil {
		return source, err
	}
	return made[0], tx.Exec(`
		INSERT INTO attachments (plan_id, task_id, id, name, media_type, content, author, created_at)
		SELECT $1, $2, id, name, media_type, content, author, created_at FROM attachments WHERE task_id = $3`, tx.Plan.ID, made[0].ID, source.ID)
}

// Transfer moves a task to another plan: it copies it, and then archives it with a link to the copy. The two
// plans are never locked together. If it is cut short between them, or repeated, it makes no second copy.
func (s *Service) Transfer(ctx context.Context, by auth.Actor, id string, to wire.Transfer) (wire.Task, error) {
	source, err := s.toTransfer(ctx, by, id, to)
	if err != nil {
		return source, err
	}
	if to.PlanID == source.PlanID {
		return source, fault.Invalid("plan_id", "invalid_value", "is the plan that the task is in; choose another")
	}
	if home, err := journal.ReadPlan(ctx, s.db.Querier, by, source.PlanID); err != nil || home.Archived {
		return source, cmp.Or(err, error(fault.Conflict("plan_archived", "the plan is archived; restore it first")))
	}
	copied, err := journal.Write(ctx, s.journal, journal.Access{By: by, PlanID: to.PlanID, Role: wire.RoleMember}, func(tx *journal.Tx) (wire.Task, error) {
		// A finished move counts until its source is restored.
		var earlier string
		_, err := tx.Find(&earlier, `
			SELECT task_id FROM transfers
			WHERE source_id = $1 AND plan_id = $2 AND (NOT finished OR (SELECT archived FROM tasks WHERE id = $1))`, id, tx.Plan.ID)
		if err == nil && earlier != "" {
			return Lock(tx, earlier)
		}
		if err := cmp.Or(err, checkLive(source)); err != nil {
			return source, err
		}
		made, err := copyOf(tx, source)
		if err == nil {
			err = remark(tx, made, "", "Moved here from [a card in another plan](./"+id+"), which keeps its comments and history.")
		}
		if err != nil {
			return made, err
		}
		return made, tx.Exec(`
			INSERT INTO transfers (plan_id, task_id, source_id, finished) VALUES ($1, $2, $3, false)
			ON CONFLICT (source_id, plan_id) DO UPDATE SET task_id = $2, finished = false`, tx.Plan.ID, made.ID, id)
	})
	if err != nil {
		return copied, err
	}
	_, err = s.shelve(journal.WithKey(ctx, "", nil), by, Ref{ID: id}, func(tx *journal.Tx, task *wire.Task) error {
		var first bool
		err := tx.ExecReturning(&first, `UPDATE transfers SET finished = true WHERE source_id = $1 AND task_id = $2 AND NOT finished RETURNING true`, id, copied.ID)
		if err != nil || !first {
			return err
		}
		if err := remark(tx, *task, "", "Moved to [a card in another plan](./"+copied.ID+")."); err != nil {
			return err
		}
		return archive(tx, task)
	})
	return copied, err
}

// CopyAll fills a new plan with the unarchived tasks of another, as they would start: in the first column, with
// their dependencies and subtasks, and with no assignee or due date.
func CopyAll(tx *journal.Tx, from journal.Plan) error {
	var rows []row
	err := tx.Select(&rows, `SELECT `+allFields+` FROM tasks t WHERE t.plan_id = $1 AND t.number > 0 AND NOT t.archived ORDER BY t.number LIMIT $2`, from.ID, board.MaxBatch+1)
	if err != nil || len(rows) == 0 {
		return err
	}
	if len(rows) > board.MaxBatch {
		return fault.Invalid("tasks", "too_many", "cannot be copied from a plan that has more than %d; copy the plan without them", board.MaxBatch)
	}
	copied := map[string]bool{}
	for _, r := range rows {
		copied[r.ID] = true
	}
	batch := make([]wire.BatchTask, len(rows))
	for i, task := range tasksOf(rows) {
		batch[i] = wire.BatchTask{Key: task.ID, TaskFields: likeness(tx, task)}
		batch[i].Deps = wire.Set(slices.DeleteFunc(task.Deps, func(id string) bool { return !copied[id] }))
		if task.ParentID != nil && copied[*task.ParentID] {
			batch[i].ParentID = wire.Set(*task.ParentID)
		}
	}
	_, err = create(tx, batch, unblamed)
	return err
}
