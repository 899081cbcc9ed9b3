package watch

import (
	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
)

// SettleTime is SQL for the wait after news. It lets what comes at once go in one message, and lets what is undone at once go in none.
const SettleTime = `interval '1.5 seconds'`

// Concern says whose inboxes may have something new, in one plan.
type Concern struct {
	PlanID string
	// Watched are tasks that have news for their watchers, and Waiting those that have some for their reviewers or the plan's admins.
	Watched, Waiting []string
	// Everyone is all who can see the plan.
	Everyone bool
}

// Wake has every channel look at those inboxes soon. It locks in one order, since two plans may concern the same people.
func Wake(q db.Bound, c Concern) error {
	if len(c.Watched)+len(c.Waiting) == 0 && !c.Everyone {
		return nil
	}
	role := auth.RoleOfPerson("$1")
	return q.Exec(`
		WITH concerned (id) AS (
			SELECT person_id FROM watchers WHERE task_id = ANY ($2)
			UNION SELECT first.id FROM unnest($3::text[]) AS waiting (id), LATERAL (`+Reviewer("$1", "waiting.id")+`) first
			UNION SELECT id FROM people p WHERE $4 AND `+role+` IS NOT NULL OR cardinality($3) > 0 AND `+role+` = 'admin'
		)
		UPDATE notice_queues SET due_at = now() + `+SettleTime+`
		WHERE (person_id, channel) IN (
			SELECT person_id, channel FROM notice_queues
			WHERE person_id IN (SELECT id FROM concerned) AND due_at > now() + `+SettleTime+`
			ORDER BY person_id, channel FOR NO KEY UPDATE)`, c.PlanID, c.Watched, c.Waiting, c.Everyone)
}
