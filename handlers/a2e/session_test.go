package a2e_test

import (
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestRepliesWaitForTheStreamAndASessionOutlivesItsServer(t *testing.T) {
	first := start(t)
	plan := first.Admin.Plan("site")
	a := webtest.OpenA2E(t, first.URL)
	second := webtest.Start(t, webtest.Beside(first))
	a.URL = second.URL // a balancer cannot know where the id came from
	a.Post("/send", a.Message("handshake/req", `"auth_token": %q`, webtest.AdminToken))
	a.Listen()
	expect.Contains(t, string(a.Next()), `"ok":true`)
	add := a.Message("planning/task/add", `"plan_id": %q, "title": "draw"`, plan.ID)
	made := webtest.OK[reply](a.Send(add))

	second.Stop()
	expect.Equal(t, "when the server stops", a.Next(), nil)
	a.URL = first.URL
	a.Listen()
	expect.Equal(t, "the repeat's answer", webtest.OK[reply](a.Send(add)), made)
	a.Send(strings.Replace(add, "draw", "paint", 1)).Refused(http.StatusUnprocessableEntity, "idempotency_key_reused")
	expect.Equal(t, "the board", first.Admin.Picture(plan.ID), "backlog: draw")
}

func TestOnlyAGoodTokenGetsInAndOnlyUntilItIsRevoked(t *testing.T) {
	s := start(t)
	_, token := s.Admin.NewToken(wire.NewToken{Name: "scout"})
	a := webtest.OpenA2E(t, s.URL)
	a.Listen()
	for _, bad := range []string{"", "wrong"} {
		expect.Equal(t, "the handshake", a.ShakeHands(bad), false)
		expect.Contains(t, a.Call("planning/plan/list", "").Refused(http.StatusUnauthorized, "unauthenticated").Detail, "handshake/req")
	}
	expect.Equal(t, "the handshake", a.ShakeHands(token.Token), true)
	call(a, "plan/create", "")
	s.Admin.Do("DELETE /tokens/"+token.ID, nil)
	a.Call("planning/plan/list", "").Refused(http.StatusUnauthorized, "unauthenticated")
}

func TestAnonymousCallersAreOnlyProgramsOnThisMachine(t *testing.T) {
	s := start(t, func(s *web.Settings) { s.A2EAnonymous = true })
	a := webtest.OpenA2E(t, s.URL)
	a.Listen()
	expect.Equal(t, "with a wrong token", a.ShakeHands("wrong"), false)
	expect.Equal(t, "with none", a.ShakeHands(""), true)
	expect.Equal(t, "who acted", s.Admin.Events(call(a, "plan/create", "").PlanID)[0].Actor, "a2e:scout")
	for name, value := range map[string]string{
		"Origin": "http://elsewhere.example", "Host": "board.example", "X-Forwarded-For": "127.0.0.1", "Forwarded": "for=127.0.0.1", "Via": "1.1 proxy",
	} {
		a.Header = http.Header{name: {value}}
		expect.Equal(t, "with "+name, a.ShakeHands(""), false)
		a.Call("planning/plan/list", "").Refused(http.StatusUnauthorized, "unauthenticated")
	}
	a.Header, a.URL = http.Header{}, webtest.Start(t, webtest.Beside(s)).URL
	a.Listen()
	a.Call("planning/plan/list", "").Refused(http.StatusUnauthorized, "unauthenticated")

	for _, settings := range []web.Settings{{Addr: ":0"}, {Addr: "0.0.0.0:0"}, {Addr: "127.0.0.1:0", BaseURL: "https://board.example"}} {
		settings.A2EAnonymous, settings.DataDir, settings.Out, settings.Log = true, t.TempDir(), io.Discard, slog.Default()
		if _, err := web.Start(t.Context(), settings); err == nil || !strings.Contains(err.Error(), "--a2e-anonymous needs") {
			t.Errorf("%s, %q: %v", settings.Addr, settings.BaseURL, err)
		}
	}
}

func TestABadMessageGetsAnErrorAndTheSessionGoesOn(t *testing.T) {
	s := start(t)
	a, plan := s.Admin.A2E(t), s.Admin.Plan("site")
	add := func(fields string) string { return a.Message("planning/task/add", `"plan_id": %q, `+fields, plan.ID) }
	for message, says := range map[string][]string{
		"":                               {`"code":"invalid_message"`, "type: cannot be"},
		"hello":                          {`"req_id":""`, `"code":"parse_error"`},
		`{"id": "cut", "type": "pi`:      {`"req_id":"cut"`, `"code":"parse_error"`},
		a.Message("tool/call/req", ""):   {`"code":"invalid_message"`, "planning/task/add"},
		`{"type":"ping","version":"2"}`:  {`"code":"version_mismatch"`},
		add(`"title": 5`):                {`"code":"schema_violation"`, "title: must be a string"},
		add(`"assignee": "ada"`):         {`"code":"schema_violation"`, "title: is required"},
		add(`"title": "a\u0000"`):        {`"code":"schema_violation"`, "NUL"},
		add(`"title": "x", "deps": "y"`): {`"code":"schema_violation"`, "deps: must be a list"},
		add(`"title": "` + strings.Repeat("x", 4<<20) + `"`):              {`"req_id":"m`, `"code":"invalid_message"`, "up to 4 MB"},
		a.Message("planning/task/add", `"plan_id": "nope", "title": "x"`): {`"code":"invalid_message"`, "no such plan"},
	} {
		expect.Equal(t, "the status of /send", a.Post("/send", message).Status, http.StatusOK)
		expect.Contains(t, string(a.Next()), append(says, `"type":"error"`, `"retryable":false`, `"detail":{`)...)
	}
	expect.Equal(t, "a field of the client's own", webtest.OK[reply](a.Send(add(`"title": "x", "trace": null`))).Success, true)
	expect.Equal(t, "events", len(s.Admin.Events(plan.ID)), 2)

	for id, status := range map[string]int{"": http.StatusBadRequest, "nope": http.StatusNotFound, a.ID[:27] + "1700000000": http.StatusNotFound} {
		a.ID = id
		expect.Equal(t, "the status for the session "+id, a.Post("/send", "{}").Status, status)
	}
}

func TestAClientThatNeverReadsKeepsOnlyItsNewestReplies(t *testing.T) {
	s := start(t)
	a := webtest.OpenA2E(t, s.URL)
	a.Post("/send", a.Message("handshake/req", `"auth_token": %q`, webtest.AdminToken))
	for range 1100 {
		webtest.OK[struct{}](a.Post("/send", a.Message("ping", "")))
	}
	a.Listen()
	expect.Contains(t, string(a.Next()), `"req_id":"m78"`)
}
