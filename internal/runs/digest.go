package runs

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const maxDigestItems = 200

type digestRow struct {
	Part           string             `db:"part"`
	Count          int                `db:"count"`
	TaskID         string             `db:"id"`
	Number         int                `db:"number"`
	Title          string             `db:"title"`
	State          wire.State         `db:"state"`
	Agent          string             `db:"agent"`
	Detail         string             `db:"detail"`
	LandsAt        *time.Time         `db:"lands_at"`
	Branch         string             `db:"branch"`
	PullRequestURL string             `db:"pull_request_url"`
	Cost           db.JSON[wire.Cost] `db:"cost"`
}

// selectDigest puts each task in one part at most.
var selectDigest = `
	WITH sorted AS (
		SELECT t.id, t.number, t.title, t.state, t.blocked, t.pull_request ->> 'url' AS pull_url,
		       coalesce(t.landing ->> 'commit', t.work ->> 'accepted', t.work ->> 'commit') AS commit_id,
		       CASE WHEN t.landing ->> 'commit' IS NOT NULL THEN (t.retry ->> 'at')::timestamptz END AS lands_at,
		       failure.error,
		       CASE WHEN t.state = 'done' THEN 'finished'
		            WHEN t.state = 'review' AND t.landing ->> 'commit' IS NOT NULL OR t.run ->> 'kind' = 'land' THEN 'landing'
		            WHEN t.blocked ->> 'over_budget' = 'true' THEN 'waiting'
		            WHEN failure.error IS NOT NULL AND (t.state = 'ready' OR t.blocked ->> 'gave_up' = 'true') THEN 'failed'
		            WHEN ` + store.ReviewComesFirst + ` THEN NULL
		            WHEN t.state IN ('review', 'blocked') THEN 'waiting' END AS part
		FROM tasks t LEFT JOIN LATERAL (
			SELECT outcome || ': ' || error AS error
			FROM (SELECT * FROM runs WHERE task_id = t.id AND kind IN ('work', 'land', 'update') ORDER BY ordinal DESC LIMIT 1) last
			WHERE ended_at >= $2 AND (gave_up OR outcome NOT IN ('completed', 'blocked', 'cancelled'))
			  AND NOT (kind = 'land' AND outcome = 'rate_limited')) failure ON true
		WHERE t.plan_id = $1 AND NOT t.archived AND t.state <> 'backlog' AND (t.state <> 'done' OR t.done_at >= $2)
	), counted AS (
		SELECT *, count(*) OVER (PARTITION BY part) AS count, row_number() OVER (PARTITION BY part ORDER BY number) AS place
		FROM sorted WHERE part IS NOT NULL
	)
	SELECT c.part, c.count, c.id, c.number, c.title, c.state, c.lands_at, coalesce(work.agent, '') AS agent,
	       left(coalesce(c.blocked ->> 'reason', c.error, work.summary, ''), 1000) AS detail,
	       coalesce(work.branch, '') AS branch, coalesce(c.pull_url, work.pull_request_url, '') AS pull_request_url,
	       (SELECT ` + store.TotalCost + ` FROM runs WHERE task_id = c.id) AS cost
	FROM counted c LEFT JOIN LATERAL (
		SELECT * FROM runs WHERE task_id = c.id AND kind = 'work'
		ORDER BY (c.state IN ('review', 'done') AND commit_id = c.commit_id) IS TRUE DESC, ordinal DESC LIMIT 1) work ON true
	WHERE c.place <= $3
	ORDER BY c.number`

// Digest says what became of a plan's tasks since a time, which input.ParseSince reads.
func (s *Service) Digest(ctx context.Context, by auth.Actor, planID, since string) (digest wire.Digest, err error) {
	var rows []digestRow
	err = s.db.Snapshot(ctx, func(q db.Querier) (err error) {
		if _, err := journal.ReadPlan(ctx, q, by, planID); err != nil {
			return err
		}
		if digest.Since, err = input.ParseSince(since, time.Now()); err != nil {
			return err
		}
		var sums spentRow
		_, err = q.Find(ctx, &sums, `
			SELECT count(*) - count(ended_at) AS running, `+store.TotalCost+` AS cost
			FROM runs WHERE plan_id = $1 AND `+store.CallsModel+` AND coalesce(ended_at >= $2, true)`, planID, digest.Since)
		if digest.Runs, digest.Spent = sums.Cost.V.Runs, sums.spent(); err != nil {
			return err
		}
		return q.Select(ctx, &rows, selectDigest, planID, digest.Since, maxDigestItems)
	})
	if err != nil {
		return digest, err
	}
	parts := map[string]*wire.DigestPart{"finished": &digest.Finished, "failed": &digest.Failed, "waiting": &digest.Waiting, "landing": &digest.Landing}
	for _, part := range parts {
		part.Items = []wire.DigestItem{}
	}
	for _, r := range rows {
		if r.LandsAt != nil && r.LandsAt.After(time.Now()) {
			r.Detail = "Waiting to land, and tried again at " + r.LandsAt.UTC().Format("15:04 UTC") + ". " + r.Detail
		}
		part := parts[r.Part]
		part.Count, part.Items = r.Count, append(part.Items, wire.DigestItem{
			TaskID: r.TaskID, Number: r.Number, Title: r.Title, State: r.State, Agent: r.Agent,
			Detail: say.Cut(r.Detail, board.MaxNoteChars), Branch: r.Branch, PullRequestURL: r.PullRequestURL, Cost: r.Cost.V,
		})
	}
	reached, err := s.DailyCapOf(ctx, by, planID)
	if err != nil {
		return digest, err
	}
	if reached != nil {
		digest.CapReached = reached.Detail
	}
	digest.Paused, err = s.agents.Paused(ctx, by)
	return digest, err
}
