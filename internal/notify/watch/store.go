package watch

import (
	"slices"

	"github.com/planboard-dev/planboard/db"
)

// deedRows is SQL for the deeds in $2, as d. A task that has been purged since has none.
const deedRows = `
	(SELECT * FROM json_to_recordset($2::json) AS d (task_id text, seq bigint, at timestamptz, actor text, actor_id text, assignee text)
	 WHERE EXISTS (SELECT FROM tasks WHERE id = d.task_id FOR KEY SHARE)) d`

const onWatcher = ` ON CONFLICT (task_id, person_id, plan_id) `

// store applies the news to the tables, and has those whom it concerns told.
func (n *news) store(q db.Bound) error {
	for _, step := range []func(db.Bound) error{
		n.storeAssignees, n.storeSpeakers, n.storeMentioned, n.storeImported, n.storeAskers, n.storeCalls, n.wake,
	} {
		if err := step(q); err != nil {
			return err
		}
	}
	return nil
}

// apply runs a statement that takes the plan's id, some deeds, and any more arguments.
func (n *news) apply(q db.Bound, deeds []deed, statement string, more ...any) error {
	if len(deeds) == 0 {
		return nil
	}
	return q.Exec(statement, append([]any{n.planID, db.JSON[[]deed]{V: deeds}}, more...)...)
}

func (n *news) storeAssignees(q db.Bound) error {
	return n.apply(q, n.assigned, `
		INSERT INTO watchers (plan_id, task_id, person_id, read_seq, assigned_seq, assigned_by, assigned_at)
		SELECT DISTINCT ON (d.task_id, p.id) $1, d.task_id, p.id, greatest(min(d.seq) OVER (PARTITION BY d.task_id, p.id), $3),
		       CASE WHEN d.actor_id <> p.id AND d.seq > $3 THEN d.seq ELSE 0 END, d.actor, d.at
		FROM `+deedRows+` JOIN people p ON p.name = d.assignee
		ORDER BY d.task_id, p.id, d.seq DESC`+onWatcher+`
		DO UPDATE SET assigned_seq = excluded.assigned_seq, assigned_by = excluded.assigned_by, assigned_at = excluded.assigned_at`, n.newsAfter)
}

// storeSpeakers takes it that whoever writes on a task has read what is there.
func (n *news) storeSpeakers(q db.Bound) error {
	return n.apply(q, n.spoken, `
		INSERT INTO watchers AS w (plan_id, task_id, person_id, read_seq)
		SELECT $1, d.task_id, p.id, greatest(max(d.seq), $3) FROM `+deedRows+` JOIN people p ON p.id = d.actor_id
		GROUP BY d.task_id, p.id`+onWatcher+`DO UPDATE SET read_seq = greatest(w.read_seq, excluded.read_seq)`, n.newsAfter)
}

func (n *news) storeMentioned(q db.Bound) error {
	if len(n.mayMention) == 0 {
		return nil
	}
	return q.Exec(`
		INSERT INTO watchers (plan_id, task_id, person_id, read_seq)
		SELECT m.plan_id, m.task_id, m.person_id, greatest($2, (SELECT max(seq) FROM comments WHERE task_id = m.task_id AND created_at <= m.created_at))
		FROM mentions m JOIN tasks t ON t.id = m.task_id WHERE m.task_id = ANY ($1) FOR KEY SHARE OF t`+onWatcher+`DO NOTHING`, n.mayMention, n.newsAfter)
}

// storeImported has people watch the cards that a file has given them, from its end on.
func (n *news) storeImported(q db.Bound) error {
	if n.importedAt == 0 {
		return nil
	}
	return q.Exec(`
		INSERT INTO watchers (plan_id, task_id, person_id, read_seq)
		SELECT t.plan_id, t.id, p.id, $2 FROM people p JOIN tasks t ON t.assignee = p.name
		WHERE t.plan_id = $1 AND t.assignee <> '' AND t.state <> 'done' AND NOT t.archived FOR KEY SHARE OF t`+onWatcher+`DO NOTHING`,
		n.planID, max(n.importedAt, n.newsAfter))
}

// storeAskers notes the person who made a task, or who made the token that did. A follow-up has the asker of the task
// whose run made it, which may be a follow-up too, so those go one by one.
func (n *news) storeAskers(q db.Bound) error {
	err := n.apply(q, n.made, `
		INSERT INTO task_calls (plan_id, task_id, asker_id)
		SELECT $1, d.task_id, coalesce(p.id, t.maker_id)
		FROM `+deedRows+` LEFT JOIN people p ON p.id = d.actor_id LEFT JOIN tokens t ON t.id = d.actor_id
		WHERE coalesce(p.id, t.maker_id) IS NOT NULL ON CONFLICT DO NOTHING`)
	for _, d := range n.followUps {
		if err != nil {
			break
		}
		err = q.Exec(`
			INSERT INTO task_calls (plan_id, task_id, asker_id)
			SELECT t.plan_id, t.id, c.asker_id FROM tasks t, runs r JOIN task_calls c ON c.task_id = r.task_id
			WHERE t.id = $1 AND r.id = $2 FOR KEY SHARE OF t ON CONFLICT DO NOTHING`, d.TaskID, d.RunID)
	}
	return err
}

func (n *news) storeCalls(q db.Bound) error {
	return n.apply(q, n.calls, `
		INSERT INTO task_calls (plan_id, task_id, called_at, caller_id)
		SELECT DISTINCT ON (d.task_id) $1, d.task_id, d.at, d.actor_id FROM `+deedRows+` ORDER BY d.task_id, d.seq DESC
		ON CONFLICT (task_id, plan_id) DO UPDATE SET called_at = excluded.called_at, caller_id = excluded.caller_id`)
}

func (n *news) wake(q db.Bound) error {
	watched := slices.Concat(taskIDs(n.spoken), taskIDs(n.assigned), n.mayMention)
	return Wake(q, Concern{PlanID: n.planID, Watched: watched, Waiting: taskIDs(n.calls), Everyone: n.concernsAll})
}

func taskIDs(deeds []deed) []string {
	ids := make([]string, len(deeds))
	for i, d := range deeds {
		ids[i] = d.TaskID
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
