package runs

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/runs/transcript"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// A place is how far a worker has read: in its plan's log for comments, and in its run's revisions for answers.
type place struct {
	Seq      int64 `json:"s"`
	Revision int64 `json:"r"`
}

// placeOf reads a cursor. The empty one is the moment of the claim.
func placeOf(cursor string, r head) (place, error) {
	at := place{Seq: r.StartSeq}
	if _, err := pager.Read(wire.Paging{Cursor: cursor}, &at); err != nil {
		return at, fault.Invalid("cursor", "invalid_cursor", "is not one that this run gave; pass the cursor of the last answer, or an empty one")
	}
	return at, nil
}

// unread returns the next of the comments that a run's worker has not written itself, and the seq to go on from.
func unread(q db.Reader, r head, seq int64) ([]wire.Comment, int64, error) {
	rows, err := store.RemarksAfter(q, r.TaskID, seq, r.ID, contextItems)
	comments := make([]wire.Comment, len(rows))
	for i, remark := range rows {
		comments[i], seq = remark.Comment(), remark.LastSeq()
	}
	return comments, seq, err
}

// Steering returns what people have said to a run since a cursor. If there is nothing yet it waits for something.
func (s *Service) Steering(ctx context.Context, by auth.Actor, id, cursor string, wait time.Duration) (news wire.Steering, _ error) {
	r, err := s.findOwn(ctx, by, id)
	if err != nil {
		return news, err
	}
	at, err := placeOf(cursor, r)
	if err != nil {
		return news, err
	}
	_, err = s.await(ctx, by, id, steeringBell(id), wait, func(r head) (_ bool, err error) {
		q, from := s.db.With(ctx), at.Seq
		if news.Comments, at.Seq, err = unread(q, r, from); err != nil {
			return false, err
		}
		// After the comments, so that the cursor passes no deletion that is not told.
		if news.Deleted, err = store.DeletedAfter(q, r.TaskID, from, pager.MaxItems); err != nil {
			return false, err
		}
		news.Answers, err = s.stepsOf(r).Answers(ctx, at.Revision, r.StepRevision)
		at.Revision = r.StepRevision
		news.Cursor, news.Ended = pager.Cursor(at), r.Ended
		return len(news.Comments)+len(news.Answers) > 0, err
	})
	return news, err
}

// MarkDelivered records that a run's agent has been given some comments, and adds them to its transcript.
func (s *Service) MarkDelivered(ctx context.Context, by auth.Actor, id string, in wire.DeliveredComments) error {
	r, err := s.findForRunner(ctx, by, id)
	if err != nil {
		return err
	}
	if err := checkCommentIDs(in.CommentIDs); err != nil {
		return err
	}
	at := place{Seq: math.MaxInt64}
	if in.Cursor != "" {
		if at, err = placeOf(in.Cursor, r); err != nil {
			return err
		}
	}
	return s.addOutput(ctx, by, r, func(tx *journal.Tx) error {
		remarks, err := store.RemarksNamed(tx, r.TaskID, r.StartSeq, in.CommentIDs)
		if err != nil {
			return err
		}
		var told wire.StepReport
		// A thread's id names all of its replies, the agent's own among them.
		notTold := func(remark store.CommentRow) bool { return remark.LastSeq() > at.Seq || remark.AuthorID == id }
		for _, remark := range slices.DeleteFunc(remarks, notTold) {
			stepID := fmt.Sprint("comment-", remark.LastSeq())
			told.Steps = append(told.Steps, wire.StepChange{ID: stepID, Kind: wire.StepPerson, Title: remark.Author, Text: remark.Body})
		}
		if err := transcript.Add(tx, id, told); err != nil {
			return err
		}
		return store.MarkDelivered(tx, r.TaskID, in.CommentIDs, at.Seq)
	})
}

func checkCommentIDs(ids []string) error {
	if len(ids) > wire.MaxStepsAtOnce {
		return fault.Invalid("comment_ids", "too_many", "has %d entries; send up to %d at a time", len(ids), wire.MaxStepsAtOnce)
	}
	if i := slices.IndexFunc(ids, func(id string) bool { return !ident.Valid(id) }); i >= 0 {
		return fault.Invalid(fmt.Sprintf("comment_ids[%d]", i), "invalid_value", "must be a comment's id, which is 12 hex digits")
	}
	return nil
}

func idsOf(comments []wire.Comment) []string {
	ids := make([]string, len(comments))
	for i, comment := range comments {
		ids[i] = comment.ID
	}
	return ids
}
