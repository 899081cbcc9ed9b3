package browser

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/handlers/ui"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// axeSource installs axe-core, which is no part of the product.
func axeSource(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/axe")); err != nil {
		t.Fatal(err)
	}
	install := exec.Command("npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
	install.Dir = dir
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("this test needs Node and npm, which scripts/test installs: %v\n%s", err, out)
	}
	source, err := os.ReadFile(filepath.Join(dir, "node_modules/axe-core/axe.min.js"))
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

// audit runs every rule in the light theme and the one about colour in the dark, and sees that the page fits a phone.
func (b *tab) audit(axe, name string) {
	b.t.Helper()
	b.pointIn("body", 0)
	b.eval("window.axe ? 0 : (() => {" + axe + "\n}).call(window)")
	for theme, options := range map[string]string{"light": `{}`, "dark": `{runOnly: ["color-contrast", "link-in-text-block"]}`} {
		b.must(proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: theme}}}.Call(b.page))
		b.eval(`window.found = null, setTimeout(async () => window.found = (await axe.run({...` + options + `, preload: false, resultTypes: ["violations"]})).violations
			.map(({id, nodes}) => id + ": " + nodes.slice(0, 3).map((node) => node.target + " " + (node.any[0]?.message ?? "")).join(", ")).join("\n"))`)
		// On the longest page and a busy machine, axe takes longer than any one call may.
		for deadline := time.Now().Add(4 * webtest.Patience); b.eval("window.found !== null") != "true"; time.Sleep(25 * time.Millisecond) {
			if time.Now().After(deadline) {
				b.t.Fatalf("axe did not finish on %s", name)
			}
		}
		if found := b.eval("window.found"); found != "" {
			b.t.Errorf("%s, %s:\n%s", name, theme, found)
		}
	}
	b.must(b.page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: 375, Height: 700, DeviceScaleFactor: 1}))
	if over := b.eval("document.documentElement.scrollWidth - document.documentElement.clientWidth"); over != "0" {
		b.t.Errorf("%s is %s px too wide for a phone", name, over)
	}
	b.must(b.page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: 1400, Height: 800, DeviceScaleFactor: 1}))
}

func TestEveryPagePassesAxeAndFitsAPhone(t *testing.T) {
	s := newSite(t, webtest.LoopbackHooks)
	axe, plan := axeSource(t), "/plans/"+s.plan.ID
	receiver := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(receiver.Close)
	hook := webtest.OK[wire.Webhook](s.Admin.Do("POST "+plan+"/webhooks", wire.NewWebhook{URL: receiver.URL}))
	review := s.ended("reviewed", `{"needs_review": true, "labels": ["bug", "ui", "docs"], "priority": 5, "description": "- [ ] a", "due": "2020-01-01"}`, "complete", `{"summary": "Done."}`)
	milestone := webtest.OK[wire.Milestone](s.Admin.Do("POST "+plan+"/milestones", wire.NewMilestone{Name: "Beta", Due: "2020-01-01"}))
	s.Admin.Patch(review.ID, `{"assignee": "Admin", "milestone_id": "Beta"}`)
	s.ended("asks", `{}`, "block", `{"reason": "Which port?"}`)
	s.card("waits", "todo", review.ID)
	s.card("queued", "todo")
	for i, labels := range []string{`"a", "b", "c", "d"`, `"e", "f", "g", "h"`, `"i", "j", "k", "l"`, `"m", "n", "p", "r"`} {
		s.Admin.Patch(s.card("coloured", "todo").ID, `{"labels": [`+labels+`], "priority": `+strconv.Itoa(i+1)+`}`)
	}
	for _, content := range []string{"# Next\n- guessed", "# Next\n- planned"} {
		webtest.OK[wire.Doc](s.agent.Do("PUT "+plan+"/docs/next", wire.DocWrite{Content: wire.Set(content)}))
	}
	webtest.OK[wire.DocInfo](s.agent.Do("POST "+plan+"/docs/next/request-review", nil))
	share := webtest.OK[wire.Share](s.Admin.Do("POST "+plan+"/shares", nil))
	invitation := webtest.OK[wire.Invitation](s.Admin.Do("POST /invitations", wire.NewInvitation{}))
	passwordLink := webtest.OK[wire.PasswordLink](s.Admin.Do("POST /people/"+webtest.All[wire.Account](s.Admin, "/people")[0].ID+"/password-link", nil))
	s.Admin.Plan("Other")

	b := s.board()
	b.focus(review)
	b.press(input.KeyX)
	b.click("#plan-menu summary")
	b.audit(axe, "the board, with a selection and a menu")
	const weight = `performance.getEntriesByType("resource").filter(({name}) => /\.(js|css)$/.test(name)).reduce((sum, file) => sum + file.encodedBodySize, 0)`
	if bytes, err := strconv.Atoi(b.eval(weight)); err != nil || bytes < 10_000 || bytes > 120_000 {
		t.Errorf("the board's scripts and styles came as %d bytes (%v), want under 120,000", bytes, err)
	}
	b.press(input.ControlLeft, input.KeyK)
	b.audit(axe, "the palette")

	b.press(input.Escape)
	b.press(input.Key('?'))
	b.audit(axe, "the keys")

	b.visit(s.base + "/import")
	b.transfer("body", "drop", `data.items.add(new File(["Title,Depends on\nSand,Nowhere\n"], "door.csv"))`)
	b.sees("#import-summary", "1 new card")
	b.audit(axe, "the preview of an import")

	routes, audited := ui.New(s.App, nil, nil).(chi.Routes), map[string]bool{} // it is only asked what it serves
	look := func(b *tab, url string) {
		t.Helper()
		page := strings.TrimPrefix(url, s.base)
		b.visit(s.base + page)
		b.audit(axe, page)
		audited[routes.Find(chi.NewRouteContext(), http.MethodGet, b.eval("location.pathname"))] = true
	}
	pages := strings.Fields(`/ /inbox /my-cards /search?q=a /plans/new /plans/archived /overview /agents /agents/builder /people /prices /audit /tokens /profile /devices
		/connect /import /api/v1/docs`)
	for rest := range strings.FieldsSeq(`?lanes=label /list /replay /copy /triage /archived /settings /access /data /digest /costs /charts /outlook /outlook/record /calendar /shares /connect
		/repos /intakes /recurring /webhooks /docs /new-doc /break-down /docs/next /docs/next/edit /docs/next/history /docs/next/revisions/2 /docs/next/approve /docs/next/feature
		/planner /planner/graph /planner/team /planner/messages /planner/allocate /planner/schedule /planner/resolve`) {
		pages = append(pages, plan+rest)
	}
	more := plan + "/cards?cursor=" + webtest.OK[wire.List[wire.Task]](s.Admin.Do("GET "+plan+"/tasks?status=todo&limit=1", nil)).Next
	diff := "/tasks/" + review.ID + "/review"
	var imported wire.Imported
	for _, file := range []string{"Title,Owner\nSand,ana\n", "Title,Owner\nSand,bo\nPaint,\n"} {
		imported = webtest.OK[wire.Imported](s.Admin.Do("POST /imports?plan_id="+s.plan.ID, file))
	}
	pages = append(pages, plan+"/imports/"+imported.ID+"/undo", plan+"/shares/"+share.ID, plan+"/milestones", plan+"/milestones/"+milestone.ID)
	for _, page := range append(pages, more, diff, diff+"/file?path=f", "/tasks/"+review.ID, "/tasks/"+review.ID+"/feature", "/webhooks/"+hook.ID, share.URL, share.URL+"/charts/flow", share.URL+"?view=wall") {
		look(b, page)
	}
	b.expectRefusals()
	look(b, "/nowhere")
	look(b, share.URL+"x")

	s.SQL(`INSERT INTO notice_queues (person_id, channel, stop_code, horizon) SELECT min(id), 'email', 'stop', now() FROM people`)
	stranger := sharedChromium(t).newTab(t)
	for _, page := range []string{"/signin", "/forgot-password", "/unsubscribe?code=stop", invitation.URL, passwordLink.URL} {
		look(stranger, page)
	}
	b.must(chi.Walk(routes, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if method == http.MethodGet && !audited[route] && !slices.Contains(notAudited, route) {
			t.Errorf("%s was not audited: add it to this test's pages, or to notAudited", route)
		}
		return nil
	}))
}

// notAudited are the routes that send no page of their own, and the one that has the next test.
var notAudited = strings.Fields(`/static/* /plans /plans/{id}/board /plans/{id}/live /plans/{id}/matching /plans/{id}/reading /tasks/{id}/panel /tasks/{id}/matches /tasks/{id}/similar
	/tasks/{id}/review/state /runs/{id}/diff /runs/{id}/log /runs/{id}/steps /plans/{id}/doing /plans/{id}/cap
	/tokens/{id}/first-call /signin/oidc /signin/oidc/callback /setup /manifest.json /serviceworker.js`)

func TestTheFirstPagesPassAxeAndFitAPhone(t *testing.T) {
	s := emptySite(t, "")
	axe, b := axeSource(t), sharedChromium(t).newTab(t)
	b.visit(s.base + "/")
	b.audit(axe, "the page before set-up")
	b.visit(s.base + "/setup?code=" + s.SetupCode)
	b.audit(axe, "set-up")
	b.fill("#name", "Admin")
	b.fill("#email", email)
	b.fill("#password", password)
	b.press(input.Enter)
	b.sees(".empty", "plan")
	b.audit(axe, "no plans")
	b.visit(s.base + "/plans/" + s.Admin.Plan("Launch").ID)
	b.audit(axe, "an empty board")
}
