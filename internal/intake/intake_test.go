package intake_test

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

type site struct {
	*webtest.Server
	t    *testing.T
	plan string
}

func newSite(t *testing.T, options ...webtest.Option) site {
	s := webtest.Start(t, options...)
	return site{s, t, "/plans/" + s.Admin.Plan("ops").ID}
}

func (s site) intake(body string) wire.Intake {
	return webtest.OK[wire.Intake](s.Admin.Do("POST "+s.plan+"/intakes", body))
}

func (s site) cards() []wire.Task { return webtest.All[wire.Task](s.Admin, s.plan+"/tasks") }

// post sends as curl does, which calls every body a form.
func (s site) post(to wire.Intake, body string) string {
	res, err := http.Post(to.URL, "application/x-www-form-urlencoded", strings.NewReader(body))
	if err != nil {
		s.t.Error(err)
		return ""
	}
	defer res.Body.Close()
	text, _ := io.ReadAll(res.Body)
	return fmt.Sprint(res.StatusCode, " ", string(text))
}

func TestOneKeyHasOneOpenCardWhoseTextStays(t *testing.T) {
	s := newSite(t)
	in := s.intake(`{"name": "Scripts", "labels": ["incoming"]}`)
	expect.Contains(t, s.post(in, `{"title": "Disk is full", "key": "disk", "status": "todo", "check": "make", "workspace": "dir:/", "budget_usd": 9}`),
		"201 ", `"ignored":["status","check","workspace","budget_usd"]`)
	apptest.AtOnce(8, func(int) error { s.post(in, `{"title": "Other words", "description": "x", "key": "disk"}`); return nil })
	card := s.cards()[0]
	expect.Equal(t, "the cards", fmt.Sprintln(len(s.cards()), card.Title, card.Description, card.State, card.Labels, card.Origin.Count, card.Check, card.Workspace, card.BudgetUSD),
		"1 Disk is full  backlog [incoming] 9  scratch <nil>\n")
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: "coder"})
	agent.Do("POST /tasks/"+card.ID+"/move", `{"status": "todo"}`).Refused(403, "forbidden")
	agent.Do("DELETE /tasks/"+card.ID, nil).Refused(403, "forbidden")

	webtest.OK[wire.Task](s.Admin.Do("POST /tasks/"+card.ID+"/move", `{"status": "done"}`))
	expect.Contains(t, s.post(in, `{"title": "Again", "key": "disk"}`), "201 ", `"number":2`)
	expect.Contains(t, s.post(in, `{"key": "disk"}`), "422 ", `"field":"title"`)
	expect.Contains(t, s.post(in, `{"title": "`+strings.Repeat("a", 2<<20)+`"}`), "413 ")
	expect.Equal(t, "revoking", s.Admin.Do("DELETE "+s.plan+"/intakes/"+in.ID, nil).Status, 204)
	expect.Contains(t, s.post(in, `{"title": "Too late"}`), "404 ")
}

func TestMonitorsAreUnderstood(t *testing.T) {
	s := newSite(t)
	in := s.intake(`{"name": "Monitors", "status": "todo"}`)
	const alert = `{"version": "4", "alerts": [{"status": %q, "labels": {"alertname": "HighLoad", "host": "a"}, "annotations": {"summary": "Load is 9"},
		"generatorURL": "https://prometheus.example/graph", "fingerprint": "f1"}, {"status": "resolved", "labels": {"alertname": "Gone"}}]}`
	for _, body := range []string{
		fmt.Sprintf(alert, "firing"), fmt.Sprintf(alert, "firing"), fmt.Sprintf(alert, "resolved"),
		`{"orgId": 1, "title": "[FIRING:1]", "alerts": [{"status": "firing", "labels": {"alertname": "Slow"}, "generatorURL": "javascript:alert(1)"}]}`,
		`{"action": "triggered", "data": {"event": {"issue_id": "7", "title": "TypeError", "culprit": "cart.js", "web_url": "https://sentry.example/7"}}}`,
		`{"action": "unresolved", "data": {"issue": {"id": "7", "title": "TypeError"}}}`,
		`{"action": "assigned", "data": {"issue": {"id": "8", "title": "Not news"}}}`,
		`{"id": "9", "project_name": "shop", "url": "https://sentry.example/9", "event": {"title": "KeyError"}}`,
	} {
		expect.Equal(t, "the answer to "+body, s.post(in, body)[:2], "20")
	}
	expect.Equal(t, "the cards", apptest.Join(s.cards(), func(c wire.Task) string {
		return fmt.Sprintf("[%s, %s, %d, %t, %s]", c.Title, c.State, c.Origin.Count, c.Origin.Resolved, c.Origin.URL)
	}), "[HighLoad: Load is 9, ready, 2, true, https://prometheus.example/graph] [Slow, ready, 1, false, ] "+
		"[TypeError, ready, 2, false, https://sentry.example/7] [KeyError, ready, 1, false, https://sentry.example/9]")
	claimed := webtest.OK[wire.Claimed](s.Admin.Do("POST "+s.plan+"/claim", nil))
	expect.Contains(t, claimed.Context.Text, "someone outside the team may have written")
}

func TestTheFormTakesAReportOnceAndKeepsItsRate(t *testing.T) {
	s := newSite(t)
	in := s.intake(`{"name": "<b>Bugs</b>", "per_minute": 2}`)
	expect.Contains(t, s.post(in, "title=+&description=%3Ckept%3E"), "422 ", "&lt;b&gt;Bugs", "&lt;kept&gt;")
	for range 2 {
		expect.Contains(t, s.post(in, "title=It+broke&contact=me%40example.com&nonce=n1"), "200 ", "Thank you")
	}
	expect.Contains(t, s.post(in, "title=More&nonce=n2"), "429 ", "2 reports a minute", `value="More"`)
	cards := s.cards()
	expect.Equal(t, "the cards", fmt.Sprint(len(cards), cards[0].Origin.Count, cards[0].Description), "1 1From, in their own words: me@example.com")
}

func TestGoingBackToTheFormLosesNoReport(t *testing.T) {
	s := newSite(t)
	in := s.intake(`{"name": "Bugs"}`)
	for _, title := range []string{"First", "Second", "Second"} {
		expect.Contains(t, s.post(in, "nonce=n1&title="+title), "200 ", "Thank you")
	}
	expect.Equal(t, "the cards", apptest.Titles(s.cards()), "First Second")
}

func TestWhatAStrangerSendsIsBounded(t *testing.T) {
	s := newSite(t)
	in := s.intake(`{"name": "Scripts"}`)
	padded := strings.Repeat(" ", 500_000) + `disk\n`
	expect.Contains(t, s.post(in, `{"title": "Full", "key": "`+padded+`"}`), "201 ")
	expect.Contains(t, s.post(in, `{"alerts": [{"fingerprint": "`+padded+`"}]}`), "200 ", `"count":2`)
	expect.Equal(t, "the key", s.cards()[0].Origin.Key, "disk")
	expect.Contains(t, s.post(in, `{"title": "Deep", "x": `+strings.Repeat("[", 10_001)+strings.Repeat("]", 10_001)+`}`), "invalid_json")
	expect.Contains(t, s.post(in, `{"alerts": [`+strings.Repeat("{},", 500)+`{}]}`), "422 ", "has 501 entries")
}

func TestAnArchivedPlansIntakeHasStopped(t *testing.T) {
	s := newSite(t)
	in := s.intake(`{"name": "Bugs"}`)
	webtest.OK[wire.Plan](s.Admin.Do("DELETE "+s.plan, nil))
	expect.Contains(t, s.post(in, `{"title": "Too late"}`), "404 ")
	expect.Equal(t, "why", webtest.OK[wire.List[wire.Intake]](s.Admin.Do("GET "+s.plan+"/intakes", nil)).Items[0].Stopped, "the plan is archived")
}

func TestAFailureIsLoggedWithoutTheSecret(t *testing.T) {
	var log strings.Builder
	s := newSite(t, func(settings *web.Settings) { settings.Log = slog.New(slog.NewTextHandler(&log, nil)) })
	in := s.intake(`{"name": "Scripts"}`)
	s.SQL(`ALTER TABLE intake_keys ADD CHECK (false)`)
	expect.Contains(t, s.post(in, `{"title": "Full", "key": "disk"}`), "500 ")
	s.Stop()
	expect.Contains(t, log.String(), "path=/in/{secret} ")
}
