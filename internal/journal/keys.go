package journal

import (
	"context"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
)

const keyLife = 48 * time.Hour

// keyID names an idempotency record.
type keyID struct {
	CredentialID string `db:"credential_id"`
	Key          string `db:"key"`
}

// keyRecord is what a key was used for. The zero record is a key that is free.
type keyRecord struct {
	keyID
	Fingerprint []byte `db:"fingerprint"`
	Answer      []byte `db:"answer"`
	planID      string
}

// keyBook holds a transaction's idempotency records: a group's keys are read in one statement, and
// stored in another.
type keyBook struct {
	known map[keyID]keyRecord
	added []keyRecord
}

func (tx *Tx) lookUpKey(id keyID) (keyRecord, error) {
	if record, ok := tx.keys.known[id]; ok {
		return record, nil
	}
	if tx.keys.known == nil {
		tx.keys.known = map[keyID]keyRecord{}
	}
	var credentials, keys []string
	ask := func(id keyID) {
		if _, ok := tx.keys.known[id]; !ok {
			tx.keys.known[id] = keyRecord{}
			credentials, keys = append(credentials, id.CredentialID), append(keys, id.Key)
		}
	}
	ask(id)
	for _, w := range tx.queued {
		if key := keyFrom(w.ctx); key.name != "" && key.check() == nil {
			ask(keyID{w.by.CredentialID, key.name})
		}
	}
	var found []keyRecord
	err := tx.q.Select(tx.ctx, &found, `
		SELECT credential_id, key, fingerprint, answer
		FROM unnest($1::text[], $2::text[]) AS asked (credential_id, key) JOIN idempotency_keys USING (credential_id, key)`, credentials, keys)
	for _, record := range found {
		tx.keys.known[record.keyID] = record
	}
	tx.dirty = tx.dirty || err != nil
	return tx.keys.known[id], fault.While("reading idempotency keys", err)
}

func (tx *Tx) addKey(record keyRecord) {
	tx.keys.known[record.keyID], tx.keys.added = record, append(tx.keys.added, record)
}

func storeKeys(records []keyRecord) db.Statement {
	var credentials, keys, planIDs []string
	var fingerprints, answers pq.ByteaArray
	for _, r := range records {
		credentials, keys, planIDs = append(credentials, r.CredentialID), append(keys, r.Key), append(planIDs, r.planID)
		fingerprints, answers = append(fingerprints, r.Fingerprint), append(answers, r.Answer)
	}
	return db.Statement{
		SQL: `
			INSERT INTO idempotency_keys (credential_id, key, fingerprint, answer, plan_id)
			SELECT * FROM unnest($1::text[], $2::text[], $3::bytea[], $4::bytea[], $5::text[])`,
		Args: []any{credentials, keys, fingerprints, answers, planIDs},
	}
}

// Sweep forgets idempotency keys that have outlived their promise.
func (j *Journal) Sweep(ctx context.Context) error {
	const chunk = 5000
	for swept := chunk; swept == chunk; {
		_, err := j.db.Find(ctx, &swept, `
			WITH swept AS (
				DELETE FROM idempotency_keys WHERE ctid = ANY (ARRAY(
					SELECT ctid FROM idempotency_keys
					WHERE created_at < now() - make_interval(secs => $1)
					LIMIT $2
					FOR UPDATE SKIP LOCKED))
				RETURNING 1
			)
			SELECT count(*) FROM swept`, keyLife.Seconds(), chunk)
		if err != nil {
			return err
		}
	}
	return nil
}
