package feature

import (
	"slices"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
)

// maxLookedAt is how many of a plan's features are looked at for a whole that is due: those that came to review last.
const maxLookedAt = 50

// Whole is a feature's cards in one repository, as they now stand.
type Whole struct {
	board.WholePlan
	board.WholeStanding
}

// Whole reads how far the whole in a repository has got. Features that have the same cards share it.
func (f Stored) Whole(q db.Reader, policy board.Policy, repo string) (Whole, error) {
	plan := policy.WholeOf(f.Feature, repo)
	var tries []board.WholeTry
	err := q.Select(&tries, `
		SELECT id, agent, coalesce(outcome, '') AS outcome, error, ended_at, check_result ->> 'command' IS NOT NULL AS checked
		FROM runs WHERE task_id = ANY ($1) AND whole_key = $2 ORDER BY started_at DESC LIMIT $3`, f.IDs(), plan.Key, board.MaxWholeTries)
	return Whole{plan, plan.Standing(tries)}, fault.While("reading the runs of the feature's whole", err)
}

// Keeper returns the id of the card that is to have the whole's run, or "". That is the last which waits only for a verdict.
func (w Whole) Keeper(q db.Reader) (string, error) {
	var idle []string
	for _, card := range slices.Backward(w.Reviewable) {
		if card.Run == nil && board.CanHaveWhole(card) {
			idle = append(idle, card.ID)
		}
	}
	var id string
	_, err := q.Find(&id, `
		SELECT idle.id FROM unnest($1::text[]) WITH ORDINALITY AS idle (id, place)
		WHERE NOT EXISTS (SELECT FROM comments WHERE task_id = idle.id AND `+store.Unanswered+`) ORDER BY place LIMIT 1`, store.OrEmpty(idle))
	return id, fault.While("choosing the card for the whole's run", err)
}

// Due is a whole that a runner may take.
type Due struct {
	Ref
	Repo        string
	NeedsChecks bool
	NotBefore   time.Time
}

// DueIn returns the wholes of a plan that are due.
func DueIn(q db.Reader, plan journal.Plan) (due []Due, _ error) {
	refs, err := inReview(q, plan.ID)
	if err != nil {
		return nil, err
	}
	for _, ref := range refs {
		f, err := Load(q, ref)
		if fault.Is(err, fault.KindConflict) || fault.Is(err, fault.KindNotFound) { // it is too large, or has just gone
			continue
		}
		if err != nil {
			return nil, err
		}
		for _, repo := range f.Repos() {
			whole, err := f.Whole(q, plan.Policy, repo)
			if err != nil {
				return nil, err
			}
			if whole.Due {
				due = append(due, Due{ref, repo, whole.NeedsChecks, whole.NotBefore})
			}
		}
	}
	return due, nil
}

// inReview returns the features that have a card in a repository which waits for a verdict.
func inReview(q db.Reader, planID string) (refs []Ref, _ error) {
	err := q.Select(&refs, `
		WITH RECURSIVE within (id, parent_id, since) AS (
			SELECT id, parent_id, updated_at FROM tasks
			WHERE plan_id = $1 AND state = 'review' AND NOT archived AND landing ->> 'commit' IS NULL AND workspace LIKE 'repo:%'
			UNION SELECT t.id, t.parent_id, within.since FROM within JOIN tasks t ON t.id = within.parent_id)
		SELECT $1 AS plan_id, doc, parent_id FROM (
			SELECT d.name AS doc, '' AS parent_id, since
			FROM within JOIN proposed_tasks p ON p.task_id = within.id JOIN docs d ON d.id = p.source WHERE `+isNamed+`
			UNION ALL SELECT '', parent_id, since FROM within WHERE parent_id IS NOT NULL) features
		GROUP BY doc, parent_id ORDER BY max(since) DESC, doc DESC, parent_id LIMIT $2`, planID, maxLookedAt)
	return refs, fault.While("looking for features in review", err)
}
