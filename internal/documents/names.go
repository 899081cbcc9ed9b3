package documents

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// NameFrom returns a name that a document with this title could have.
func NameFrom(title string) string {
	const enough = 48
	unaccented := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(title))
	name := ""
	for _, word := range strings.FieldsFunc(unaccented, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
		if name != "" && len(name)+len(word) >= enough {
			break
		}
		name += "-" + word[:min(len(word), enough)]
	}
	return cmp.Or(strings.TrimPrefix(name, "-"), "plan")
}

// freeName returns a name for a title that no document of the plan has had.
func freeName(tx *journal.Tx, title string) (string, error) {
	base := NameFrom(title)
	for n, name := 2, base; n < 20; n, name = n+1, fmt.Sprint(base, "-", n) {
		if taken, err := tx.Find(new(bool), `SELECT true FROM docs WHERE plan_id = $1 AND name = $2`, tx.Plan.ID, name); !taken {
			return name, err
		}
	}
	return base + "-" + ident.New(), nil
}

// Draft is a new document that needs a name.
type Draft struct {
	// Title is the first heading by default.
	Title, Content, Author string
	// TaskID is the task that it breaks down, if any.
	TaskID string
	// MergedFrom names the documents that it unites. It revises their cards, and does not make them again.
	MergedFrom []string
}

// Add stores a draft under a name made from its title.
func (s *Service) Add(ctx context.Context, by auth.Actor, planID string, draft Draft) (wire.Doc, error) {
	return journal.Write(ctx, s.journal, member(by, planID), func(tx *journal.Tx) (wire.Doc, error) {
		name, err := freeName(tx, cmp.Or(draft.Title, outline.Title(draft.Content)))
		if err != nil {
			return wire.Doc{}, err
		}
		r := blank(tx)
		if r.Name = name; draft.TaskID != "" {
			r.TaskID = &draft.TaskID
		}
		doc, err := revise(tx, r, wire.DocWrite{Content: wire.Set(draft.Content), Title: wire.Set(draft.Title), Author: wire.Set(draft.Author)})
		if err != nil || len(draft.MergedFrom) == 0 {
			return doc, err
		}
		return doc, inheritCards(tx, r, draft.MergedFrom)
	})
}

func inheritCards(tx *journal.Tx, r row, names []string) error {
	var ids []string
	for _, name := range names {
		from, err := lookUp(tx, tx.By, Ref{PlanID: r.PlanID, Name: name})
		if err != nil {
			return err
		}
		ids = append(ids, from.ID)
	}
	err := tx.Exec(`
		UPDATE docs SET purged = ARRAY(SELECT unnest(purged) FROM docs WHERE id = ANY ($3) AND plan_id = $2)
		WHERE id = $1 AND plan_id = $2`, r.ID, r.PlanID, ids)
	if err != nil {
		return err
	}
	return tasks.InheritProposed(tx, r.ID, ids)
}
