package team

import (
	"bytes"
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
	reader := cmp.Or(in.To, by.Name)
	for {
		rows, more, err := db.SelectPage[messageRow](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes}, `
			SELECT body -> 'data' AS message FROM events
			WHERE plan_id = $1 AND seq > $2 AND `+isMessage+`
			  AND ($3 OR body -> 'data' ->> 'to' = $4 OR body -> 'data' ->> 'to' = '' AND body -> 'data' ->> 'from' <> $4)
			ORDER BY seq LIMIT $5`, planID, in.Since, in.All, reader, limit+1)
		if list = pager.ListOf(rows, more, messageRow.message, messageRow.seq); err != nil || len(rows) > 0 {
			return list, err
		}
		in.Since = max(in.Since, follower.Seq())
		err = follower.SkipTo(waiting, mayBeFor(reader, in.All))
		if waiting.Err() != nil {
			return list, nil
		}
		if err != nil {
			return list, err
		}
	}
}

// mayBeFor returns a test that every message for a reader passes, and few other events. It decodes nothing, since a
// thousand readers may each put it to one event.
func mayBeFor(reader string, all bool) func(feed.Entry) bool {
	quoted, _ := wire.Encode(reader) // a string always encodes
	toReader, toEveryone := append([]byte(`"to":`), quoted...), []byte(`"to":""`)
	return func(e feed.Entry) bool {
		return slices.Contains(wire.MessageTypes, e.Type) && (all || bytes.Contains(e.JSON, toReader) || bytes.Contains(e.JSON, toEveryone))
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
