package journal

// Round trips under a plan's lock bound its rate of writes. So a write may postpone storing its rows, for one statement to
// store those of its whole group. No write can tell, since they are stored before any other statement runs, but for Glance.

// Postponed is rows that are yet to be stored.
type Postponed interface {
	Store(tx *Tx) error
}

// Postpone keeps rows for later, in place of those that Postponed returned. The write must have emitted their event.
func (tx *Tx) Postpone(rows Postponed) { tx.postponed = rows }

// Postponed returns the rows that are yet to be stored, or nil.
func (tx *Tx) Postponed() Postponed { return tx.postponed }

// Glance is Find without storing what was postponed. The caller must check that none of that bears on the answer.
func (tx *Tx) Glance(dest any, query string, args ...any) (bool, error) {
	found, err := tx.q.Find(tx.ctx, dest, query, args...)
	tx.dirty = tx.dirty || err != nil
	return found, err
}

func (tx *Tx) storePostponed() error {
	rows, dirty := tx.postponed, tx.dirty
	if rows == nil {
		return nil
	}
	tx.postponed = nil
	err := rows.Store(tx)
	tx.dirty = dirty || err != nil // they are an earlier write's, or this one is dirty already
	return err
}
