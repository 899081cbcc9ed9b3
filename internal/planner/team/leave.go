package team

import (
	"context"
	"fmt"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/agents"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// hasWork is SQL for the tasks that $1 has yet to do.
const hasWork = `assignee = $1 AND assignee <> '' AND state <> 'done' AND NOT archived AND state <> 'review'`

// Leave takes an agent out of the registry, and frees its tasks in each plan that the actor may write to.
// Its open runs go on. It leaves last, so that a call that is cut off can be made again.
func (s *Service) Leave(ctx context.Context, by auth.Actor, name string) (wire.Leaver, error) {
	name, err := agents.EntryFor(by, name)
	leaver := wire.Leaver{Name: name, Freed: []string{}}
	if err != nil {
		return leaver, err
	}
	if found, err := s.db.Find(ctx, new(bool), `SELECT true FROM agents WHERE name = $1`, leaver.Name); err != nil {
		return leaver, err
	} else if !found {
		return leaver, fault.NotFound("agent")
	}
	var planIDs []string
	if err := s.db.Select(ctx, &planIDs, `SELECT DISTINCT plan_id FROM tasks WHERE `+hasWork, leaver.Name); err != nil {
		return leaver, err
	}
	// No one key can stand for several writes, and these do nothing when repeated.
	ctx = journal.WithKey(ctx, "", nil)
	for _, planID := range planIDs {
		for more := by.Can(wire.RoleMember, planID) == nil; more; {
			access := member(by, planID)
			access.EvenArchived = true
			freed, err := journal.Write(ctx, s.journal, access, func(tx *journal.Tx) ([]string, error) { return free(tx, leaver.Name) })
			if err != nil {
				return leaver, err
			}
			leaver.Freed, more = append(leaver.Freed, freed...), len(freed) == board.MaxBatch
		}
	}
	return leaver, s.db.Exec(ctx, `DELETE FROM agents WHERE name = $1`, leaver.Name)
}

func free(tx *journal.Tx, name string) (ids []string, err error) {
	if tx.Plan.Archived {
		return nil, nil
	}
	err = tx.Select(&ids, `SELECT id FROM tasks WHERE `+hasWork+` AND plan_id = $2 ORDER BY number LIMIT $3`, name, tx.Plan.ID, board.MaxBatch)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	amendments := make([]wire.Amendment, len(ids))
	for i, id := range ids {
		amendments[i] = wire.Amendment{TaskID: id, Assignee: new("")}
	}
	freed, err := tasks.Amend(tx, amendments, nil)
	for _, task := range freed {
		post(tx, wire.Message{Type: wire.StatusUpdate, TaskID: task.ID, Body: fmt.Sprintf("%s has left, so #%d is free to take", name, task.Number)})
	}
	return ids, err
}
