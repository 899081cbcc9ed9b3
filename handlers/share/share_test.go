package share_test

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/views/charts/chart"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func start(t *testing.T) (*webtest.Server, wire.Plan) {
	t.Parallel()
	s := webtest.Start(t)
	return s, s.Admin.Plan("Launch", "todo", "doing", "done")
}

// share returns a new share, and a client that has nothing but its link.
func share(s *webtest.Server, maker *webtest.Client, planID string, in any) (wire.Share, *webtest.Client) {
	made := webtest.OK[wire.Share](maker.Do("POST /plans/"+planID+"/shares", in))
	return made, s.Admin.As("").Under(made.URL)
}

type frame struct {
	Digest, Build, Whole, Parts string
	Gone                        []string
}

// next returns the next frame that changes the board.
func next(t *testing.T, socket *webtest.Socket) (f frame) {
	t.Helper()
	for f.Whole == "" && f.Parts == "" && f.Gone == nil {
		_ = socket.SetReadDeadline(time.Now().Add(webtest.Patience))
		if err := socket.ReadJSON(&f); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

// everything returns all that a share's addresses give.
func everything(t *testing.T, viewer *webtest.Client) (all string) {
	t.Helper()
	paths := []string{"", "?view=wall", "/board.json", "/badge.svg"}
	for _, name := range chart.Names {
		paths = append(paths, "/charts/"+name, "/charts/"+name+".svg", "/charts/"+name+".json")
	}
	for _, path := range paths {
		res := viewer.Do("GET "+path, nil)
		expect.Same(t, fmt.Sprint(path, res.Status, res.Header.Get("Referrer-Policy"), res.Header["Set-Cookie"]), fmt.Sprint(path, 200, "no-referrer", []string(nil)))
		if strings.HasSuffix(path, ".svg") {
			expect.Same(t, xml.Unmarshal(res.Body, new(struct{})), nil)
		}
		all += string(res.Body)
	}
	return all
}

func TestAShareShowsItsFieldsOfItsCardsAndNothingElse(t *testing.T) {
	s, plan := start(t)
	c := s.Admin
	c.Do("PATCH /plans/"+plan.ID, `{"description": "SECRET"}`)
	_, viewer := share(s, c, plan.ID, `{"name": "SECRET", "filter": {"labels": ["public"]}}`)
	socket := viewer.Dial("/live")
	defer socket.Close()
	sent := next(t, socket).Whole

	hidden := c.Task(plan.ID, "SECRET", "doing")
	task := webtest.OK[wire.Task](c.Do("POST /plans/"+plan.ID+"/tasks", `{"title": "<b>shown\u0001</b>", "labels": ["public"], "description": "SECRET",
		"metadata": {"a": "SECRET"}, "workspace": "dir:/SECRET", "check": "SECRET", "due": "2031-01-31", "assignee": "coder"}`))
	c.Do("POST /tasks/"+task.ID+"/comments", `{"body": "SECRET"}`)
	run := webtest.OK[wire.Claimed](c.Do("POST /plans/"+plan.ID+"/claim", `{"agent": "coder"}`)).Run
	c.Do("POST /runs/"+run.ID+"/heartbeat", `{"note": "SECRET"}`)
	webtest.OK[wire.Run](c.Do("POST /runs/"+run.ID+"/block", `{"reason": "SECRET", "usage": {"cost_usd": 77.77}}`))
	for !strings.Contains(sent, `data-state="blocked"`) {
		sent += next(t, socket).Parts
	}

	all := sent + everything(t, viewer)
	for _, leak := range []string{"SECRET", hidden.ID, "2031", "77.77", "<b>"} {
		if i := strings.Index(all, leak); i >= 0 {
			t.Errorf("the share has %s in: %s", leak, all[max(0, i-100):i+20])
		}
	}
	page := string(viewer.Do("GET ", nil).Body)
	expect.Same(t, regexp.MustCompile(`(?s)data-column="doing".*data-task-id="`+task.ID+`".*shown.*public.*coder`).MatchString(page), true)
	expect.Same(t, webtest.OK[wire.SharedBoard](viewer.Do("GET /board.json", nil)).Total, 1)

	c.Patch(task.ID, `{"labels": []}`)
	expect.Same(t, fmt.Sprint(next(t, socket).Gone), "[card-"+task.ID+"]")

	_, bare := share(s, c, plan.ID, `{"fields": ["state", "due"]}`)
	all = everything(t, bare)
	expect.Same(t, strings.Contains(all, "2031") && !regexp.MustCompile(`SECRET|shown|coder`).MatchString(all), true)
	_, costed := share(s, c, plan.ID, `{"fields": ["state", "assignee", "cost"]}`)
	expect.Same(t, strings.Contains(everything(t, costed), "77.77"), true)
}

func TestOneCardsChangeSendsOneCard(t *testing.T) {
	s, plan := start(t)
	moved, _ := s.Admin.Task(plan.ID, "moved", "todo"), s.Admin.Task(plan.ID, "still", "todo")
	_, viewer := share(s, s.Admin, plan.ID, nil)
	have := regexp.MustCompile(`have=\w+`).Find(viewer.Do("GET ", nil).Body)
	socket := viewer.Dial("/live?" + string(have))
	defer socket.Close()
	var greeting frame
	expect.Same(t, socket.ReadJSON(&greeting), nil)
	expect.Same(t, greeting.Build != "" && greeting.Whole == "", true)

	s.Admin.Move(moved.ID, wire.Move{Status: "doing"})
	f := next(t, socket)
	expect.Same(t, fmt.Sprint(f.Whole, strings.Count(f.Parts, "data-task-id"), strings.Contains(f.Parts, "moved")), "1 true")
}

func TestItsSecretIsGoodForNothingElse(t *testing.T) {
	s, plan := start(t)
	other := s.Admin.Plan("Other")
	made, viewer := share(s, s.Admin, plan.ID, nil)
	secret := made.URL[strings.LastIndex(made.URL, "/")+1:]
	s.Admin.As(secret).Do("GET /plans/"+plan.ID, nil).Refused(401, "unauthenticated")
	asSession := s.Admin.As("")
	asSession.Session = secret
	asSession.Do("GET /plans/"+plan.ID, nil).Refused(401, "unauthenticated")
	viewer.Do("GET /charts/flow.json?plan="+other.ID, nil).Refused(404, "not_found")
	viewer.Under(s.URL+"/s/"+webtest.AdminToken).Do("GET ", nil).Refused(404, "not_found")
	expect.Same(t, strings.Contains(string(s.Admin.Do("GET /plans/"+plan.ID+"/shares", nil).Body), secret), false)
}

func TestAShareEndsOnEveryServer(t *testing.T) {
	s, _ := start(t)
	other := webtest.Start(t, webtest.Beside(s))
	plan, maker := s.Admin.PrivatePlan("Private"), s.Invite("maker", wire.RoleMember)
	s.Admin.Grant(plan.ID, maker, wire.RoleAdmin)
	for _, end := range []func(id string){
		func(id string) { expect.Same(t, s.Admin.Do("DELETE /shares/"+id, nil).Status, http.StatusNoContent) },
		func(id string) { s.SQL(`UPDATE shares SET expires_at = now() WHERE id = $1`, id) },
		func(string) { s.Admin.Do("DELETE /plans/"+plan.ID+"/members/"+maker.ID, nil) },
	} {
		made, viewer := share(s, maker.Client, plan.ID, nil)
		viewer = viewer.Under(strings.Replace(made.URL, s.URL, other.URL, 1))
		socket := viewer.Dial("/live")
		next(t, socket)
		end(made.ID)
		socket.ClosedWith(live.CloseUnauthenticated)
		viewer.Do("GET /board.json", nil).Refused(404, "not_found")
	}
}

func TestOnlyItsOriginsMayFrameOrReadIt(t *testing.T) {
	s, plan := start(t)
	_, viewer := share(s, s.Admin, plan.ID, `{"origins": ["HTTPS://Wiki.example.com:443/", "https://*.example.org"]}`)
	_, ancestors, _ := strings.Cut(viewer.Do("GET ", nil).Header.Get("Content-Security-Policy"), "frame-ancestors ")
	expect.Same(t, ancestors, "'self' https://wiki.example.com https://*.example.org")
	for origin, allowed := range map[string]bool{"https://wiki.example.com": true, "https://a.example.org": true, "https://badexample.org": false} {
		expect.Same(t, viewer.Do("GET /board.json", nil, "Origin", origin).Header.Get("Access-Control-Allow-Origin") == origin, allowed)
		socket, _ := viewer.TryDial("/live", "Origin", origin)
		expect.Same(t, socket != nil, allowed)
		expect.Same(t, viewer.Do("GET /live?poll=true", nil, "Origin", origin).Header.Get("Access-Control-Allow-Origin") == origin, allowed)
	}
}

func TestASandboxedFrameCanPollAsItCanDial(t *testing.T) {
	s, plan := start(t)
	_, viewer := share(s, s.Admin, plan.ID, `{"origins": ["https://wiki.example.com"]}`)
	socket, _ := viewer.TryDial("/live", "Origin", "null")
	expect.Same(t, socket != nil, true)
	for path, allowed := range map[string]string{"/live?poll=true": "null", "/board.json": ""} {
		expect.Same(t, viewer.Do("GET "+path, nil, "Origin", "null").Header.Get("Access-Control-Allow-Origin"), allowed)
	}
}

func TestABadParameterIsRefused(t *testing.T) {
	s, plan := start(t)
	_, viewer := share(s, s.Admin, plan.ID, nil)
	for _, query := range []string{"theme=pink", "view=%00", "limit=-1", "done_days=x", "page_s=0", "days=1000"} {
		viewer.Do("GET ?"+query, nil).Refused(422, "invalid_value")
	}
}

func TestAnEditedShareKeepsItsLinkAndItsOpenPagesFollow(t *testing.T) {
	s, plan := start(t)
	other := webtest.Start(t, webtest.Beside(s))
	s.Admin.Task(plan.ID, "a secret", "")
	made, viewer := share(s, s.Admin, plan.ID, wire.NewShare{Name: "wall", ExpiresAt: new(time.Now().Add(time.Hour))})
	socket := viewer.Under(strings.Replace(made.URL, s.URL, other.URL, 1)).Dial("/live")
	next(t, socket)
	edited := webtest.OK[wire.Share](s.Admin.Do("PATCH /shares/"+made.ID, `{"filter": {"labels": ["public"]}}`))
	expect.Equal(t, "its name, link and end", []any{edited.Name, edited.URL, edited.ExpiresAt.Equal(*made.ExpiresAt)}, []any{"wall", "", true})
	socket.ClosedWith(websocket.CloseTryAgainLater)
	expect.Same(t, strings.Contains(string(viewer.Do("GET /board.json", nil).Body), "a secret"), false)

	s.Admin.Do("PATCH /shares/"+made.ID, `{"origins": ["nonsense"]}`).Refused(422, "invalid_value")
	expect.Same(t, webtest.OK[wire.Share](s.Admin.Do("PATCH /shares/"+made.ID, `{"expires_at": null}`)).ExpiresAt == nil, true)
}

func TestOnlyAnAdminOfAllItsPlansEditsAShare(t *testing.T) {
	s, plan := start(t)
	half := s.Invite("half", wire.RoleMember)
	s.Admin.Grant(plan.ID, half, wire.RoleAdmin)
	made, _ := share(s, s.Admin, plan.ID, wire.NewShare{PlanIDs: []string{s.Admin.PrivatePlan("Private").ID}})
	half.Do("PATCH /shares/"+made.ID, `{"fields": ["cost"]}`).Refused(403, "forbidden")
}

func TestATokenThatExpiresRenamesAShareWithoutEndingIt(t *testing.T) {
	s, plan := start(t)
	made, _ := share(s, s.Admin, plan.ID, nil)
	brief, _ := s.Admin.NewToken(wire.NewToken{Name: "brief", Role: wire.RoleAdmin, ExpiresAt: new(time.Now().Add(time.Hour))})
	expires := func(patch string) bool {
		return webtest.OK[wire.Share](brief.Do("PATCH /shares/"+made.ID, patch)).ExpiresAt != nil
	}
	expect.Equal(t, "after a new name, and after new fields", []bool{expires(`{"name": "wall"}`), expires(`{"fields": ["cost"]}`)}, []bool{false, true})
}
