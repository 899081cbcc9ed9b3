package inbox

import (
	"github.com/planboard-dev/planboard/internal/agents"
	"github.com/planboard-dev/planboard/internal/runs/transcript"
	"github.com/planboard-dev/planboard/internal/tasks/store"
)

// selectItems takes the plans that the reader sees, those that they can write to, their id, name and date, the
// most of one kind, and whether they may read session plans. An item's occasion is what makes it new again
// after it was dismissed.
const selectItems = `
	WITH found (kind, subject, occasion, plan_id, task_id, number, version, doc, title, sender, detail, since) AS (
		SELECT CASE WHEN t.blocked ->> 'gave_up' = 'true' THEN 'gave_up' ELSE 'question' END, t.id, last.id,
		       t.plan_id, t.id, t.number, t.version, '', t.title, last.agent, t.blocked ->> 'reason', coalesce(last.ended_at, t.updated_at)
		FROM tasks t, LATERAL (SELECT * FROM runs WHERE task_id = t.id ORDER BY ordinal DESC LIMIT 1) last
		WHERE t.plan_id = ANY ($2) AND t.state = 'blocked' AND NOT t.archived
		  AND (t.blocked ->> 'gave_up' = 'true' OR t.blocked ->> 'by' = last.agent)
	UNION ALL
		SELECT 'review', t.id, concat_ws('.', coalesce(last.id, t.version::text), t.work ->> 'differs'),
		       t.plan_id, t.id, t.number, t.version, '', t.title, coalesce(last.agent, word.author, ''),
		       concat_ws(E'\n', word.body, t.review -> 'agent' ->> 'detail',
		                 CASE WHEN t.review ->> 'unverified' = 'true' THEN 'No runner has passed its check.' END,
		                 (SELECT 'A comment was not delivered to the agent.' FROM comments WHERE task_id = t.id AND ` + store.Missed + ` LIMIT 1)), t.updated_at
		FROM tasks t LEFT JOIN LATERAL (SELECT * FROM runs WHERE task_id = t.id AND kind = 'work' ORDER BY ordinal DESC LIMIT 1) last ON true
		LEFT JOIN LATERAL (SELECT author, left(body, 1000) AS body FROM comments WHERE task_id = t.id AND last.id IS NULL ORDER BY seq DESC LIMIT 1) word ON true
		WHERE t.plan_id = ANY ($2) AND t.state = 'review' AND NOT t.archived AND t.landing ->> 'commit' IS NULL AND NOT (t.planning AND t.doc IS NOT NULL)
		  AND (` + store.ReviewComesFirst + `) IS NOT TRUE
	UNION ALL
		SELECT 'plan', id, text_revision::text, plan_id, '', 0, revision, name, coalesce(nullif(title, ''), name), updated_by, '', updated_at
		FROM docs WHERE plan_id = ANY ($2) AND review = 'requested' AND NOT deleted AND ($7 OR name NOT LIKE 'session.%')
	UNION ALL
		SELECT 'runner_paused', md5(name), extract(epoch FROM paused_until)::bigint::text, '', '', 0, 0, '', name, name, pause_reason, coalesce(last_seen_at, now())
		FROM agents WHERE paused_until > now() AND cardinality($2) > 0
	UNION ALL
		SELECT 'runner_gone', md5(name), extract(epoch FROM last_seen_at)::bigint::text, '', '', 0, 0, '', name, name, '', last_seen_at
		FROM agents a WHERE runner AND NOT signed_off AND last_seen_at > now() - interval '24 hours' AND NOT ` + agents.Online + ` AND cardinality($2) > 0
	UNION ALL
		SELECT 'forge', md5(forge), extract(epoch FROM trouble_since)::bigint::text, plan_id, '', 0, 0, '', forge, forge, path || ': ' || trouble, trouble_since
		FROM (SELECT DISTINCT ON (forge) * FROM repos WHERE plan_id = ANY ($2) AND trouble <> '' ORDER BY forge, trouble_since) troubled
	UNION ALL
		SELECT 'issue_edit', t.id, extract(epoch FROM i.updated_at)::bigint::text, t.plan_id, t.id, t.number, t.version, '', t.title, t.origin ->> 'key', '', i.updated_at
		FROM tasks t JOIN forge_issues i ON i.task_id = t.id
		WHERE t.plan_id = ANY ($2) AND t.origin ->> 'edit_waits' IS NOT NULL AND NOT t.archived AND t.state <> 'done'
	UNION ALL
		SELECT 'mention', t.id, (extract(epoch FROM m.created_at) * 1e6)::bigint::text, t.plan_id, t.id, t.number, t.version, '', t.title, m.author, m.excerpt, m.created_at
		FROM mentions m JOIN tasks t ON t.id = m.task_id
		WHERE m.person_id = $3 AND m.created_at > now() - interval '90 days' AND m.plan_id = ANY ($1) AND NOT t.archived
	UNION ALL
		SELECT 'overdue', id, due::text, plan_id, id, number, version, '', title, '', due::text, due::timestamp AT TIME ZONE 'UTC'
		FROM tasks WHERE assignee = $4 AND assignee <> '' AND state <> 'done' AND NOT archived AND due < $5 AND plan_id = ANY ($1)
	), open AS (
		SELECT *, row_number() OVER (PARTITION BY kind ORDER BY since, id) AS place
		FROM (SELECT concat_ws('.', kind, subject, occasion) COLLATE "C" AS id, * FROM found) named
		WHERE NOT EXISTS (SELECT FROM dismissals WHERE person_id = $3 AND item = named.id)
	)
	SELECT id, kind, plan_id, coalesce((SELECT name FROM plans WHERE id = open.plan_id), '') AS plan_name,
	       coalesce(persons_commit, work ->> 'commit', '') AS commit_id, coalesce(work ->> 'moved_to', '') AS moved_to,
	       task_id, number, version, doc, title, sender, left(detail, 4000) AS detail, since
	FROM open LEFT JOIN LATERAL (
		SELECT work, CASE WHEN pull_request ->> 'author' IS NOT NULL AND pull_request ->> 'state' <> 'closed' THEN pull_request ->> 'commit' END AS persons_commit
		FROM tasks WHERE id = open.task_id AND open.kind = 'review') t ON true
	WHERE place <= $6 ORDER BY place`

// selectRequests reads the requests for permission. It takes the plans whose agents the reader directs, their id, and the most to read.
const selectRequests = `
	SELECT item.id, 'permission' AS kind, r.plan_id, (SELECT name FROM plans WHERE id = r.plan_id) AS plan_name, r.task_id, t.number, t.version,
	       t.title, r.agent AS sender, r.id AS run_id, step.name AS step_id, step.at AS since,
	       left(concat_ws(E'\n', nullif(step.title, ''), nullif(step.detail ->> 'command', step.title)), 4000) AS detail
	FROM runs r JOIN tasks t ON t.id = r.task_id,
	     LATERAL (SELECT * FROM run_steps WHERE run_id = r.id AND ` + transcript.Asking + `) step,
	     concat_ws('.', 'permission', r.id, step.position) AS item (id)
	WHERE r.plan_id = ANY ($1) AND r.outcome IS NULL AND NOT EXISTS (SELECT FROM dismissals d WHERE d.person_id = $2 AND d.item = item.id)
	ORDER BY step.at, step.position LIMIT $3`
