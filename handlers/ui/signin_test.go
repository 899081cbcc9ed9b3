package ui_test

import (
	"net/http"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
)

const (
	email    = "admin@example.com"
	password = "a long enough password"
)

func setUp(t *testing.T, s *webtest.Server) visitor {
	t.Helper()
	v := newVisitor(t, s, "")
	v.get("/setup?code="+s.SetupCode).submit("/setup", "name", "Admin", "email", email, "password", password).is(http.StatusOK, "No plans yet")
	return v
}

func TestTheSetUpLinkWorksOnce(t *testing.T) {
	s, _ := start(t)
	stranger := newVisitor(t, s, "")
	stranger.get("/").is(http.StatusOK, "Open the set-up link")
	stranger.get("/setup?code=wrong").is(http.StatusForbidden)
	form := stranger.get("/setup?code=" + s.SetupCode)
	refused := form.submit("/setup", "name", "Admin", "email", "nonsense", "password", password).is(http.StatusUnprocessableEntity, "name@example.com")
	expect.Same(t, refused.form("/setup").Get("name"), "Admin")
	expect.Same(t, refused.form("/setup").Get("password"), "")

	setUp(t, s)
	form.submit("/setup", "name", "Late", "email", "late@example.com", "password", password).is(http.StatusForbidden, "was used")
}

func TestSignInLeadsOnlyToPagesOfThisServer(t *testing.T) {
	s, _ := start(t)
	v := setUp(t, s)
	v.get("/").submit("/signout").is(http.StatusOK, "Sign in")
	expect.Same(t, v.get("/tokens").submit("/signin", "email", email, "password", password).location, "/tokens")

	v.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for _, next := range []string{"//example.com", `/\example.com`, "https://example.com", "/\t/example.com", "/..//example.com", "javascript:1"} {
		expect.Same(t, v.post("/signin", "next", next, "email", email, "password", password).header.Get("Location"), "/")
	}
}

func TestSignInIsThrottled(t *testing.T) {
	s, _ := start(t)
	setUp(t, s)
	form := newVisitor(t, s, "").get("/signin")
	for range 10 {
		form.submit("/signin", "email", email, "password", "wrong").is(http.StatusUnauthorized, "do not match")
	}
	refused := form.submit("/signin", "email", email, "password", password).is(http.StatusTooManyRequests, "Too many failed attempts")
	expect.Same(t, refused.header.Get("Retry-After") != "", true)
	expect.Same(t, refused.form("/signin").Get("email"), email)
}

func TestAnotherSiteCannotSendAForm(t *testing.T) {
	s, _ := start(t)
	v := setUp(t, s)
	v.request(http.MethodPost, "/plans", "name=planted", "Sec-Fetch-Site", "cross-site").is(http.StatusForbidden)
	v.get("/").is(http.StatusOK, "No plans yet")
}
