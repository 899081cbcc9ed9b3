package push_test

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/integrations/webhooks"
	"github.com/planboard-dev/planboard/internal/notify/push"
	"github.com/planboard-dev/planboard/internal/notify/push/pushtest"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func withKey(key string) apptest.Option {
	return func(s *app.Settings) {
		s.Forges.Key.Text, s.WebhookAllow = key, webhooks.Guard{netip.MustParsePrefix("127.0.0.1/32")}
	}
}

func TestAPushReachesOnlyADeviceThatIsSignedIn(t *testing.T) {
	w := apptest.New(t, withKey("one"))
	ana := w.Person("ana", wire.RoleMember)
	devices := func() wire.Devices { return apptest.Try(w.Push.Devices(w.Ctx, ana)).OK(t) }
	phone, laptop := pushtest.New(t, devices().PublicKey), pushtest.New(t, devices().PublicKey)
	for _, d := range []*pushtest.Phone{phone, phone, laptop} {
		apptest.Try(w.Push.Add(w.Ctx, ana, d.NewDevice)).OK(t)
	}
	notice := push.Notice{Title: "#1 <b>Tëst</b>", Body: strings.Repeat("\x01", 5000), Path: "/tasks/a", Tag: "a"}
	send := func() error { return w.Push.Send(w.Ctx, ana.ID, notice) }

	laptop.Status.Store(http.StatusServiceUnavailable)
	apptest.Done(send()).OK(t)
	got := <-phone.Notices
	expect.Equal(t, "what the phone shows", got.Title+got.Path, notice.Title+notice.Path)
	expect.Equal(t, "the other's trouble", devices().Items[1].Trouble, "its push service answered 503")

	phone.Status.Store(http.StatusGone)
	expect.Equal(t, "with no device that took it, it is to be tried again", send() != nil, true)
	expect.Equal(t, "the devices that are left", len(devices().Items), 1)

	laptop.Status.Store(0)
	apptest.Done(w.Auth.EndSession(w.Ctx, ana, ana.CredentialID)).OK(t)
	apptest.Done(send()).OK(t)
	expect.Equal(t, "pushes after signing out, and second ones", len(laptop.Notices)+len(phone.Notices), 0)
}

func TestADeviceIsChecked(t *testing.T) {
	w := apptest.New(t, func(s *app.Settings) { s.Forges.Key.Text = "one" })
	ana := w.Person("ana", wire.RoleMember)
	key := apptest.Try(w.Push.Devices(w.Ctx, ana)).OK(t).PublicKey
	phone := pushtest.New(t, key)
	in := phone.NewDevice
	expect.Equal(t, "a loopback address", apptest.Try(w.Push.Add(w.Ctx, ana, in)).Refused(t, "address_refused").Field, "endpoint")

	in.Endpoint = strings.Replace(in.Endpoint, "127.0.0.1", "localhost", 1)
	apptest.Try(w.Push.Add(w.Ctx, ana, in)).OK(t)
	expect.Contains(t, apptest.Try(w.Push.Test(w.Ctx, ana)).OK(t).Items[0].Trouble, "--webhook-allow")
	expect.Equal(t, "pushes to a name for it", len(phone.Notices), 0)

	in.Keys.P256DH = in.Keys.Auth
	expect.Equal(t, "a bad key", apptest.Try(w.Push.Add(w.Ctx, ana, in)).Refused(t, "invalid_value").Field, "keys.p256dh")

	restored := apptest.Try(w.Beside(withKey("another")).Push.Devices(w.Ctx, ana)).OK(t)
	if restored.PublicKey == key || len(restored.Items) > 0 {
		t.Errorf("without the secret key, the server still has %+v", restored)
	}
}
