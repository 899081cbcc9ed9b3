package webhooks_test

import (
	"net/netip"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/integrations/webhooks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// withHook returns a World that may post to loopback, and a way to add a webhook that no event of these tests reaches.
func withHook(t *testing.T) (*apptest.World, func(by auth.Actor) (wire.Webhook, error)) {
	w := apptest.New(t, func(s *app.Settings) { s.WebhookAllow = webhooks.Guard{netip.MustParsePrefix("127.0.0.1/32")} })
	in := wire.NewWebhook{URL: newReceiver(t, 204).URL, Events: []string{"run.*"}}
	return w, func(by auth.Actor) (wire.Webhook, error) { return w.Webhooks.Create(w.Ctx, by, "", w.Plan.ID, in) }
}

func TestAPlanHasTwentyWebhooksHoweverTheyArrive(t *testing.T) {
	w, create := withHook(t)
	results := apptest.AtOnce(23, func(int) error { return apptest.Try(create(w.Admin)).Err })
	expect.Equal(t, "results", results, map[string]int{"ok": 20, "too_many_webhooks": 3})
	w.Happened("")
}

func TestAWebhookIsItsPlansAdminsAndShowsItsSecretOnce(t *testing.T) {
	w, create := withHook(t)
	member := w.Agent("ops")
	apptest.Try(create(member)).Refused(t, "forbidden")
	made := apptest.Try(create(w.Admin)).OK(t)
	expect.Contains(t, made.Secret, "whsec_")
	expect.Equal(t, "the secret afterwards", apptest.Try(w.Webhooks.Get(w.Ctx, w.Admin, made.ID)).OK(t).Secret, "")

	apptest.Try(w.Webhooks.Get(w.Ctx, member, made.ID)).Refused(t, "forbidden")
	apptest.Try(w.Webhooks.Update(w.Ctx, member, made.ID, wire.WebhookPatch{Paused: wire.Set(true)})).Refused(t, "forbidden")
	apptest.Done(w.Webhooks.Delete(w.Ctx, member, made.ID)).Refused(t, "forbidden")
	apptest.Try(w.Webhooks.Redeliver(w.Ctx, w.Admin, made.ID, made.ID)).Refused(t, "not_found")
	apptest.Done(w.Webhooks.Delete(w.Ctx, w.Admin, made.ID)).OK(t)
	apptest.Done(w.Webhooks.Delete(w.Ctx, w.Admin, made.ID)).Refused(t, "not_found")
}
