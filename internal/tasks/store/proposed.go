package store

import (
	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Memo is what a source, such as a document, last proposed for a task, with ids in place of keys.
type Memo struct {
	proposal.Identity
	Fields wire.TaskFields `json:"fields"`
	Done   bool            `json:"done"`
}

// ProposedRow is a task that a source has made.
type ProposedRow struct {
	TaskRow
	Memo   db.JSON[Memo] `db:"memo"`
	HasRun bool          `db:"has_run"`
}

// ProposedBy returns some fields of the tasks that a source has made, in the order that it last gave them.
func ProposedBy(q db.Reader, planID, source, fields string) (rows []ProposedRow, err error) {
	if source == "" {
		return nil, nil
	}
	err = q.Select(&rows, `
		SELECT `+fields+`, p.memo, EXISTS (SELECT FROM runs WHERE task_id = t.id) AS has_run
		FROM proposed_tasks p JOIN tasks t ON t.id = p.task_id
		WHERE p.source = $1 AND p.plan_id = $2
		ORDER BY p.position`, source, planID)
	return rows, fault.While("reading what was proposed before", err)
}

// Titled returns, with an empty memo, one live task of a plan for each of some titles, in any case. It leaves out the
// known ones, and prefers a subtask of parentID.
func Titled(q db.Reader, planID string, titles, known []string, parentID string) (rows []ProposedRow, err error) {
	err = q.Select(&rows, `
		SELECT `+AllFields+`, 'null'::json AS memo, EXISTS (SELECT FROM runs WHERE task_id = t.id) AS has_run
		FROM tasks t
		WHERE t.id = ANY (ARRAY(
			SELECT DISTINCT ON (lower(title)) id FROM tasks
			WHERE plan_id = $1 AND NOT archived AND id <> ALL ($3) AND lower(title) IN (SELECT lower(unnest($2::text[])))
			ORDER BY lower(title), parent_id IS DISTINCT FROM $4, number))`, planID, titles, OrEmpty(known), parentID)
	return rows, fault.While("looking for cards with the same titles", err)
}

// MatchProposed returns, for each card, the index of the row that it revises, or -1.
func MatchProposed(rows []ProposedRow, cards []proposal.Card) []int {
	earlier := make([]proposal.Card, len(rows))
	for i, r := range rows {
		earlier[i] = proposal.Card{TaskFields: r.Memo.V.Fields, Key: r.ID, Name: r.Memo.V.Name}
		earlier[i].Title = wire.Set(r.Memo.V.Title)
	}
	return proposal.Match(proposal.Candidates(earlier), proposal.Candidates(cards), proposal.Trust{Names: true, Rewordings: true})
}
