package documents

import (
	"cmp"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/wire"
)

const docFields = `plan_id, id, name, session, title, status, author, revision, text_revision, bytes, review, verdict, trusted_verdict,
	approved_revision, applied_revision, task_id, deleted, updated_by, writer_id, created_at, updated_at`

type row struct {
	PlanID           string                    `db:"plan_id"`
	ID               string                    `db:"id"`
	Name             string                    `db:"name"`
	Session          *string                   `db:"session"`
	Title            string                    `db:"title"`
	Status           string                    `db:"status"`
	Author           string                    `db:"author"`
	Revision         int                       `db:"revision"`
	TextRevision     int                       `db:"text_revision"`
	Bytes            int                       `db:"bytes"`
	Review           wire.ReviewState          `db:"review"`
	Verdict          db.JSON[*wire.DocVerdict] `db:"verdict"`
	TrustedVerdict   bool                      `db:"trusted_verdict"`
	ApprovedRevision int                       `db:"approved_revision"`
	AppliedRevision  int                       `db:"applied_revision"`
	TaskID           *string                   `db:"task_id"`
	Deleted          bool                      `db:"deleted"`
	UpdatedBy        string                    `db:"updated_by"`
	WriterID         string                    `db:"writer_id"`
	CreatedAt        time.Time                 `db:"created_at"`
	UpdatedAt        time.Time                 `db:"updated_at"`
}

// private reports whether it is a session plan that has not been approved.
func (r row) private() bool { return strings.HasPrefix(r.Name, sessionPrefix) }

// Size implements db.Sized.
func (r row) Size() int { return verdictSize(r.Verdict.V) }

func verdictSize(v *wire.DocVerdict) int {
	if v == nil {
		return 0
	}
	return len(v.Comment)
}

func (r row) info() wire.DocInfo {
	return wire.DocInfo{
		ID: r.ID, PlanID: r.PlanID, Name: r.Name, Title: r.Title, Revision: r.Revision, Status: r.Status,
		Author: cmp.Or(r.Author, r.UpdatedBy), UpdatedBy: r.UpdatedBy, Bytes: r.Bytes, Review: r.Review, Verdict: r.Verdict.V,
		ApprovedRevision: r.ApprovedRevision, AppliedRevision: r.AppliedRevision, TaskID: r.TaskID,
		SessionPlan: r.private(), Deleted: r.Deleted, CreatedAt: r.CreatedAt.UTC(), UpdatedAt: r.UpdatedAt.UTC(),
	}
}
