// Package purge removes a plan or a task for good.
package purge

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// chunk keeps each statement within the database's patience.
const chunk = 1000

// Service purges.
type Service struct {
	journal *journal.Journal
	auth    *auth.Service
	queries *queries.Service
}

// New returns a Service.
func New(j *journal.Journal, a *auth.Service, q *queries.Service) *Service {
	return &Service{journal: j, auth: a, queries: q}
}

// ofTasks remove what some tasks hold. The tables that are not named here follow their task's row by themselves.
var ofTasks = []string{
	`DELETE FROM run_logs WHERE run_id = ANY (ARRAY(SELECT id FROM runs WHERE task_id = ANY ($1)))`,
	`DELETE FROM artifacts WHERE run_id = ANY (ARRAY(SELECT id FROM runs WHERE task_id = ANY ($1)))`,
	`DELETE FROM runs WHERE task_id = ANY ($1)`,
	`DELETE FROM comments WHERE task_id = ANY ($1)`,
	`DELETE FROM task_deps WHERE task_id = ANY ($1)`,
	`DELETE FROM proposed_tasks WHERE task_id = ANY ($1)`,
	`UPDATE forge_issues SET (base_title, base_body, title, body) = ('', '', '', '') WHERE task_id = ANY ($1)`,
	`UPDATE tasks SET parent_id = NULL WHERE id = ANY ($1) AND parent_id IS NOT NULL`,
}

const deleteTasks = `DELETE FROM tasks WHERE id = ANY ($1)`

func run(tx *journal.Tx, arg any, statements ...string) error {
	for _, statement := range statements {
		if err := tx.Exec(statement, arg); err != nil {
			return err
		}
	}
	return nil
}

// write runs a purge as an admin of the plan. A repeat finds nothing to purge, so its key is then asked for alone.
func (s *Service) write(ctx context.Context, by auth.Actor, planID string, found error, purge func(*journal.Tx) error) error {
	err := found
	if err == nil {
		access := journal.AsAdmin(by, planID)
		access.Long = true
		_, err = journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (struct{}, error) { return struct{}{}, purge(tx) })
	}
	if fault.Is(err, fault.KindNotFound) {
		return journal.Do(ctx, s.journal, by, func(*journal.Tx) error { return err })
	}
	return err
}

// Task deletes a task with all that it holds, and blanks its events in place.
func (s *Service) Task(ctx context.Context, by auth.Actor, id string) error {
	task, err := s.queries.Task(ctx, by, id)
	return s.write(ctx, by, task.PlanID, err, func(tx *journal.Tx) error {
		task, err := tasks.Load(tx, id)
		if err != nil || task.ID == "" {
			return cmp.Or(err, error(fault.NotFound("task")))
		}
		var workers []string
		if err := tx.Select(&workers, `SELECT unnest(ARRAY[id, claimer_id]) FROM runs WHERE task_id = $1`, id); err != nil {
			return err
		}
		for _, step := range []func() error{
			func() error { return tasks.Unlink(tx, task) },
			tx.Spill, // writes before this one in its transaction may have told of the task too
			func() error { return leaveTombstones(tx, id) },
			func() error { return forgetElsewhere(tx, id) },
			func() error { return blank(tx, id) },
			func() error { return run(tx, []string{id}, append(slices.Clip(ofTasks), deleteTasks)...) },
			func() error { return tx.VoidAnswers(workers) },
			func() error {
				return auth.Record(tx.Exec, tx.By, auth.Act{Action: "task.purged", Subject: board.Ref(task.Number), PlanID: task.PlanID})
			},
		} {
			if err := step(); err != nil {
				return err
			}
		}
		tx.Emit(wire.Event{Type: wire.TaskPurged, TaskID: id})
		return nil
	})
}

// leaveTombstones keeps the documents that list a task from making it again.
func leaveTombstones(tx *journal.Tx, id string) error {
	var lines []struct {
		DocID string `db:"source"`
		Title string `db:"title"`
	}
	if err := tx.Select(&lines, `SELECT source, memo ->> 'title' AS title FROM proposed_tasks WHERE task_id = $1`, id); err != nil {
		return err
	}
	for _, line := range lines {
		err := tx.Exec(`UPDATE docs SET purged = purged || $3::text WHERE id = $1 AND plan_id = $2`, line.DocID, tx.Plan.ID, proposal.Tombstone(line.Title))
		if err != nil {
			return err
		}
	}
	return nil
}

// forgetElsewhere removes the copies of a task's text, and the links to it, that belong to its plan.
func forgetElsewhere(tx *journal.Tx, id string) error {
	for _, statement := range []string{
		`UPDATE docs SET task_id = NULL WHERE plan_id = $1 AND task_id = $2`,
		`UPDATE visits SET task_id = '' WHERE plan_id = $1 AND task_id = $2`,
		`DELETE FROM negotiations WHERE plan_id = $1 AND body::text LIKE '%"task_id":"' || $2 || '"%'`,
		// Without its lease, a dispatcher cannot queue what it read before the purge.
		`UPDATE webhooks SET lease = '', lease_until = '-infinity' WHERE plan_id = $1 AND $2 <> ''`,
		// A digest names cards by their titles alone.
		`DELETE FROM deliveries WHERE webhook_id = ANY (ARRAY(SELECT id FROM webhooks WHERE plan_id = $1))
		    AND (seq = 0 OR seq = ANY (ARRAY(SELECT seq FROM events WHERE task_id = $2)))`,
	} {
		if err := tx.Exec(statement, tx.Plan.ID, id); err != nil {
			return err
		}
	}
	return nil
}

// blank leaves each of a task's events its seq, its time and its actor.
func blank(tx *journal.Tx, id string) error {
	for after := int64(0); ; {
		var events, bodies []string
		var seqs []int64
		if err := tx.Select(&events, `SELECT body FROM events WHERE task_id = $1 AND seq > $2 ORDER BY seq LIMIT 100`, id, after); err != nil || len(events) == 0 {
			return err
		}
		for _, body := range events {
			var event wire.Event
			if err := json.Unmarshal([]byte(body), &event); err != nil {
				return err
			}
			event.Type, event.Set, event.Was, event.Data = wire.TaskBlanked, nil, nil, nil
			blanked, _ := wire.Encode(event) // it has just been decoded
			seqs, bodies, after = append(seqs, event.Seq), append(bodies, string(blanked)), event.Seq
		}
		err := tx.Exec(`
			UPDATE events SET type = $2, (body, bytes) = (SELECT b::json, octet_length(b) FROM (SELECT ($4::text[])[array_position($3::bigint[], seq)]) AS blank (b))
			WHERE plan_id = $1 AND seq = ANY ($3)`, tx.Plan.ID, wire.TaskBlanked, seqs, bodies)
		if err != nil {
			return err
		}
	}
}
