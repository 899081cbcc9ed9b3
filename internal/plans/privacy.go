package plans

import (
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Found sets who has a plan that is being made: a person who makes one is its admin. It reports whether
// access has changed, so that the caller must call auth's Changed after the commit.
func Found(tx *journal.Tx, private bool) (changed bool, err error) {
	by, person := tx.By, tx.By.IsPerson()
	if private && !person && by.Role != wire.RoleAdmin {
		return false, fault.Forbidden("forbidden", "is for people and admins: this token could not see the plan afterwards").On("private")
	}
	if tx.Plan.Private = private; !private && !person {
		return false, nil
	}
	if err := auth.BeginChange(tx.Exec); err != nil || !person {
		return true, err
	}
	return true, tx.Exec(`INSERT INTO members (plan_id, person_id, role) VALUES ($1, $2, 'admin')`, tx.Plan.ID, by.ID)
}

// notePrivacy records that a plan has been made private, or open.
func notePrivacy(tx *journal.Tx) error {
	action := "plan.opened"
	if tx.Plan.Private {
		action = "plan.made_private"
	}
	if err := auth.BeginChange(tx.Exec); err != nil {
		return err
	}
	return auth.Record(tx.Exec, tx.By, auth.Act{Action: action, PlanID: tx.Plan.ID})
}
