package documents

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// The statuses that planboard itself gives a document.
const (
	statusDraft            = "draft"
	statusReview           = "review"
	statusApproved         = "approved"
	statusChangesRequested = "changes_requested"
)

func member(by auth.Actor, planID string) journal.Access {
	return journal.Access{By: by, PlanID: planID, Role: wire.RoleMember}
}

// compose is journal.Write for what a run's token may do too, for as long as its run lasts.
func compose[T any](ctx context.Context, s *Service, by auth.Actor, planID string, change func(*journal.Tx) (T, error)) (none T, _ error) {
	if !by.IsWorker() {
		return journal.Write(ctx, s.journal, member(by, planID), change)
	}
	return journal.Write(ctx, s.journal, journal.Access{By: by, PlanID: planID, Role: wire.RoleViewer}, func(tx *journal.Tx) (T, error) {
		task, err := tasks.Load(tx, by.TaskID)
		if err != nil {
			return none, err
		}
		if task.Run == nil || task.Run.ID != by.RunID {
			return none, board.RunEnded()
		}
		return change(tx)
	})
}

// Write makes a document's next revision, or its first. It brings back one that was deleted.
func (s *Service) Write(ctx context.Context, by auth.Actor, ref Ref, in wire.DocWrite) (wire.Doc, error) {
	return compose(ctx, s, by, ref.PlanID, func(tx *journal.Tx) (wire.Doc, error) {
		r, err := lookUp(tx, by, ref)
		if err != nil {
			return wire.Doc{}, err
		}
		if r.ID == "" {
			if err := checkName(ref.Name); err != nil {
				return wire.Doc{}, err
			}
		}
		if err := checkKnown(r, in.LastKnownRevision); err != nil {
			return wire.Doc{}, err
		}
		if (r.ID == "" || r.Deleted) && !in.Content.Given {
			return wire.Doc{}, fault.Invalid("content", "required", "is required, since there is no document called %s yet", say.Quote(ref.Name))
		}
		if r.ID == "" {
			r = blank(tx)
			r.Name = ref.Name
		}
		return revise(tx, r, in)
	})
}

func blank(tx *journal.Tx) row {
	return row{PlanID: tx.Plan.ID, ID: ident.New(), Status: statusDraft, Review: wire.ReviewDraft, CreatedAt: tx.Now}
}

// checkKnown guards against a lost update. A deleted document is also at revision 0.
func checkKnown(r row, known wire.Optional[int]) error {
	if known.Or(r.Revision) == r.Revision || known.Value == 0 && r.Deleted {
		return nil
	}
	return versionConflict(r, known.Value)
}

func versionConflict(r row, known int) error {
	if r.ID == "" {
		return fault.Conflict("version_conflict", "version conflict: you know revision %d, but the current revision is 0, since there is no such document; send 0 to create it", known)
	}
	return fault.Conflict("version_conflict", "version conflict: you know revision %d, but the current revision is %d, by %s; read it again, and repeat your change on that",
		known, r.Revision, r.UpdatedBy)
}

// revise stores the next revision. A new text needs a new approval; a new title or status does not.
func revise(tx *journal.Tx, r row, in wire.DocWrite) (doc wire.Doc, err error) {
	var was string
	if r.Revision > 0 {
		if was, err = textAt(tx, r, r.Revision); err != nil {
			return doc, err
		}
	}
	text := was
	if in.Content.Given {
		text = in.Content.Value
	}
	if err := input.CheckText("content", text, MaxBytes); err != nil {
		return doc, err
	}
	var stored *string
	if r.Revision++; text != was || r.Revision == 1 {
		if r.Title == outline.Title(was) { // nobody chose it
			r.Title = outline.Title(text)
		}
		if r.Review != wire.ReviewRequested {
			r.reopen()
		}
		stored, r.TextRevision, r.Bytes, r.WriterID = &text, r.Revision, len(text), tx.By.CredentialID
	}
	if err := cmp.Or(label(&r.Title, "title", in.Title), label(&r.Author, "author", in.Author), label(&r.Status, "status", in.Status)); err != nil {
		return doc, err
	}
	r.Title = cmp.Or(r.Title, outline.Title(text))
	r.Deleted, r.UpdatedBy = false, tx.By.Name
	if err := store(tx, &r, wire.DocUpdated); err != nil {
		return doc, err
	}
	err = tx.Exec(`
		INSERT INTO doc_revisions (plan_id, doc_id, revision, text_revision, content, bytes, title, status, author, written_by, writer_kind, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`,
		r.PlanID, r.ID, r.Revision, r.TextRevision, stored, r.Bytes, r.Title, r.Status, cmp.Or(r.Author, r.UpdatedBy), r.UpdatedBy, tx.By.Kind, tx.Now)
	if err == nil && asksForReview(in.Status.Value) && r.Review != wire.ReviewApproved {
		err = submit(tx, &r, "")
	}
	return wire.Doc{DocInfo: r.info(), Content: text}, err
}

// reopen makes a document a draft, and takes back a status that told of its review.
func (r *row) reopen() {
	if r.Review != wire.ReviewDraft && slices.Contains([]string{statusReview, statusApproved, statusChangesRequested}, r.Status) {
		r.Status = statusDraft
	}
	r.Review = wire.ReviewDraft
}

func label(field *string, name string, in wire.Optional[string]) (err error) {
	if in.Given {
		if *field = ""; strings.TrimSpace(in.Value) != "" {
			*field, err = input.CleanName(name, in.Value)
		}
	}
	return err
}

// store writes a document's row, and emits its event.
func store(tx *journal.Tx, r *row, kind wire.EventType) error {
	if r.UpdatedAt = tx.Now; r.private() {
		kind = wire.SessionPlanUpdated
	}
	if err := tx.EmitData(kind, "", wire.DocEvent{DocID: r.ID, Name: r.Name, Revision: r.Revision, Review: r.Review}); err != nil {
		return err
	}
	return tx.NamedExec(`
		INSERT INTO docs (`+docFields+`)
		VALUES (:plan_id, :id, :name, :session, :title, :status, :author, :revision, :text_revision, :bytes, :review, :verdict, :trusted_verdict,
			:approved_revision, :applied_revision, :task_id, :deleted, :updated_by, :writer_id, :created_at, :updated_at)
		ON CONFLICT (id, plan_id) DO UPDATE
		SET name = :name, title = :title, status = :status, author = :author, revision = :revision, text_revision = :text_revision,
		    bytes = :bytes, review = :review, verdict = :verdict, trusted_verdict = :trusted_verdict,
		    approved_revision = :approved_revision, applied_revision = :applied_revision,
		    task_id = :task_id, deleted = :deleted, updated_by = :updated_by, writer_id = :writer_id, updated_at = :updated_at`, *r)
}
