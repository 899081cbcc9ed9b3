package team

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// isMessage is the condition of the index events_messages.
const isMessage = `type IN ('task_offer', 'task_bid', 'task_assignment', 'resource_request', 'resource_grant', 'status_update', 'plan_proposal')`

// post puts a message in the log. One with no sender is the server's.
func post(tx *journal.Tx, m wire.Message) wire.Message {
	m.ID, m.Seq, m.From, m.At = cmp.Or(m.ID, ident.New()), tx.Plan.Seq+1, cmp.Or(m.From, auth.Server.Name), tx.Now
	_ = tx.EmitData(m.Type, m.TaskID, m) // its one number came from JSON
	return m
}

func tellAssigned(tx *journal.Tx, task wire.Task, negotiationID, why string) {
	post(tx, wire.Message{
		Type: wire.TaskAssignment, To: task.Assignee, TaskID: task.ID, NegotiationID: negotiationID,
		Body: fmt.Sprintf("#%d %s is yours: %s", task.Number, say.Quote(task.Title), why),
	})
}

type messageRow struct {
	Message db.JSON[wire.Message] `db:"message"`
}

func (r messageRow) Size() int             { return len(r.Message.V.Body) }
func (r messageRow) message() wire.Message { return r.Message.V }
func (r messageRow) seq() int64            { return r.Message.V.Seq }

// Messages returns a page of messages, oldest first. If it is empty it waits, until the time is up or ctx ends.
func (s *Service) Messages(ctx context.Context, by auth.Actor, planID string, in wire.MessageFilter, paging wire.Paging) (list wire.List[wire.Message], err error) {
	limit, err := pager.Read(paging, &in.Since)
	if err := cmp.Or(err, input.CheckStorable("to", in.To)); err != nil {
		return list, err
	}
	if err := input.CheckWait(in.WaitS); err != nil {
		return list, err
	}
	follower, err := s.feed.Follow(ctx, by, planID, feed.Position{}) // first, so that no message slips between
	if err != nil {
		return list, err
	}
	defer follower.Close()
	waiting, stop := context.WithTimeout(ctx, time.Duration(in.WaitS*float64(time.Second)))
	defer stop()
	for {
		rows, more, err := db.SelectPage[messageRow](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes}, `
			SELECT body -> 'data' AS message FROM events
			WHERE plan_id = $1 AND seq > $2 AND `+isMessage+`
			  AND ($3 OR body -> 'data' ->> 'to' = $4 OR body -> 'data' ->> 'to' = '' AND body -> 'data' ->> 'from' <> $4)
			ORDER BY seq LIMIT $5`, planID, in.Since, in.All, cmp.Or(in.To, by.Name), limit+1)
		if list = pager.ListOf(rows, more, messageRow.message, messageRow.seq); err != nil || len(rows) > 0 {
			return list, err
		}
		in.Since = max(in.Since, follower.Seq())
		for news := false; !news; {
			had := follower.Seq()
			batch, err := follower.Next(waiting)
			if waiting.Err() != nil {
				return list, nil
			}
			if err != nil {
				return list, err
			}
			news = slices.ContainsFunc(batch.After(had), func(e feed.Entry) bool { return slices.Contains(wire.MessageTypes, e.Type) })
		}
	}
}

// LatestMessages returns the last few messages of a plan, newest first.
func (s *Service) LatestMessages(ctx context.Context, by auth.Actor, planID string, limit int) ([]wire.Message, error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return nil, err
	}
	rows, _, err := db.SelectPage[messageRow](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes}, `
		SELECT body -> 'data' AS message FROM events WHERE plan_id = $1 AND `+isMessage+` ORDER BY seq DESC LIMIT $2`, planID, limit)
	return pager.ListOf(rows, false, messageRow.message, messageRow.seq).Items, err
}
