// Package webhooks posts a plan's log to other systems, in order and at least once.
package webhooks

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"log/slog"
	"net/http"
	"net/url"
	"sync/atomic"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/runs"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxPerPlan      = 20
	usualDigestHour = 8
)

// Service manages webhooks, which takes an admin of their plan, and delivers them while Run runs.
type Service struct {
	db      *db.DB
	journal *journal.Journal
	runs    *runs.Service
	guard   Guard
	http    *http.Client
	log     *slog.Logger

	// Delivered and Failed count this server's attempts.
	Delivered, Failed atomic.Int64
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal, r *runs.Service, guard Guard, log *slog.Logger) *Service {
	return &Service{db: database, journal: j, runs: r, guard: guard, http: guard.Client(), log: log}
}

// record names only the host, since the rest of an address may be a secret.
func record(tx *journal.Tx, action string, h hook) error {
	address, _ := url.Parse(h.URL) // clean has
	return auth.Record(tx.Exec, tx.By, auth.Act{Action: action, Subject: address.Host, PlanID: h.PlanID, Detail: h.ID})
}

// Create makes a webhook. site is the server's public address. The secret is in this answer alone.
func (s *Service) Create(ctx context.Context, by auth.Actor, site, planID string, in wire.NewWebhook) (wire.Webhook, error) {
	return journal.Write(ctx, s.journal, journal.AsAdmin(by, planID), func(tx *journal.Tx) (none wire.Webhook, err error) {
		key := make([]byte, 32)
		_, _ = rand.Read(key) // never fails
		h := hook{
			PlanID: planID, ID: ident.New(), URL: in.URL, Secret: "whsec_" + base64.StdEncoding.EncodeToString(key),
			Format: cmp.Or(in.Format, wire.FormatEvents), Events: in.Events, DigestHour: in.DigestHour.Or(usualDigestHour), CreatedAt: tx.Now,
		}
		if err := h.clean(s.guard); err != nil {
			return none, err
		}
		var others int
		if _, err := tx.Find(&others, `SELECT count(*) FROM webhooks WHERE plan_id = $1`, planID); err != nil {
			return none, err
		}
		if others >= maxPerPlan {
			return none, fault.Conflict("too_many_webhooks", "the plan has %d webhooks already; delete one first", maxPerPlan)
		}
		err = tx.Exec(`
			INSERT INTO webhooks (plan_id, id, url, secret, format, events, digest_hour, site, maker_id, cursor, created_at, told, next_look_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, nullif($9, ''), $10, $11, $12, CASE WHEN $5 <> 'events' THEN now() END)`,
			planID, h.ID, h.URL, h.Secret, h.Format, h.Events, h.DigestHour, input.Storable(site), by.MakerID, tx.Plan.Seq, tx.Now,
			[]string{h.digestKey(tx.Now)})
		if err != nil {
			return none, err
		}
		made := h.wire()
		made.Secret = h.Secret
		return made, record(tx, "webhook.created", h)
	})
}

// List returns a page of a plan's webhooks, oldest first, without their secrets.
func (s *Service) List(ctx context.Context, by auth.Actor, planID string, paging wire.Paging) (list wire.List[wire.Webhook], err error) {
	if _, err := journal.ReadPlanAs(ctx, s.db.Querier, by, wire.RoleAdmin, planID); err != nil {
		return list, err
	}
	var after pager.AgePosition
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	var rows []hook
	err = s.db.Select(ctx, &rows, selectHooks+` WHERE plan_id = $1 AND (created_at, id) > ($2, $3) ORDER BY created_at, id LIMIT $4`,
		planID, after.Time(), after.ID, limit+1)
	return pager.PageOf(rows, limit, hook.wire, func(h hook) pager.AgePosition { return pager.MadeAt(h.CreatedAt, h.ID) }), err
}

// Get returns a webhook, without its secret.
func (s *Service) Get(ctx context.Context, by auth.Actor, id string) (wire.Webhook, error) {
	var h hook
	found, err := s.db.Find(ctx, &h, selectHooks+` WHERE id = $1`, input.Storable(id))
	if err != nil {
		return wire.Webhook{}, err
	}
	if !found || !by.Sees(h.PlanID) {
		return wire.Webhook{}, fault.NotFound("webhook")
	}
	if err := by.Can(wire.RoleAdmin, h.PlanID); err != nil {
		return wire.Webhook{}, err
	}
	return h.wire(), nil
}

// change runs fn on a webhook, with its plan and itself locked.
func change[T any](ctx context.Context, s *Service, by auth.Actor, id string, fn func(*journal.Tx, hook) (T, error)) (none T, err error) {
	known, err := s.Get(ctx, by, id)
	if err != nil {
		return none, err
	}
	return journal.Write(ctx, s.journal, journal.AsAdmin(by, known.PlanID), func(tx *journal.Tx) (T, error) {
		var h hook
		if found, err := tx.Find(&h, selectHooks+` WHERE id = $1 FOR NO KEY UPDATE`, id); !found {
			return none, cmp.Or[error](err, fault.NotFound("webhook"))
		}
		return fn(tx, h)
	})
}

// Update edits a webhook, and ends its backoff. From then on it lasts while the actor's maker is an admin.
func (s *Service) Update(ctx context.Context, by auth.Actor, id string, patch wire.WebhookPatch) (wire.Webhook, error) {
	return change(ctx, s, by, id, func(tx *journal.Tx, h hook) (none wire.Webhook, err error) {
		h.URL, h.DigestHour, h.Failures = patch.URL.Or(h.URL), patch.DigestHour.Or(h.DigestHour), 0
		if patch.Events.Given {
			h.Events = patch.Events.Value
		}
		if patch.Paused.Given {
			if h.PausedBecause = ""; patch.Paused.Value {
				h.PausedBecause = by.Name + " paused it"
			}
		}
		guard := s.guard
		if !patch.URL.Given { // an address that is no longer allowed must not keep it from being paused
			guard = anywhere
		}
		if err := h.clean(guard); err != nil {
			return none, err
		}
		err = tx.Exec(`
			UPDATE webhooks SET url = $2, events = $3, digest_hour = $4, paused_because = $5, maker_id = nullif($6, ''),
			                    failures = 0, next_attempt_at = now()
			WHERE id = $1`, id, h.URL, h.Events, h.DigestHour, h.PausedBecause, by.MakerID)
		if err != nil {
			return none, err
		}
		return h.wire(), record(tx, "webhook.changed", h)
	})
}

// Delete removes a webhook, with its log and what it had yet to deliver.
func (s *Service) Delete(ctx context.Context, by auth.Actor, id string) error {
	_, err := change(ctx, s, by, id, func(tx *journal.Tx, h hook) (none struct{}, err error) {
		if err := tx.Exec(`DELETE FROM webhooks WHERE id = $1`, id); err != nil {
			return none, err
		}
		return none, record(tx, "webhook.deleted", h)
	})
	return err
}
