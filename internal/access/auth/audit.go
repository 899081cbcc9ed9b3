package auth

import "time"

// auditLife is how long the audit log keeps an entry.
const auditLife = 400 * 24 * time.Hour

// Exec runs a statement in the transaction of a change, as a journal's Tx does.
type Exec func(query string, args ...any) error

// Act is something for the audit log.
type Act struct{ Action, Subject, PlanID, Detail string }

// Record adds an act to the audit log.
func Record(exec Exec, by Actor, act Act) error {
	return exec(`
		INSERT INTO audit (action, actor, actor_id, address, subject, plan_id, detail) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		act.Action, by.Name, by.ID, by.Address, act.Subject, act.PlanID, act.Detail)
}

// BeginChange must come before a change to anyone's role, or to which plans are private. It waits for other
// such changes, and outdates every actor that has been read. Call Changed after the commit.
func BeginChange(exec Exec) error {
	return exec(`UPDATE access_version SET version = gen_random_uuid()`)
}
