package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// otherSite serves whatever page is last put in it. To a browser, localhost is another site than 127.0.0.1.
func otherSite(t *testing.T) (origin string, pageOf func(html string) string) {
	routes, pages := http.NewServeMux(), 0
	routes.HandleFunc("/favicon.ico", func(http.ResponseWriter, *http.Request) {})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	origin = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return origin, func(html string) string {
		pages++
		routes.HandleFunc(fmt.Sprint("/", pages), func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!DOCTYPE html>", html) })
		return fmt.Sprint(origin, "/", pages)
	}
}

// frame returns a view of the page's only frame.
func (b *tab) frame() *tab {
	b.t.Helper()
	inner := &tab{t: b.t, page: b.page}
	eventually(b.t, "a frame", "true", func() string {
		if tree, err := (proto.PageGetFrameTree{}).Call(b.page); err == nil && len(tree.FrameTree.ChildFrames) == 1 {
			inner.inFrame = tree.FrameTree.ChildFrames[0].Frame.ID
		}
		return fmt.Sprint(inner.inFrame != "")
	})
	return inner
}

func (s *site) share(in wire.NewShare) wire.Share {
	return webtest.OK[wire.Share](s.Admin.Do("POST /plans/"+s.plan.ID+"/shares", in))
}

func TestAShareIsLiveInAnotherSitesPageAndSizesItself(t *testing.T) {
	s := emptySite(t, "/board")
	s.agent, s.plan = s.Admin, s.Admin.Plan("Launch", "todo", "doing", "done")
	first := s.card("a", "todo")
	origin, pageOf := otherSite(t)
	share := s.share(wire.NewShare{Origins: []string{origin}})
	host := sharedChromium(t).newTab(t)
	host.visit(pageOf(fmt.Sprintf(`<script src="%s/embed.js" async></script><plan-board src="%s" theme="dark"></plan-board>`, s.base, share.URL)))
	frame := host.frame()
	frame.linkIs("live")
	frame.until(`getComputedStyle(document.documentElement).colorScheme`, "dark")

	for title := range strings.FieldsSeq("b c d e f") {
		s.card(title, "todo")
	}
	s.agent.Move(s.card("g", "doing").ID, wire.Move{After: first.ID})
	frame.shows("todo: a g b c d e f")
	host.until(find("plan-board")+".offsetHeight", frame.eval("document.body.offsetHeight"))

	host.expectRefusals()
	s.proxy.cutRequests()
	frame.linkIs("stale")
	s.agent.Move(first.ID, wire.Move{Status: "done"})
	s.proxy.mend()
	frame.shows("todo: g b c d e f | done: a")

	s.Admin.Do("DELETE /shares/"+share.ID, nil)
	frame.sees("body", "was revoked")
}

func TestOnlyASharesOwnOriginsCanFrameAnything(t *testing.T) {
	s := newSite(t)
	_, pageOf := otherSite(t)
	open, limited := s.share(wire.NewShare{}), s.share(wire.NewShare{Origins: []string{"https://wiki.example.com"}})
	host := sharedChromium(t).newTab(t)
	host.expectRefusals()
	host.visit(pageOf(fmt.Sprintf(`<script>heard = new Set; onmessage = (e) => heard.add([...Array(length).keys()].find((i) => frames[i] === e.source))</script>
		<iframe src="%s"></iframe><iframe src="%s/signin"></iframe><iframe sandbox="allow-scripts" src="%s"></iframe>`, limited.URL, s.base, open.URL)))
	host.until(`[...heard].join()`, "2")
	eventually(t, "the frames that were blocked", "2", func() (n string) {
		host.locked(func() { n = fmt.Sprint(host.blocked) })
		return n
	})
}

func TestAWallScreenPagesHidesOldCardsAndReloadsAfterAnUpgrade(t *testing.T) {
	s := newSite(t)
	var last wire.Task
	for i := range 20 {
		last = s.card(fmt.Sprint("card ", i), "todo")
	}
	old, recent := s.card("old", "done"), s.card("recent", "done")
	s.SQL(`UPDATE tasks SET done_at = now() - interval '4 days' WHERE id = $1`, old.ID)
	b := sharedChromium(t).newTab(t)
	b.visit(s.share(wire.NewShare{PlanIDs: []string{s.Admin.Plan("Second").ID}}).URL + "?view=wall&page_s=1")
	b.sees(cardOf(recent), "recent")
	b.seesNo(cardOf(old))
	b.until(fmt.Sprintf(`(({top, bottom}) => top > 0 && bottom < innerHeight)(%s.getBoundingClientRect())`, find(cardOf(last))), "true")
	b.until(find(".board:not([hidden]) h1")+".textContent", "Second")

	// A page from the version before has that version's build, and loses its socket when the server restarts.
	b.eval(find("main") + `.dataset.build = "older"`)
	b.expectRefusals()
	s.proxy.cutSockets()
	s.proxy.mend()
	b.until(`performance.getEntriesByType("navigation")[0].type`, "reload")
}

func TestTheSharePageHasALivePreviewAndSnippets(t *testing.T) {
	s := newSite(t)
	old := s.card("seen first", "todo")
	b := s.board()
	b.pick("/shares")
	b.sees("#share-preview", "seen first")
	b.until(find("#update-preview")+".hidden", "true")
	b.click(`input[value="title"]`)
	b.seesNo("#share-preview .card-title")
	b.click(`input[value="title"]`)
	b.sees("#share-preview", "seen first")
	if made := webtest.All[wire.Share](s.Admin, "/plans/"+s.plan.ID+"/shares"); len(made) > 0 {
		t.Errorf("a preview made %v", made)
	}
	s.Admin.Do("DELETE /tasks/"+old.ID, nil)

	b.click(`form[action$="/shares"] button.primary`)
	preview := find("#preview") + ".contentDocument"
	b.until(preview+`.getElementById("link").dataset.state`, "live")
	s.card("news", "todo")
	b.until(preview+`.querySelector(".card-title").textContent`, "news")
	b.eval(`(s => (s.value = "compact", s.dispatchEvent(new Event("change", {bubbles: true}))))(` + find("#view") + `)`)
	b.until(preview+".documentElement.dataset.view", "compact")
	b.sees("#element", `?view=compact"></plan-board>`)
}

func TestAShareStartsFromTheBoardsFilterAndCanBeEdited(t *testing.T) {
	s := newSite(t)
	s.agent.Patch(s.card("shown", "todo").ID, `{"labels": ["public"]}`)
	s.card("hidden", "todo")
	b := s.board()
	b.visit(s.base + "/plans/" + s.plan.ID + "?label=public&q=sh")
	b.click("#plan-menu summary")
	b.click(`#plan-menu a[href*="/shares"]`)
	b.holds("#labels", "public")
	b.sees(".notice", "cannot filter by words")
	b.until(find("#share-preview")+`.textContent.includes("hidden")`, "false")
	b.click("#new-share .primary")
	b.sees("[aria-label=Shares]", "only public")

	b.click("[aria-label=Shares] a")
	b.fill("#labels", "public, other")
	b.click("#new-share .primary")
	b.sees("[aria-label=Shares]", "only public, other")
}

func TestAnEmbeddedChartGoesBlankWhenItsShareIsRevoked(t *testing.T) {
	s := newSite(t)
	s.agent.Move(s.card("a", "todo").ID, wire.Move{Status: "done"})
	share := s.share(wire.NewShare{})
	b := sharedChromium(t).newTab(t)
	b.expectRefusals()
	b.visit(share.URL + "/charts/throughput")
	b.sees("main", "1 in all, or 7.0 a week")
	b.until(find("#link")+".dataset.state", "live")
	s.Admin.Do("DELETE /shares/"+share.ID, nil)
	b.sees("body", "was revoked")
}
