package client_test

import (
	"testing"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/notify/push/pushtest"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func callPeopleRoutes(t *testing.T, c *client.Client, plan wire.Plan, person webtest.Person) {
	ctx := t.Context()
	invitation := ok(c.CreateInvitation(ctx, wire.NewInvitation{}))
	ok(client.Collect(c.Invitations(ctx)))
	ok(0, c.RevokeInvitation(ctx, invitation.ID))
	ok(client.Collect(c.People(ctx)))
	ok(c.UpdatePerson(ctx, person.Email, wire.AccountPatch{Role: wire.Set(wire.RoleMember)}))
	ok(c.CreatePasswordLink(ctx, person.Email))
	ok(c.SetMember(ctx, plan.ID, person.Email, wire.Membership{Role: wire.RoleViewer}))
	ok(client.Collect(c.Members(ctx, plan.ID)))
	ok(0, c.RemoveMember(ctx, plan.ID, person.ID))
	ok(client.Collect(c.Audit(ctx)))

	share := ok(c.CreateShare(ctx, plan.ID, wire.NewShare{}))
	ok(client.Collect(c.Shares(ctx, plan.ID)))
	ok(c.UpdateShare(ctx, share.ID, wire.SharePatch{Name: wire.Set("wall")}))
	ok(0, c.RevokeShare(ctx, share.ID))
	ok(c.Charts(ctx, plan.ID, 7))
	ok(client.Collect(c.Overview(ctx)))

	_, token := person.NewToken(wire.NewToken{Name: "laptop", Kind: wire.Person})
	own := c.WithToken(token.Token)
	ok(own.Profile(ctx))
	device := pushtest.New(t, ok(own.Devices(ctx)).PublicKey).NewDevice
	device.Endpoint = "https://push.example/1" // it is removed before anything is sent
	ok(0, own.RemoveDevice(ctx, ok(own.AddDevice(ctx, device)).ID))
	ok(own.TestDevices(ctx))
	ok(own.UpdateProfile(ctx, wire.ProfilePatch{Name: wire.Set("Renamed")}))
	ok(0, own.EndSession(ctx, ok(client.Collect(own.Sessions(ctx)))[0].ID))
	ok(0, own.ChangePassword(ctx, wire.PasswordChange{Current: webtest.Password, Password: "another password"}))
}

func callWebhookRoutes(t *testing.T, c *client.Client, admin *webtest.Client) {
	ctx, plan := t.Context(), admin.Plan("hooked")
	hook, delivery := admin.Delivered(t, plan.ID)
	ok(c.CreateWebhook(ctx, plan.ID, wire.NewWebhook{URL: hook.URL}))
	ok(client.Collect(c.Webhooks(ctx, plan.ID)))
	ok(c.UpdateWebhook(ctx, hook.ID, wire.WebhookPatch{Paused: wire.Set(true)}))
	ok(c.Webhook(ctx, hook.ID))
	ok(client.Collect(c.Deliveries(ctx, hook.ID)))
	ok(c.Redeliver(ctx, hook.ID, delivery.ID))
	ok(0, c.DeleteWebhook(ctx, hook.ID))
}
