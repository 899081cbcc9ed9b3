package inbox

import (
	"github.com/planboard-dev/planboard/internal/agents"
	"github.com/planboard-dev/planboard/internal/notify/watch"
	"github.com/planboard-dev/planboard/internal/runs/transcript"
	"github.com/planboard-dev/planboard/internal/tasks/store"
)

// foundItems is every item that a reader could settle, by the parameters of reading.args. An item's occasion is what makes
// it new again after it was dismissed.
var foundItems = `
	found (kind, subject, occasion, plan_id, task_id, number, version, doc, title, sender, detail, since) AS (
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
	UNION ALL
		SELECT 'permission', r.id, step.position::text, r.plan_id, t.id, t.number, t.version, '', t.title, r.agent,
		       concat_ws(E'\n', nullif(step.title, ''), nullif(step.detail ->> 'command', step.title)), step.at
		FROM runs r JOIN tasks t ON t.id = r.task_id, LATERAL (SELECT * FROM run_steps WHERE run_id = r.id AND ` + transcript.Asking + `) step
		WHERE r.plan_id = ANY ($8) AND r.outcome IS NULL
	UNION ALL
		SELECT 'changes_requested', d.id, (extract(epoch FROM said.at) * 1e6)::bigint::text, d.plan_id, '', 0, d.revision, d.name,
		       coalesce(nullif(d.title, ''), d.name), d.verdict ->> 'by', d.verdict ->> 'comment', said.at
		FROM docs d JOIN doc_revisions r ON r.doc_id = d.id AND r.revision = d.text_revision, LATERAL (SELECT (d.verdict ->> 'at')::timestamptz AS at) said
		WHERE d.plan_id = ANY ($1) AND d.review = 'changes_requested' AND NOT d.deleted AND (d.verdict ->> 'revision')::integer >= d.text_revision
		  AND $7 AND r.writer_kind = 'person' AND r.written_by = $4 AND d.verdict ->> 'by' <> $4
	UNION ALL
		SELECT 'assigned', t.id, w.assigned_seq::text, t.plan_id, t.id, t.number, t.version, '', t.title, w.assigned_by, '', w.assigned_at
		FROM watchers w JOIN tasks t ON t.id = w.task_id
		WHERE w.person_id = $3 AND w.assigned_seq > 0 AND w.assigned_at > ` + newsSince + ` AND w.plan_id = ANY ($1)
		  AND t.assignee = $4 AND t.state <> 'done' AND NOT t.archived
		  AND NOT EXISTS (SELECT FROM events WHERE task_id = t.id AND seq > w.assigned_seq AND strpos(body::text, '"actor_id":"' || $3 || '"') > 0)
	UNION ALL
		SELECT 'comment', t.id, c.seq::text, t.plan_id, t.id, t.number, t.version, '', t.title, c.author, c.body, c.created_at
		FROM watchers w, LATERAL (
			SELECT seq, author, left(body, 4000) AS body, created_at FROM comments c
			WHERE task_id = w.task_id AND seq > w.read_seq AND author_id <> $3 AND created_at > ` + newsSince + `
			  AND NOT ` + watch.Imported("c.plan_id", "c.seq") + `
			ORDER BY seq DESC LIMIT $13) c, tasks t
		WHERE w.person_id = $3 AND w.watching AND w.plan_id = ANY ($1) AND t.id = w.task_id AND NOT t.archived
		  AND NOT EXISTS (SELECT FROM mentions m WHERE m.task_id = t.id AND m.person_id = $3 AND m.created_at = c.created_at AND m.author = c.author)
	)`

// newsSince is how far back assignments and comments are looked for.
const newsSince = `coalesce($12::timestamptz, now() - interval '30 days')`
