package browser

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// withoutSockets has the proxy drop upgrades from now on, and waits until a page at url has noticed.
func (s *site) withoutSockets(b *tab, url string) {
	s.t.Helper()
	b.expectRefusals()
	s.proxy.dropsUpgrades.Store(true)
	b.visit(url)
	b.linkIs("polling")
}

func TestABoardPollsBehindAProxyThatDropsUpgradesAndSaysWhy(t *testing.T) {
	s := newSite(t)
	a := s.card("a", "todo")
	s.card("hidden", "todo")
	b := s.board()
	s.withoutSockets(b, s.base+"/plans/"+s.plan.ID+"?q=%231")
	b.eval("window.loadedOnce = true")
	b.sees("#link", "Websockets are blocked")
	b.click("#link button")
	b.sees("#link-why", "pass on the Upgrade and Connection headers")
	b.audit(axeSource(t), "a board that polls")
	b.click("#link button")

	b.open(a)
	s.card("also hidden", "todo")
	s.agent.Patch(a.ID, `{"title": "renamed"}`)
	b.shows("todo: renamed")
	b.holds("#task-title", "renamed")
	webtest.OK[wire.Plan](s.Admin.Do("PATCH /plans/"+s.plan.ID+"/columns/todo", `{"name": "next"}`))
	b.shows("next: renamed")
	b.linkIs("polling")

	s.proxy.cutRequests()
	b.linkIs("stale")
	s.proxy.mend()
	b.linkIs("polling")

	s.proxy.dropsUpgrades.Store(false)
	b.linkIs("live")
	b.traffic()
	s.agent.Move(a.ID, wire.Move{Status: "done"})
	b.shows("done: renamed")
	eventually(t, "the card on the socket", a.ID, func() string {
		if frames, _ := b.traffic(); strings.Contains(strings.Join(frames, ""), a.ID) {
			return a.ID
		}
		return "no frame has it"
	})
	b.until("window.loadedOnce", "true")
}

func TestALivePagePollsBehindAProxyThatDropsUpgrades(t *testing.T) {
	s := newSite(t)
	a := s.card("a", "todo")
	b := s.board()
	s.withoutSockets(b, s.base+"/plans/"+s.plan.ID+"/list")
	s.agent.Patch(a.ID, `{"title": "by a poll"}`)
	b.sees("#list", "by a poll")

	s.proxy.dropsUpgrades.Store(false)
	b.linkIs("live")
	s.agent.Patch(a.ID, `{"title": "by the socket"}`)
	b.sees("#list", "by the socket")
}

func TestAnEmbedPollsBehindAProxyThatDropsUpgradesUntilItIsRevoked(t *testing.T) {
	s := newSite(t)
	a := s.card("a", "todo")
	share := s.share(wire.NewShare{})
	_, pageOf := otherSite(t)
	s.proxy.dropsUpgrades.Store(true)
	b := sharedChromium(t).newTab(t)
	b.expectRefusals()
	b.visit(pageOf(`<iframe width="1000" height="600" src="` + share.URL + `"></iframe>`))
	embed := b.frame()
	embed.sees("#link", "Websockets are blocked")
	s.agent.Move(a.ID, wire.Move{Status: "doing"})
	embed.shows("doing: a")

	s.Admin.Do("DELETE /shares/"+share.ID, nil)
	embed.sees("body", "was revoked")
}
