package watch

import (
	"strconv"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
)

// Reviewer returns a query for the id and the name of the person who gets a task's reviews and questions first: its own
// reviewer, or else its plan's, or else whoever asked for it. One who cannot write in the plan is passed over, and there may be none.
// The column named says that it is the task's own.
// Both arguments are SQL for ids, and that of the task may be empty or null.
func Reviewer(planID, taskID string) string {
	return `
		SELECT p.id, p.name, coalesce(its_task.reviewer IN (p.name, p.email), false) AS named
		FROM plans its_plan
		LEFT JOIN tasks its_task ON its_task.id = ` + taskID + `
		LEFT JOIN task_calls its_call ON its_call.task_id = its_task.id
		JOIN people p ON p.id = its_call.asker_id
		  OR p.name IN (its_task.reviewer, its_plan.policy ->> 'reviewer') OR p.email IN (its_task.reviewer, its_plan.policy ->> 'reviewer')
		WHERE its_plan.id = ` + planID + ` AND ` + auth.RoleOfPerson("its_plan.id") + ` <> 'viewer'
		ORDER BY named DESC, its_plan.policy ->> 'reviewer' IN (p.name, p.email) DESC, p.created_at
		LIMIT 1`
}

// Patience returns SQL for how long something waits for its reviewer, in the plan whose policy is the argument.
func Patience(policy string) string {
	return `make_interval(secs => coalesce((` + policy + ` ->> 'escalate_after_s')::integer, ` + strconv.Itoa(board.DefaultEscalateAfterS) + `))`
}
