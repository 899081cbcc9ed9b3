package browser

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/handlers/ui"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// keepsNoDraft are the fields that hold nothing of a person's own: a selection's edit, a search for a card, a plan to
// copy to, and the options of a file, which a reload loses anyway.
const keepsNoDraft = `#bulk *, [form=bulk], [name=ref], #transfer *, [enctype] *`

// formTools runs in a page. It finds the fields by what they are, and not as the page's own script does.
const formTools = `
	const forms = [...document.querySelectorAll("form[method=post]:not([enctype])")];
	const fields = [...document.querySelectorAll("form[method=post] :is(input, textarea, select)")]
		.filter((field) => !field.matches(':disabled, [type=hidden], [type=file], [readonly], ` + keepsNoDraft + `'));
	const held = (field) => field.name + "=" + (["checkbox", "radio"].includes(field.type) ? field.checked : field.value);
	const typed = () => fields.filter((field) => field.type !== "password").map(held).join(" ");
	const samples = {number: "7", date: "2031-01-01", email: "a@example.com", url: "https://example.com/", password: "a secret, long enough"};
	const type = (field, i) => {
		if (field.options) field.selectedIndex = (field.selectedIndex + 1) % field.options.length;
		else if (["checkbox", "radio"].includes(field.type)) field.checked = !field.checked || field.type === "radio";
		else field.value = samples[field.type] ?? "typed" + i;
		field.dispatchEvent(new Event("input", {bubbles: true}));
	};
	const sendTwice = () => {
		const sent = new Map();
		document.addEventListener("submit", ({target}) => sent.set(target, (sent.get(target) ?? 0) + 1), true);
		addEventListener("submit", (event) => event.preventDefault()); // so that the page stays
		window.confirm = () => true;
		for (const form of forms.flatMap((form) => [form, form])) {
			if (form.checkValidity()) form.requestSubmit(form.querySelector("button:not([type], :disabled)"));
		}
		return [...sent].filter(([, times]) => times > 1).map(([form]) => form.getAttribute("action")).join(" ") || sent.size;
	};`

func (b *tab) withForms(expression string) string {
	return b.eval("(() => {" + formTools + " return " + expression + "})()")
}

// everyPage returns an address for each route that answers with a page which has a form of its own.
func (s *site) everyPage() (pages []string) {
	s.t.Helper()
	plan := "/plans/" + s.plan.ID
	receiver := httptest.NewServer(http.NotFoundHandler())
	s.t.Cleanup(receiver.Close)
	review := s.ended("reviewed", `{"needs_review": true, "description": "text"}`, "complete", `{"summary": "Done."}`)
	s.ended("asks", `{}`, "block", `{"reason": "Which port?"}`)
	s.writeDoc("# Launch\n- planned")
	s.Invite("colleague", wire.RoleMember)
	webtest.OK[wire.Comment](s.me().Do("POST /tasks/"+review.ID+"/comments", wire.NewComment{Body: "mine"}))
	ids := strings.NewReplacer("/agents/{name}", "/agents/builder", "/plans/{id}", plan, "/tasks/{id}", "/tasks/"+review.ID, "{name}", "launch", "{revision}", "1",
		"/webhooks/{id}", "/webhooks/"+webtest.OK[wire.Webhook](s.Admin.Do("POST "+plan+"/webhooks", wire.NewWebhook{URL: receiver.URL})).ID,
		"{import}", webtest.OK[wire.Imported](s.Admin.Do("POST /imports?plan_id="+s.plan.ID, "Title,Status\nimported,todo\n")).ID,
		"{milestone}", webtest.OK[wire.Milestone](s.Admin.Do("POST "+plan+"/milestones", wire.NewMilestone{Name: "Beta"})).ID,
		"/shares/{share}", "/shares/"+webtest.OK[wire.Share](s.Admin.Do("POST "+plan+"/shares", nil)).ID)
	err := chi.Walk(ui.New(s.App, nil, nil).(chi.Routes), func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		page := ids.Replace(route)
		switch {
		case method != http.MethodGet || slices.Contains(notAudited, route):
		case strings.Contains(page, "{"):
			s.t.Errorf("%s needs something for its address: add that to everyPage", route)
		case s.formsOn(page) > 1: // every page has Sign out
			pages = append(pages, page)
		}
		return nil
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return pages
}

// me calls the API as the person whom board signs in.
func (s *site) me() *webtest.Client {
	me := s.Admin.As("")
	me.Session = s.session
	return me
}

func (s *site) formsOn(page string) int {
	s.t.Helper()
	req, _ := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.base+page, nil)
	req.Header = s.me().Header()
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		s.t.Fatal(err)
	}
	defer res.Body.Close()
	source, _ := io.ReadAll(res.Body)
	return strings.Count(string(source), `method="post"`)
}

func TestEveryFormKeepsItsDraftAndIsSentOnce(t *testing.T) {
	s := newSite(t, webtest.LoopbackHooks)
	pages, b := s.everyPage(), s.board()
	b.expectRefusals()
	_, err := b.page.EvalOnNewDocument(`addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), true)`)
	b.must(err)
	s.proxy.holdWrites()
	fields, forms := 0, 0
	for _, page := range pages {
		b.eval("sessionStorage.clear()")
		b.visit(s.base + page)
		if typed := b.withForms("(fields.forEach(type), typed())"); typed != "" {
			if strings.Contains(b.eval("JSON.stringify([sessionStorage, localStorage])"), "a secret") {
				t.Errorf("%s stores a password", page)
			}
			b.reload()
			eventually(t, "the fields of "+page, typed, func() string { return b.withForms("typed()") })
			fields += strings.Count(typed, "=")
		}
		answer := b.withForms("(fields.filter((field) => field.type === 'password').forEach(type), sendTwice())")
		sent, err := strconv.Atoi(answer)
		if err != nil {
			t.Errorf("on %s, these were sent twice: %s", page, answer)
		}
		forms += sent
	}
	if len(pages) < 20 || fields < 100 || forms < 80 {
		t.Errorf("only %d pages, %d fields and %d forms were tried", len(pages), fields, forms)
	}
}

func TestADraftGoesWhenItIsSavedAndTheOtherRowsKeepTheirs(t *testing.T) {
	s := newSite(t)
	b := s.board()
	b.expectRefusals()
	b.visit(s.base + "/plans/" + s.plan.ID + "/settings")
	name := func(i int) string { return "#name-" + s.plan.Columns[i].ID }
	row := func(i int) string { return "form:has(" + name(i) + ")" }
	for i, text := range []string{"Next", "done", "Shipped"} {
		b.fill(name(i), text)
	}
	b.click(row(1) + " > button")
	b.sees(row(1), "already a column")
	b.holds(name(0), "Next")
	b.click(row(0) + " > button")
	b.sees("#columns .saved", "Saved")
	b.holds(name(1), "done")
	b.sees(row(2), "Not saved yet")
	b.click(row(1) + " .draft-note button")
	b.holds(name(1), "doing")

	webtest.OK[wire.Plan](s.Admin.Do("PATCH /plans/"+s.plan.ID+"/columns/Next", `{"name": "Later"}`))
	b.reload()
	b.holds(name(2), "Shipped")
	b.holds(name(0), "Later")
	b.counts(".draft-note", 1)
}

func TestADocumentSavedOfflineStaysAndIsShownToNoOtherAccount(t *testing.T) {
	s := newSite(t)
	s.writeDoc("first")
	editor := s.base + "/plans/" + s.plan.ID + "/docs/launch/edit"
	b := s.board()
	b.expectRefusals()
	b.locked(func() { b.agrees = true })
	b.visit(editor)
	b.linkIs("live")
	b.fill("#doc-content", "my words")
	s.proxy.cutRequests()
	b.linkIs("stale")
	b.click("#save")
	b.sees("#toasts", "What you typed is kept")
	s.proxy.mend()

	signIn := func(session string) {
		b.must(b.page.SetCookies([]*proto.NetworkCookieParam{{Name: "planboard_session", Value: session, URL: s.base}}))
		b.reload()
	}
	signIn(s.Invite("colleague", wire.RoleMember).Session)
	b.holds("#doc-content", "first")
	s.writeDoc("theirs")
	signIn(s.session)
	b.holds("#doc-content", "my words")
	b.sees(".draft-note", "has changed since")
	b.click("#save")
	b.holds("#theirs", "theirs")
	b.click("#overrule")
	b.click("#save")
	b.sees("#doc-text", "my words")
	s.writeDoc("later")
	b.visit(editor)
	b.holds("#doc-content", "later")
}

func TestADoubleClickInTheInboxSettlesOneItem(t *testing.T) {
	for _, action := range []string{"approve", "dismiss"} {
		t.Run(action, func(t *testing.T) {
			s := newSite(t)
			for _, title := range []string{"a", "b"} {
				s.ended(title, `{"needs_review": true}`, "complete", `{}`)
			}
			b := s.board()
			b.visit(s.base + "/inbox")
			b.counts(".need", 2)
			button := "[value=" + action + "]"
			at := b.pointIn(button, 0.5)
			b.click(button)
			b.counts(".need", 1)
			b.until(fmt.Sprintf("document.elementFromPoint(%v, %v).closest('button').value", at.X, at.Y), action)
			b.eval(`document.addEventListener("submit", () => (window.sentAgain = true), true)`)
			b.clickAgain()
			b.until("window.sentAgain", "undefined")
			b.click(button)
			b.sees("#needs", "Nothing needs you")
		})
	}
}

func TestAKeyStruckTwiceInTheInboxSettlesOneItem(t *testing.T) {
	s := newSite(t)
	for _, title := range []string{"a", "b"} {
		s.ended(title, `{"needs_review": true}`, "complete", `{}`)
	}
	b := s.board()
	b.visit(s.base + "/inbox")
	b.counts(".need", 2)
	// Both are made at once, so that the second is a double strike however slow this machine is.
	b.eval(`window.strikes = [1, 2].map(() => new KeyboardEvent("keydown", {key: "a", bubbles: true}))`)
	b.eval(`document.activeElement.dispatchEvent(strikes[0])`)
	b.counts(".need", 1)
	b.until(`document.activeElement.matches(".need")`, "true")
	b.eval(`document.addEventListener("submit", () => (window.sentAgain = true), true)`)
	b.eval(`document.activeElement.dispatchEvent(strikes[1])`)
	b.until("window.sentAgain", "undefined")
}

func TestARequestForChangesOutlivesAColleaguesApproval(t *testing.T) {
	s := newSite(t)
	first, second := s.ended("a", `{"needs_review": true}`, "complete", `{}`), s.ended("b", `{"needs_review": true}`, "complete", `{}`)
	approve := func(task wire.Task) { webtest.OK[wire.Task](s.Admin.Do("POST /tasks/"+task.ID+"/approve", nil)) }
	b := s.board()
	b.open(first)
	b.click("#request-changes summary")
	b.write("The test is ")
	approve(first)
	b.until(`document.activeElement.matches("#task-unsent textarea")`, "true")
	b.write("missing")
	b.click("#task-unsent button")
	b.holds("#new-comment", "The test is missing")
	b.seesNo("#task-unsent")
	b.press(input.ControlLeft, input.Enter)
	b.sees(".comment", "The test is missing")

	b.expectRefusals()
	b.visit(s.base + "/inbox")
	b.sees(".need", "Review the changes")
	b.fill(".settle textarea", "Not like this")
	approve(second)
	b.press(input.Enter)
	b.sees("#needs", "Nothing needs you")
	b.holds("#unsent textarea", "Not like this")
	b.click("#unsent button:last-child")
	b.reload()
	b.seesNo("#unsent")
}
