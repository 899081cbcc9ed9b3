package browser

import (
	"encoding/json"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/internal/notify/push/pushtest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// A browser with no screen has no push service and shows no notification, so the stand-in's subscription takes the place of its own.
func TestAPageInstallsAsAnAppAndAddsItsDevice(t *testing.T) {
	s := newSite(t, webtest.LoopbackHooks)
	ana := s.Invite("ana", wire.RoleMember)
	b := s.pageAs(ana, "/plans/"+s.plan.ID)
	b.visit(s.base + "/devices")
	manifest, err := proto.PageGetAppManifest{}.Call(b.page)
	b.must(err)
	expect.Equal(t, "the manifest's errors", len(manifest.Errors), 0)
	expect.Equal(t, "the app's scope", manifest.Parsed.Scope, s.base+"/")

	phone := pushtest.New(t, b.eval(find("#add-device")+".dataset.key"))
	subscription, err := json.Marshal(phone.NewDevice)
	b.must(err)
	b.eval(`Notification.requestPermission = async () => "granted"`)
	b.eval(`PushManager.prototype.getSubscription = async () => null`)
	b.eval(`PushManager.prototype.subscribe = async () => ({ toJSON: () => (` + string(subscription) + `) })`)
	b.click("#add-device button") // it waits for the real service worker to be ready
	b.sees(".rows", "This device")
	b.click(`[action$="/test"] button`)
	b.sees("main", "It was sent.")
	expect.Equal(t, "what the phone got", (<-phone.Notices).Path, "/inbox")
}
