package review

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/review/changes"
	"github.com/planboard-dev/planboard/internal/review/feature"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// What a feature shows of each card's texts.
const (
	maxFeatureTextChars   = 4000
	maxFeatureOutputBytes = 4 << 10
)

// Feature returns a feature with a page of its cards, all as they stood at one moment.
func (s *Service) Feature(ctx context.Context, by auth.Actor, ref feature.Ref, paging wire.Paging) (shown wire.Feature, err error) {
	var skipped uint16
	limit, err := pager.Read(paging, &skipped)
	if err != nil {
		return shown, err
	}
	if ref, err = s.inPlan(ctx, by, ref); err != nil {
		return shown, err
	}
	err = s.db.Snapshot(ctx, func(snapshot db.Querier) error {
		r := featureReader{q: snapshot.With(ctx), by: by}
		if r.plan, err = journal.ReadPlan(ctx, snapshot, by, ref.PlanID); err != nil {
			return err
		}
		if r.Stored, err = feature.Load(r.q, ref); err != nil {
			return err
		}
		shown, err = r.read(int(skipped), limit)
		return err
	})
	return shown, err
}

// inPlan gives the Ref of a parent its plan.
func (s *Service) inPlan(ctx context.Context, by auth.Actor, ref feature.Ref) (_ feature.Ref, err error) {
	if ref.ParentID != "" {
		ref.PlanID, err = store.PlanOf(s.db.With(ctx), by, ref.ParentID)
	}
	return ref, err
}

type featureReader struct {
	feature.Stored
	q    db.Reader
	by   auth.Actor
	plan journal.Plan
}

func (r featureReader) read(skipped, limit int) (f wire.Feature, err error) {
	f = wire.Feature{PlanID: r.plan.ID, Doc: r.Doc, ParentID: r.Parent.ID, Title: r.Title, Total: len(r.Cards), OutsideGit: []int{}}
	for _, card := range r.Cards {
		if card.Repo() == "" {
			f.OutsideGit = append(f.OutsideGit, card.Number)
		}
	}
	page := r.Cards[min(skipped, len(r.Cards)):]
	if len(page) > limit {
		page, f.Next = page[:limit], pager.Cursor(skipped+limit)
	}
	if f.Cards, err = r.readCards(page); err != nil {
		return f, err
	}
	if f.Wholes, err = r.readWholes(); err != nil {
		return f, err
	}
	cost, err := store.CostOf(r.q, r.IDs()...)
	f.Cost = featureCost(cost)
	return f, err
}

type featureRow struct {
	Title       string                     `db:"title"`
	Description string                     `db:"description"`
	Summary     string                     `db:"summary"`
	Check       db.JSON[*wire.CheckResult] `db:"check_result"`
	OpenThreads int                        `db:"open_threads"`
	Findings    int                        `db:"findings"`
	Blocking    int                        `db:"blocking"`
	Cost        db.JSON[wire.Cost]         `db:"cost"`
}

// An update has a check of its own, unless it had nothing to merge. The summary is always its attempt's.
var selectFeatureRows = `
	SELECT coalesce(line.memo ->> 'title', t.title) AS title,
	       coalesce(left(CASE WHEN line.memo IS NULL THEN t.description ELSE line.memo -> 'fields' ->> 'description' END, $4), '') AS description,
	       coalesce(left(said.summary, $4), '') AS summary, coalesce(checked.check_result, 'null') AS check_result, open.*,
	       ` + store.TaskCost + ` AS cost
	FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS shown (id, commit_id, place)
	JOIN tasks t ON t.id = shown.id
	LEFT JOIN proposed_tasks line ON line.source = $3 AND line.task_id = t.id
	LEFT JOIN LATERAL (
		SELECT id, summary FROM runs
		WHERE task_id = t.id AND kind = 'work' AND outcome IS NOT NULL AND attempt >= t.fresh_from AND attempt IN (
			SELECT attempt FROM runs WHERE task_id = t.id AND kind IN ('work', 'update') AND commit_id = shown.commit_id)
		ORDER BY ordinal DESC LIMIT 1) said ON true
	LEFT JOIN LATERAL (
		SELECT check_result FROM runs
		WHERE task_id = t.id AND kind IN ('work', 'update') AND commit_id = shown.commit_id AND (commit_id <> '' OR id = said.id)
		  AND check_result ->> 'command' = t.check_command
		ORDER BY ordinal DESC LIMIT 1) checked ON true,
	LATERAL (
		SELECT count(*) AS open_threads, count(*) FILTER (WHERE finding) AS findings, count(*) FILTER (WHERE blocking) AS blocking
		FROM threads WHERE task_id = t.id AND resolved_by = '' AND NOT withdrawn) open
	ORDER BY shown.place`

func (r featureReader) readCards(page []wire.Task) ([]wire.FeatureCard, error) {
	ids, commits := make([]string, len(page)), make([]string, len(page))
	for i, task := range page {
		ids[i], commits[i] = task.ID, task.ReviewedCommit()
	}
	var rows []featureRow
	if err := r.q.Select(&rows, selectFeatureRows, ids, commits, r.DocID, maxFeatureTextChars+1); err != nil {
		return nil, fault.While("reading what has come of the feature's cards", err)
	}
	refusals, err := tasks.WhyNotApprovable(r.q, r.plan, r.by, page)
	if err != nil {
		return nil, err
	}
	cards := make([]wire.FeatureCard, len(page))
	for i, task := range page {
		card := rows[i].card(task)
		card.Above, card.Approvable = r.Above(task.ID), refusals[i] == nil && !board.IsAccepted(task)
		if refusals[i] != nil && !board.IsAccepted(task) {
			card.WhyNot = fault.From(refusals[i]).Message()
		}
		if card.Changes, err = r.sizeOfWork(task); err != nil {
			return nil, err
		}
		cards[i] = card
	}
	return cards, nil
}

func (row featureRow) card(task wire.Task) wire.FeatureCard {
	if check := row.Check.V; check != nil {
		check.Output = board.EndOf(check.Output, maxFeatureOutputBytes)
	}
	return wire.FeatureCard{
		Line: wire.FeatureLine{Title: row.Title, Description: say.Cut(row.Description, maxFeatureTextChars)},
		Task: task, Commit: task.ReviewedCommit(), Summary: say.Cut(row.Summary, maxFeatureTextChars), Check: row.Check.V,
		OpenThreads: row.OpenThreads, Findings: row.Findings, Blocking: row.Blocking, Cost: featureCost(row.Cost.V),
	}
}

func (r featureReader) sizeOfWork(task wire.Task) (wire.DiffSize, error) {
	attempts, err := changes.AttemptsOf(r.q, task.ID)
	if err != nil {
		return wire.DiffSize{}, err
	}
	return r.sizeOf(attempts.Reviewed(task))
}

func (r featureReader) sizeOf(attempt changes.Attempt) (size wire.DiffSize, _ error) {
	patch, err := changes.Whole(r.q, attempt)
	if err != nil {
		return size, err
	}
	for _, file := range patch.Files {
		size.Files, size.Added, size.Removed = size.Files+1, size.Added+file.Added, size.Removed+file.Removed
	}
	return size, nil
}

func featureCost(c wire.Cost) wire.FeatureCost {
	return wire.FeatureCost{USD: c.CostUSD, Runs: c.Runs, Unpriced: c.Unpriced, Estimated: c.Estimated, Incomplete: c.Incomplete > 0}
}
