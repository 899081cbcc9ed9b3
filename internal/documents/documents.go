// Package documents holds the operations on a plan's documents: their revisions, their review, session plans,
// and turning a document into tasks.
package documents

import (
	"context"
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// The limits on a document. docs/reference/limits.md lists them.
const (
	MaxBytes     = 1 << 20
	maxNameBytes = 100
)

// Service reads and changes documents.
type Service struct {
	db      *db.DB
	journal *journal.Journal
	feed    *feed.Feed
	queries *queries.Service
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal, f *feed.Feed, q *queries.Service) *Service {
	return &Service{db: database, journal: j, feed: f, queries: q}
}

// Ref names a document.
type Ref struct {
	PlanID, Name string
	// session, if not empty, names a session's plan instead.
	session string
}

var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)

func checkName(name string) error {
	if !validName.MatchString(name) || len(name) > maxNameBytes {
		return fault.Invalid("name", "invalid_value", "cannot be %s; use up to %d lower-case letters, digits, - and _, starting with a letter or digit, such as %s",
			say.Quote(name), maxNameBytes, say.Quote(NameFrom(name)))
	}
	return nil
}

// lookUp returns a document that the actor may see, deleted or not, or the zero row.
func lookUp(q db.Reader, by auth.Actor, ref Ref) (r row, err error) {
	id, private := strings.CutPrefix(ref.Name, sessionPrefix)
	switch {
	case ref.session != "":
		_, err = q.Find(&r, `SELECT `+docFields+` FROM docs WHERE session = $2 AND plan_id = $1`, ref.PlanID, ref.session)
	case private && ident.Valid(id) && by.On(ref.PlanID).Trusted(): // by id, so that links to it outlast its naming
		_, err = q.Find(&r, `SELECT `+docFields+` FROM docs WHERE id = $2 AND plan_id = $1`, ref.PlanID, id)
	case validName.MatchString(ref.Name):
		_, err = q.Find(&r, `SELECT `+docFields+` FROM docs WHERE plan_id = $1 AND name = $2`, ref.PlanID, ref.Name)
	}
	return r, err
}

// live is lookUp for a document that must be there.
func live(q db.Reader, by auth.Actor, ref Ref) (row, error) {
	r, err := lookUp(q, by, ref)
	missing := fault.NotFound("document")
	switch {
	case err != nil, r.ID != "" && !r.Deleted:
		return r, err
	case ref.session != "":
		missing.Detail = "this session has no plan; write one first"
	case r.Deleted:
		missing.Detail = "the document " + r.Name + " was deleted; restore it, or write it again"
	}
	return r, missing
}

// read is live outside a write.
func (s *Service) read(ctx context.Context, by auth.Actor, ref Ref) (row, error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, ref.PlanID); err != nil {
		return row{}, err
	}
	return live(s.db.With(ctx), by, ref)
}

// textAt returns a document's text as of a revision. Revisions never change, so it needs no snapshot.
func textAt(q db.Reader, r row, revision int) (text string, err error) {
	found, err := q.Find(&text, `
		SELECT content FROM doc_revisions
		WHERE doc_id = $1 AND revision = (SELECT text_revision FROM doc_revisions WHERE doc_id = $1 AND revision = $2)`, r.ID, revision)
	if err == nil && !found {
		err = fault.NotFound("revision")
	}
	return text, err
}

func withText(q db.Reader, r row) (wire.Doc, error) {
	text, err := textAt(q, r, r.Revision)
	return wire.Doc{DocInfo: r.info(), Content: text}, err
}

// Get returns a document.
func (s *Service) Get(ctx context.Context, by auth.Actor, ref Ref) (wire.Doc, error) {
	r, err := s.read(ctx, by, ref)
	if err != nil {
		return wire.Doc{}, err
	}
	return withText(s.db.With(ctx), r)
}

// List returns a page of a plan's documents, by name.
func (s *Service) List(ctx context.Context, by auth.Actor, planID string, filter wire.DocFilter, paging wire.Paging) (list wire.List[wire.DocInfo], err error) {
	var after pager.NamePosition
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return list, err
	}
	if filter.SessionPlans && !by.On(planID).Trusted() {
		return list, fault.Forbidden("forbidden", "only people and admin tokens list session plans; an agent reads its own")
	}
	rows, more, err := db.SelectPage[row](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes}, `
		SELECT `+docFields+` FROM docs
		WHERE plan_id = $1 AND name > $2 AND deleted = $3 AND starts_with(name, $4) = $5
		ORDER BY name LIMIT $6`, planID, after.Name(), filter.Deleted, sessionPrefix, filter.SessionPlans, limit+1)
	return pager.ListOf(rows, more, row.info, func(r row) pager.NamePosition { return pager.NamePosition(r.Name) }), err
}
