package documents

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

var asksForReview = regexp.MustCompile(`(?i)^\s*((in|needs|pending|ready[ _-]for)[ _-])?review\s*$`).MatchString

// RequestReview marks a document as ready for a person. It hands nothing over by itself.
func (s *Service) RequestReview(ctx context.Context, by auth.Actor, ref Ref, in wire.ReviewRequest) (wire.DocInfo, error) {
	return compose(ctx, s, by, ref.PlanID, func(tx *journal.Tx) (wire.DocInfo, error) {
		r, err := live(tx, by, ref)
		if err != nil || r.Review == wire.ReviewApproved {
			return r.info(), err
		}
		r.Status = statusReview
		err = submit(tx, &r, in.TaskID)
		return r.info(), err
	})
}

// submit puts a document up for review, as the plan of the planning task that the writer is running, if any.
func submit(tx *journal.Tx, r *row, taskID string) error {
	task, err := planningTask(tx, taskID)
	if err != nil {
		return err
	}
	if task.ID != "" {
		if r.TaskID != nil && *r.TaskID != task.ID {
			return fault.Conflict("doc_taken", "%s is the plan of another task; write this task's plan under a new name", r.Name)
		}
		if err := withdraw(tx, task, *r); err != nil {
			return err
		}
		r.TaskID = &task.ID
		if err := tasks.LinkPlan(tx, task, r.Name); err != nil {
			return err
		}
	}
	r.Review = wire.ReviewRequested
	return store(tx, r, wire.DocReviewRequested)
}

// judge records a verdict on the text that the reviewer read.
func judge(tx *journal.Tx, r *row, read int, approved bool, comment string) error {
	if !tx.By.Trusted() && !tx.Plan.Policy.AgentsApprove {
		return fault.Forbidden("forbidden", "only people and admin tokens review in this plan; an admin can set agents_approve")
	}
	if err := cmp.Or(checkRead(*r, read), input.CheckText("comment", comment, board.MaxReportBytes)); err != nil {
		return err
	}
	r.Review, r.Status = wire.ReviewChangesRequested, statusChangesRequested
	if approved {
		if err := checkNotOwn(tx, *r); err != nil {
			return err
		}
		r.Review, r.Status, r.ApprovedRevision = wire.ReviewApproved, statusApproved, read
	} else if r.ApprovedRevision >= r.TextRevision {
		r.ApprovedRevision = 0
	}
	r.TrustedVerdict = tx.By.Trusted()
	r.Verdict.V = &wire.DocVerdict{Approved: approved, Revision: read, By: tx.By.Name, Comment: comment, At: tx.Now}
	return tx.Exec(`UPDATE doc_revisions SET verdict = $3 WHERE doc_id = $1 AND revision = $2`, r.ID, read, r.Verdict)
}

// checkRead accepts a revision whose text is still the document's.
func checkRead(r row, read int) error {
	if err := checkRevision(r, "revision", read); err != nil || read >= r.TextRevision {
		return err
	}
	return versionConflict(r, read)
}

// checkNotOwn keeps an agent from approving what it wrote, itself or through a run that it claimed.
func checkNotOwn(tx *journal.Tx, r row) (err error) {
	if tx.By.Trusted() {
		return nil
	}
	own := r.WriterID == tx.By.CredentialID
	if !own {
		_, err = tx.Find(&own, `SELECT claimer_id = $2 FROM runs WHERE id = $1`, r.WriterID, tx.By.CredentialID)
	}
	if own {
		return fault.Forbidden("own_work", "this token wrote the text, so it cannot approve it; have someone else review it")
	}
	return err
}

// RequestChanges sends a document back with a comment, and with it a planning task that waits in review.
func (s *Service) RequestChanges(ctx context.Context, by auth.Actor, ref Ref, in wire.DocChangeRequest) (wire.DocInfo, error) {
	return journal.Write(ctx, s.journal, member(by, ref.PlanID), func(tx *journal.Tx) (info wire.DocInfo, err error) {
		r, err := live(tx, by, ref)
		if err := cmp.Or(err, input.CheckFilled("comment", in.Comment)); err != nil {
			return info, err
		}
		if err := judge(tx, &r, cmp.Or(in.Revision, r.Revision), false, in.Comment); err != nil {
			return info, err
		}
		if err := store(tx, &r, wire.DocChangesRequested); err != nil || r.TaskID == nil {
			return r.info(), err
		}
		return r.info(), tasks.ReturnPlan(tx, *r.TaskID, r.Name, in.Comment)
	})
}

// Await returns a document's standing. While it is up for review, it waits up to waitS seconds for the
// verdict, or until ctx ends.
func (s *Service) Await(ctx context.Context, by auth.Actor, ref Ref, waitS float64) (wire.DocInfo, error) {
	if err := input.CheckWait(waitS); err != nil {
		return wire.DocInfo{}, err
	}
	if waitS == 0 {
		r, err := s.read(ctx, by, ref)
		return r.info(), err
	}
	follower, err := s.feed.Follow(ctx, by, ref.PlanID, feed.Position{}) // first, so that no verdict slips between
	if err != nil {
		return wire.DocInfo{}, err
	}
	defer follower.Close()
	waiting, stop := context.WithTimeout(ctx, time.Duration(waitS*float64(time.Second)))
	defer stop()
	r, err := s.read(ctx, by, ref)
	for err == nil && r.Review == wire.ReviewRequested && !r.Deleted {
		if err = follower.SkipTo(waiting, aboutDocs); waiting.Err() != nil {
			return r.info(), nil
		}
		if err == nil {
			// By id, since approval gives a session plan its name.
			_, err = s.db.Find(ctx, &r, `SELECT `+docFields+` FROM docs WHERE id = $1`, r.ID)
		}
	}
	return r.info(), err
}

func aboutDocs(e feed.Entry) bool {
	return e.Type == wire.SessionPlanUpdated || strings.HasPrefix(string(e.Type), "doc.")
}
