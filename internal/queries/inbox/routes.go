package inbox

import "github.com/planboard-dev/planboard/internal/notify/watch"

// The kinds of item, by whom they are for. Any other kind is for its task's or its plan's reviewer first.
const (
	forReader = `kind IN ('mention', 'overdue', 'assigned', 'comment', 'changes_requested')`
	forOwner  = `kind IN ('runner_paused', 'runner_gone')`
	forAdmins = `kind = 'forge'`
	// ofWaitingTask are those that the log dates: a task's own updated_at moves with every edit.
	ofWaitingTask = `kind IN ('review', 'question', 'gave_up')`
)

// selectItems reads an inbox, by the parameters of reading.args.
//
// An item's reaches_at is when it becomes the reader's own: at once if it is for them, after the plan's wait if they are its
// admin, and otherwise never. It is news unless they brought it about or have replied to it, or an import brought it.
var selectItems = `
	WITH ` + foundItems + `, undismissed AS (
		SELECT * FROM (SELECT concat_ws('.', kind, subject, occasion) COLLATE "C" AS id, * FROM found) named
		WHERE NOT EXISTS (SELECT FROM dismissals WHERE person_id = $3 AND item = named.id)
	), addressed AS (
		SELECT item.*, coalesce(plan.name, '') AS plan_name, plan.policy, first.id AS reviewer_id, first.name AS reviewer,
		       coalesce(called.called_at, since) AS called_at,
		       CASE WHEN ` + ofWaitingTask + ` THEN called.caller_id <> $3
		            WHEN kind = 'plan' THEN sender <> $4
		            WHEN kind = 'mention' THEN NOT EXISTS (SELECT FROM comments WHERE task_id = item.task_id AND author_id = $3 AND created_at > since)
		            ELSE true END AS is_news
		FROM undismissed item
		LEFT JOIN plans plan ON plan.id = item.plan_id
		LEFT JOIN task_calls called ON called.task_id = item.task_id AND ` + ofWaitingTask + `
		LEFT JOIN docs doc ON kind = 'plan' AND doc.id = item.subject AND doc.plan_id = item.plan_id
		LEFT JOIN LATERAL (
			SELECT * FROM (` + watch.Reviewer("item.plan_id", "coalesce(doc.task_id, item.task_id)") + `) candidate
			WHERE NOT (` + forReader + ` OR ` + forOwner + ` OR ` + forAdmins + `)) first ON true
	), routed AS (
		SELECT *, CASE
			WHEN ` + forReader + ` OR reviewer_id = $3 THEN least(called_at, now())
			WHEN ` + forOwner + ` THEN CASE WHEN $10 OR EXISTS (SELECT FROM tokens WHERE name = sender AND maker_id = $3) THEN least(called_at, now()) END
			WHEN $7 AND $4 = coalesce((SELECT nullif(reviewer, '') FROM tasks WHERE id = task_id), policy ->> 'reviewer') AND NOT ` + forAdmins + `
			     THEN least(called_at, now()) -- a person's token that has no account behind it
			WHEN plan_id <> ALL ($9) THEN NULL
			WHEN reviewer_id IS NULL THEN least(called_at, now())
			ELSE called_at + ` + watch.Patience("policy") + ` END AS reaches_at
		FROM addressed
	), open AS (
		SELECT *, row_number() OVER (PARTITION BY kind ORDER BY CASE WHEN $12 IS NOT NULL THEN reaches_at > now() END, since, id) AS place
		FROM routed
		WHERE CASE WHEN $12 IS NULL THEN NOT $11 OR reaches_at <= now()
		           ELSE reaches_at > $12 AND is_news AND NOT EXISTS (
		               SELECT FROM imports i WHERE i.plan_id = routed.plan_id AND (i.created_at = called_at OR i.made_plan AND i.created_at > called_at)) END
	)
	SELECT id, kind, plan_id, plan_name, task_id, number, version, doc, title, sender, left(detail, 4000) AS detail, since,
	       coalesce(persons_commit, work ->> 'commit', '') AS commit_id, coalesce(work ->> 'moved_to', '') AS moved_to,
	       CASE WHEN kind = 'permission' THEN subject ELSE '' END AS run_id,
	       CASE WHEN kind = 'permission' THEN (SELECT name FROM run_steps WHERE run_id = subject AND position = occasion::bigint) ELSE '' END AS step_id,
	       coalesce(reviewer, '') AS reviewer, coalesce(reviewer_id <> $3 AND reaches_at <= now(), false) AS escalated,
	       called_at, reaches_at, coalesce(reaches_at > now(), false) AS pending
	FROM open LEFT JOIN LATERAL (
		SELECT work, CASE WHEN pull_request ->> 'author' IS NOT NULL AND pull_request ->> 'state' <> 'closed' THEN pull_request ->> 'commit' END AS persons_commit
		FROM tasks WHERE id = open.task_id AND open.kind = 'review') t ON true
	WHERE place <= $6 ORDER BY place`
