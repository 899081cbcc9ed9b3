package push

import (
	"cmp"
	"context"
	"crypto/ecdh"
	"encoding/base64"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxDevices = 10 // of one person; the oldest makes room
	authBytes  = 16
)

// signedIn is true of a device whose session or token still stands. So signing out of a shared computer ends its pushes.
const signedIn = `(EXISTS (SELECT FROM sessions WHERE id = credential_id AND expires_at > now())
	OR EXISTS (SELECT FROM tokens WHERE id = credential_id AND revoked_at IS NULL AND coalesce(expires_at > now(), true)))`

// Devices returns the actor's devices, and the key with which to add one.
func (s *Service) Devices(ctx context.Context, by auth.Actor) (devices wire.Devices, err error) {
	if err := by.OwnsAccount(); err != nil {
		return devices, err
	}
	if devices.PublicKey, err = s.publicKey(ctx); err != nil {
		return devices, err
	}
	devices.Items = []wire.Device{}
	err = s.db.Select(ctx, &devices.Items, `
		SELECT id, name, credential_id = $2 AS current, trouble, created_at FROM push_devices
		WHERE person_id = $1 AND `+signedIn+` ORDER BY created_at, id`, by.ID, by.CredentialID)
	for i := range devices.Items {
		devices.Items[i].CreatedAt = devices.Items[i].CreatedAt.UTC()
	}
	return devices, fault.While("reading the devices", err)
}

// Add has the actor's notices pushed to a device. If someone else had that browser, they no longer do.
func (s *Service) Add(ctx context.Context, by auth.Actor, in wire.NewDevice) (device wire.Device, err error) {
	if err := cmp.Or(by.OwnsAccount(), s.guard.CheckURL("endpoint", in.Endpoint), checkKeys(in.Keys)); err != nil {
		return device, err
	}
	name, err := input.CleanName("name", cmp.Or(in.Name, "A device"))
	if err != nil {
		return device, err
	}
	_, err = s.db.Find(ctx, &device, `
		WITH old AS (
			DELETE FROM push_devices WHERE id IN (
				SELECT id FROM push_devices WHERE person_id = $2 AND endpoint <> $4 ORDER BY `+signedIn+` DESC, created_at DESC OFFSET $8))
		INSERT INTO push_devices (id, person_id, credential_id, endpoint, p256dh, auth, name) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (endpoint) DO UPDATE SET (person_id, credential_id, p256dh, auth, name, trouble) = ($2, $3, $5, $6, $7, '')
		RETURNING id, name, true AS current, trouble, created_at`,
		ident.New(), by.ID, by.CredentialID, in.Endpoint, in.Keys.P256DH, in.Keys.Auth, name, maxDevices-1)
	device.CreatedAt = device.CreatedAt.UTC()
	return device, fault.While("storing the device", err)
}

func checkKeys(keys wire.PushKeys) error {
	decoded := func(text string) []byte {
		data, err := base64.RawURLEncoding.DecodeString(strings.TrimSuffix(strings.TrimSuffix(text, "="), "="))
		if err != nil {
			return nil
		}
		return data
	}
	if _, err := ecdh.P256().NewPublicKey(decoded(keys.P256DH)); err != nil {
		return fault.Invalid("keys.p256dh", "invalid_value", "must be the subscription's public key on P-256, in base64url")
	}
	if len(decoded(keys.Auth)) != authBytes {
		return fault.Invalid("keys.auth", "invalid_value", "must be the subscription's %d bytes, in base64url", authBytes)
	}
	return nil
}

// Remove stops the pushes to one of the actor's devices.
func (s *Service) Remove(ctx context.Context, by auth.Actor, id string) error {
	if err := by.OwnsAccount(); err != nil {
		return err
	}
	found, err := s.db.Find(ctx, new(bool), `DELETE FROM push_devices WHERE id = $1 AND person_id = $2 RETURNING true`, input.Storable(id), by.ID)
	if err == nil && !found {
		return fault.NotFound("device")
	}
	return err
}

// Test pushes a notice to the actor's devices, and returns them with any trouble that each had.
func (s *Service) Test(ctx context.Context, by auth.Actor) (wire.Devices, error) {
	if err := by.OwnsAccount(); err != nil {
		return wire.Devices{}, err
	}
	allowed, err := s.db.Find(ctx, new(bool), `
		UPDATE push_devices SET tested_at = now() WHERE person_id = $1 AND tested_at < now() - interval '10 seconds' RETURNING true`, by.ID)
	if err != nil {
		return wire.Devices{}, err
	}
	if allowed {
		_ = s.Send(ctx, by.ID, Notice{Title: "planboard", Body: "Pushes reach this device.", Path: "/inbox", Tag: "test"}) // the devices say what failed
	}
	return s.Devices(ctx, by)
}
