package journal

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

const (
	keyField    = "Idempotency-Key"
	maxKeyBytes = 255
)

type idempotencyKey struct {
	name    string
	request []byte
}

func (k idempotencyKey) check() error {
	if len(k.name) > maxKeyBytes {
		return fault.Invalid(keyField, "too_long", "has %d bytes; shorten it to %d", len(k.name), maxKeyBytes)
	}
	return input.CheckStorable(keyField, k.name)
}

type keyContext struct{}

// WithKey returns a context under which a write happens once, however often it is repeated. request must
// differ whenever the write does. An empty key asks for nothing.
func WithKey(ctx context.Context, key string, request []byte) context.Context {
	return context.WithValue(ctx, keyContext{}, idempotencyKey{key, request})
}

// KeyAlsoCovers adds to the request of the context's key a part that was read only later, such as a file's digest.
func KeyAlsoCovers(ctx context.Context, part []byte) context.Context {
	key := keyFrom(ctx)
	return WithKey(ctx, key.name, slices.Concat(key.request, part))
}

func keyFrom(ctx context.Context) idempotencyKey {
	key, _ := ctx.Value(keyContext{}).(idempotencyKey)
	return key
}

// remember returns the answer that is stored for key, or runs change and stores its answer.
func remember[T any](tx *Tx, key idempotencyKey, change func(*Tx) (T, error)) (answer T, err error) {
	if key.name == "" {
		return change(tx)
	}
	if err := key.check(); err != nil {
		return answer, err
	}
	seal, fingerprint, err := sealing(tx.By, key)
	if err != nil {
		return answer, err
	}

	id := keyID{tx.By.CredentialID, key.name}
	stored, err := tx.lookUpKey(id)
	if err != nil {
		return answer, err
	}
	if stored.Answer != nil {
		if !bytes.Equal(stored.Fingerprint, fingerprint) {
			return answer, fault.Invalid(keyField, "idempotency_key_reused", "was already used for a different request; send a new key with each new request")
		}
		if bytes.Equal(stored.Answer, voided) {
			return answer, errVoided()
		}
		plain, err := seal.Open(nil, nil, stored.Answer, fingerprint)
		if err == nil {
			err = json.Unmarshal(plain, &answer)
		}
		return answer, err
	}

	if answer, err = change(tx); err != nil {
		return answer, err
	}
	plain, err := wire.Encode(answer)
	if err != nil {
		return answer, err
	}
	tx.addKey(keyRecord{id, fingerprint, seal.Seal(nil, nil, plain, fingerprint), tx.Plan.ID})
	return answer, nil
}

// sealing returns the cipher for the actor's stored answers, and the request's fingerprint. An answer may
// hold a new token, so neither can be read with the database alone.
func sealing(by auth.Actor, key idempotencyKey) (cipher.AEAD, []byte, error) {
	secret := by.SealKey()
	block, err := aes.NewCipher(secret)
	if err != nil {
		return nil, nil, err
	}
	mac := hmac.New(sha256.New, secret)
	mac.Write(key.request)
	seal, err := cipher.NewGCMWithRandomNonce(block)
	return seal, mac.Sum(nil), err
}
