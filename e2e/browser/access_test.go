package browser

import (
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// pageAs opens one of the plan's pages as a person, and waits until it is live.
func (s *site) pageAs(person webtest.Person, path string) *tab {
	s.t.Helper()
	b := sharedChromium(s.t).newTab(s.t)
	b.expectRefusals()
	b.must(b.page.SetCookies([]*proto.NetworkCookieParam{{Name: "planboard_session", Value: person.Session, URL: s.base}}))
	b.visit(s.base + path)
	b.linkIs("live")
	return b
}

func TestOpenPagesFollowALossOfAccess(t *testing.T) {
	s := newSite(t)
	card, ana, plan := s.card("Paint", "todo"), s.Invite("ana", wire.RoleMember), "/plans/"+s.plan.ID
	board, list, replay := s.pageAs(ana, "/tasks/"+card.ID), s.pageAs(ana, plan+"/list"), s.pageAs(ana, plan+"/replay")
	const controls = `document.querySelectorAll("#task-form, .quick-add, #bulk").length > 0`
	board.until(controls, "true")
	list.until(controls, "true")

	s.Admin.Do("PATCH /people/"+ana.ID, `{"role": "viewer"}`)
	for _, b := range []*tab{board, list} {
		b.until(controls, "false")
		b.linkIs("live")
		b.sees("#main", "Paint")
	}

	s.Admin.Do("PATCH /people/"+ana.ID, `{"active": false}`)
	replay.sees("h1", "Sign in")
}

func TestATypedNameResolvesOrIsWarnedOf(t *testing.T) {
	s := newSite(t)
	card, b := s.card("Paint", "todo"), s.board()
	b.fill(".quick-add [name=title]", "Sand @Zoë")
	b.press(input.Enter)
	b.sees("#toasts", `No person or agent here is called "Zoë"`)

	b.open(card)
	b.fill("#task-assignee", "Zed")
	b.save()
	b.sees("#assignee-warning", `called "Zed"`)
	b.fill("#task-assignee", "BUILDER")
	b.save()
	b.holds("#task-assignee", "builder")
	b.seesNo("#assignee-warning")
}
