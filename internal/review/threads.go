package review

import (
	"cmp"
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/review/threads"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Threads returns all of a task's threads, oldest first, each at the place that its lines have in the query's commit.
func (s *Service) Threads(ctx context.Context, by auth.Actor, taskID string, query wire.ThreadQuery) (list wire.List[wire.Thread], err error) {
	q := s.db.With(ctx)
	task, err := store.Get(q, by, taskID)
	if err != nil {
		return list, err
	}
	list.Items, err = threads.List(q, task, threads.Filter{Commit: query.Commit, Open: query.Open})
	return list, err
}

// Thread returns one thread, at the place that its lines have in the work under review.
func (s *Service) Thread(ctx context.Context, by auth.Actor, id string) (wire.Thread, error) {
	q := s.db.With(ctx)
	row, err := s.findThread(ctx, by, id)
	if err != nil {
		return wire.Thread{}, err
	}
	task, err := store.Get(q, by, row.TaskID)
	if err != nil {
		return wire.Thread{}, err
	}
	list, err := threads.List(q, task, threads.Filter{ID: id})
	if len(list) == 0 {
		return wire.Thread{}, cmp.Or(err, error(fault.NotFound("thread")))
	}
	return list[0], err
}

// Reply adds a reply to a thread, resolved or not. A run's own token may, on its own task.
func (s *Service) Reply(ctx context.Context, by auth.Actor, id string, in wire.NewReply) (wire.ThreadReply, error) {
	return writeThread(ctx, s, by, id, func(tx *journal.Tx, task wire.Task, thread threads.Row) (wire.ThreadReply, error) {
		reply := wire.ThreadReply{ID: ident.New(), Body: in.Body, Author: by.Name, AuthorKind: by.Kind, CreatedAt: tx.Now}
		err := cmp.Or(input.CheckFilled("body", in.Body), input.CheckText("body", in.Body, threads.MaxTextBytes), tasks.CheckMayComment(by, task))
		if err != nil {
			return reply, err
		}
		if err := addReply(tx, thread, reply); err != nil {
			return reply, err
		}
		if err := tasks.NoteMentions(tx, task.ID, in.Body); err != nil {
			return reply, err
		}
		facts := factsOf(thread)
		facts.Body = in.Body
		return reply, tx.EmitData(wire.ThreadReplied, task.ID, facts)
	})
}

func addReply(tx *journal.Tx, thread threads.Row, reply wire.ThreadReply) error {
	var earlier int
	if _, err := tx.Find(&earlier, `SELECT coalesce(max(ordinal), 0) FROM thread_replies WHERE task_id = $1`, thread.TaskID); err != nil {
		return fault.While("counting the task's replies", err)
	}
	if earlier >= threads.MaxReplies {
		return fault.Invalid("body", "too_many", "would give the task's threads over %d replies; comment on the task instead", threads.MaxReplies)
	}
	// Whoever claimed an attempt speaks for the work, unless the thread is their own.
	err := tx.Exec(`
		INSERT INTO thread_replies (plan_id, task_id, thread_id, id, ordinal, body, author, author_kind, created_at, by_worker)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9,
			EXISTS (SELECT FROM runs WHERE task_id = $2 AND kind = 'work' AND (id = $10 OR claimer_id = $11 AND $12)))`,
		thread.PlanID, thread.TaskID, thread.ID, reply.ID, earlier+1, reply.Body, reply.Author, reply.AuthorKind, reply.CreatedAt,
		tx.By.RunID, tx.By.CredentialID, tx.By.RunID == "" && reply.Author != thread.Author)
	return fault.While("storing the reply", err)
}

// Resolve closes a thread, or opens it again. That is for whoever may approve the work. The second time changes nothing.
func (s *Service) Resolve(ctx context.Context, by auth.Actor, id string, in wire.ThreadPatch) (wire.Thread, error) {
	_, err := writeThread(ctx, s, by, id, func(tx *journal.Tx, task wire.Task, thread threads.Row) (none struct{}, _ error) {
		if err := tx.By.Has(wire.RoleMember); err != nil {
			return none, err
		}
		if _, err := tasks.Decide(tx, task, board.ResolveThread{}); err != nil {
			return none, err
		}
		wasResolved := thread.ResolvedBy != ""
		if in.Resolved.Or(wasResolved) == wasResolved {
			return none, nil
		}
		event, resolver := wire.ThreadReopened, ""
		if !wasResolved {
			event, resolver = wire.ThreadResolved, by.Name
		}
		if err := tx.Exec(`UPDATE threads SET resolved_by = $2 WHERE id = $1`, id, resolver); err != nil {
			return none, fault.While("resolving the thread", err)
		}
		return none, tx.EmitData(event, task.ID, factsOf(thread))
	})
	if err != nil {
		return wire.Thread{}, err
	}
	return s.Thread(ctx, by, id)
}

func factsOf(thread threads.Row) wire.ThreadEvent {
	return wire.ThreadEvent{ID: thread.ID, Path: thread.Path, Line: thread.Line, Count: 1, Finding: thread.Finding}
}

func (s *Service) findThread(ctx context.Context, by auth.Actor, id string) (threads.Row, error) {
	row, err := threads.Find(s.db.With(ctx), id)
	if err == nil && (row.ID == "" || !by.Sees(row.PlanID)) {
		return threads.Row{}, fault.NotFound("thread")
	}
	return row, err
}

// writeThread runs fn on a thread with its plan locked, for a member or the token of its task's own run.
func writeThread[T any](ctx context.Context, s *Service, by auth.Actor, id string, fn func(*journal.Tx, wire.Task, threads.Row) (T, error)) (none T, _ error) {
	found, err := s.findThread(ctx, by, id)
	if err != nil {
		return none, err
	}
	access := journal.Access{By: by, PlanID: found.PlanID, Role: wire.RoleMember}
	if by.TaskID == found.TaskID {
		access.Role = wire.RoleViewer
	}
	return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (T, error) {
		thread, err := threads.Find(tx, id)
		if thread.ID == "" {
			return none, cmp.Or(err, error(fault.NotFound("thread")))
		}
		task, err := tasks.Load(tx, thread.TaskID)
		if err != nil {
			return none, err
		}
		return fn(tx, task, thread)
	})
}
