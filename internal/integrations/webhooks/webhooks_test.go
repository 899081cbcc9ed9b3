package webhooks_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func start(t *testing.T) (*webtest.Server, wire.Plan) {
	t.Parallel()
	s := webtest.Start(t, webtest.LoopbackHooks)
	return s, s.Admin.Plan("Launch")
}

type post struct {
	header http.Header
	body   []byte
}

func (p post) seq() int64 {
	var message struct{ Data wire.Event }
	_ = json.Unmarshal(p.body, &message)
	return message.Data.Seq
}

// receiver is a server on loopback. It answers with status or, while that is 0, not at all.
type receiver struct {
	*httptest.Server
	t      *testing.T
	status atomic.Int32
	posts  chan post
}

func newReceiver(t *testing.T, status int32) *receiver {
	r := &receiver{t: t, posts: make(chan post, 1000)}
	r.status.Store(status)
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		status := r.status.Load()
		r.posts <- post{req.Header, body}
		if status == 0 {
			select {
			case <-req.Context().Done():
			case <-t.Context().Done():
			}
			return
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(int(status))
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) next() post {
	r.t.Helper()
	select {
	case p := <-r.posts:
		return p
	case <-time.After(webtest.Patience):
		r.t.Fatal("nothing was posted")
		return post{}
	}
}

func hook(c *webtest.Client, planID string, in wire.NewWebhook) wire.Webhook {
	return webtest.OK[wire.Webhook](c.Do("POST /plans/"+planID+"/webhooks", in))
}

// tried waits for an attempt at the newest message to be in the log.
func tried(t *testing.T, c *webtest.Client, h wire.Webhook) (last wire.Delivery) {
	t.Helper()
	webtest.Until(t, "an attempt is logged", func() bool {
		for _, last = range webtest.All[wire.Delivery](c, "/webhooks/"+h.ID+"/deliveries") {
			break
		}
		return last.Attempts > 0
	})
	return last
}

func TestTwoServersDeliverEachWantedEventOnceInOrderAndSigned(t *testing.T) {
	s, plan := start(t)
	webtest.Start(t, webtest.Beside(s), webtest.LoopbackHooks)
	r := newReceiver(t, 204)
	s.Admin.Task(plan.ID, "before", "")
	h := hook(s.Admin, plan.ID, wire.NewWebhook{URL: r.URL, Events: []string{"task.*"}})
	s.Admin.Do("PATCH /plans/"+plan.ID, `{"name": "unwanted"}`)
	s.Admin.Do("POST /plans/"+plan.ID+"/tasks/batch", `{"tasks": [`+strings.Repeat(`{"title": "a"},`, 119)+`{"title": "z"}]}`)

	verifier, _ := standardwebhooks.NewWebhook(h.Secret)
	var last post
	for seq := int64(4); seq < 124; seq++ {
		last = r.next()
		expect.Same(t, last.seq(), seq)
		expect.Same(t, verifier.Verify(last.body, last.header), nil)
	}
	webtest.OK[wire.Delivery](s.Admin.Do("POST /webhooks/"+h.ID+"/deliveries/"+tried(t, s.Admin, h).ID+"/redeliver", nil))
	again := r.next()
	expect.Same(t, again.header.Get("Webhook-Id")+string(again.body), last.header.Get("Webhook-Id")+string(last.body))
	expect.Same(t, strings.Contains(string(s.Admin.Do("GET /webhooks/"+h.ID, nil).Body), h.Secret), false)
}

func TestAFailedMessageHoldsItsPlaceThroughARestartAndDelaysNobodyElse(t *testing.T) {
	s, plan := start(t)
	silent, failing, well := newReceiver(t, 0), newReceiver(t, 500), newReceiver(t, 200)
	for _, r := range []*receiver{silent, failing, well} {
		hook(s.Admin, plan.ID, wire.NewWebhook{URL: r.URL})
	}
	s.Admin.Task(plan.ID, "a", "")
	silent.next()
	s.Admin.Task(plan.ID, "b", "")
	expect.Same(t, fmt.Sprint(well.next().seq(), well.next().seq()), "2 3")
	expect.Same(t, fmt.Sprint(failing.next().seq(), failing.next().seq()), "2 2")

	s.Stop()
	silent.status.Store(200)
	failing.status.Store(200)
	webtest.Start(t, webtest.Beside(s), webtest.LoopbackHooks)
	for _, r := range []*receiver{silent, failing} {
		seq := r.next().seq()
		for expect.Same(t, seq, 2); seq == 2; {
			seq = r.next().seq()
		}
		expect.Same(t, seq, 3)
	}
}

func TestLoopbackIsRefusedWhenItIsDialledUnlessAllowed(t *testing.T) {
	t.Parallel()
	c, r := webtest.Start(t).Admin, newReceiver(t, 200)
	plan := c.Plan("Launch")
	c.Do("POST /plans/"+plan.ID+"/webhooks", wire.NewWebhook{URL: r.URL}).Refused(422, "address_refused")
	h := hook(c, plan.ID, wire.NewWebhook{URL: strings.Replace(r.URL, "127.0.0.1", "localhost", 1)})
	c.Task(plan.ID, "a", "")
	expect.Same(t, strings.Contains(tried(t, c, h).Error, "--webhook-allow"), true)
	expect.Same(t, len(r.posts), 0)
}

func TestARedirectIsAFailureAndGoneOrALostAdminPauses(t *testing.T) {
	s, plan := start(t)
	maker, moved, gone, well := s.Invite("maker", wire.RoleMember), newReceiver(t, 307), newReceiver(t, 410), newReceiver(t, 200)
	s.Admin.Grant(plan.ID, maker, wire.RoleAdmin)
	redirected := hook(s.Admin, plan.ID, wire.NewWebhook{URL: moved.URL})
	paused := []wire.Webhook{hook(s.Admin, plan.ID, wire.NewWebhook{URL: gone.URL}), hook(maker.Client, plan.ID, wire.NewWebhook{URL: well.URL})}
	s.Admin.Grant(plan.ID, maker, wire.RoleMember)
	s.Admin.Task(plan.ID, "a", "")

	last := tried(t, s.Admin, redirected)
	expect.Same(t, fmt.Sprint(last.Delivered, last.Status), "false 307")
	for _, h := range paused {
		webtest.Until(t, "it is paused", func() bool { return webtest.OK[wire.Webhook](s.Admin.Do("GET /webhooks/"+h.ID, nil)).Paused })
	}
	expect.Same(t, len(well.posts), 0)
	s.Admin.Do("PATCH /webhooks/"+paused[1].ID, `{"paused": false}`)
	expect.Same(t, well.next().seq(), 2)
}

func TestSlackIsNotAskedToReviewWorkThatWaitsToLand(t *testing.T) {
	s, plan := start(t)
	c, r, route := s.Admin, newReceiver(t, 200), "/plans/"+plan.ID
	hook(c, plan.ID, wire.NewWebhook{URL: r.URL, Format: wire.FormatSlack, Events: []string{"review", "blocked"}})
	webtest.OK[wire.Plan](c.Do("PATCH "+route, `{"defaults": {"workspace": "repo:app", "needs_review": false}, "land": true}`))
	task := c.Task(plan.ID, "work", "todo")
	for _, step := range [][2]string{{"work", "complete"}, {"land", "fail"}} {
		run := webtest.OK[wire.Claimed](c.Do("POST "+route+"/claim", `{"supervised": true, "repos": ["app"], "kind": "`+step[0]+`"}`)).Run
		webtest.OK[wire.Run](c.Do("POST /runs/"+run.ID+"/"+step[1], `{"branch": "work", "commit": "aaaaaaa"}`))
	}
	c.Do("POST /tasks/"+task.ID+"/block", `{"reason": "wait"}`)
	if first := string(r.next().body); !strings.Contains(first, "is blocked") {
		t.Errorf("the first message is %s", first)
	}
}

func TestSlackIsAskedToReviewStackedWorkOnlyWhenItsApprovalIsGone(t *testing.T) {
	s, plan := start(t)
	c, r, route := s.Admin, newReceiver(t, 200), "/plans/"+plan.ID
	webtest.OK[wire.Plan](c.Do("PATCH "+route, `{"defaults": {"workspace": "repo:app"}, "land": true, "stack": true}`))
	runner, _ := c.NewToken(wire.NewToken{Name: "runner"})
	run := func(kind, report string) {
		claimed := webtest.OK[wire.Claimed](runner.Do("POST "+route+"/claim", `{"supervised": true, "repos": ["app"], "kind": "`+kind+`"}`))
		webtest.OK[wire.Run](runner.Do("POST /runs/"+claimed.Run.ID+"/complete", report))
	}
	bottom := c.Task(plan.ID, "bottom", "todo")
	top := webtest.OK[wire.Task](c.Do("POST "+route+"/tasks", `{"title": "top", "status": "todo", "deps": ["`+bottom.ID+`"]}`))
	run("work", `{"commit": "aaaaaaa"}`)
	run("work", `{"commit": "bbbbbbb"}`)
	webtest.OK[wire.Task](c.Do("POST /tasks/"+top.ID+"/approve", `{}`))

	hook(c, plan.ID, wire.NewWebhook{URL: r.URL, Format: wire.FormatSlack, Events: []string{"review"}})
	webtest.OK[wire.Task](c.Do("DELETE /tasks/"+bottom.ID, nil))
	webtest.OK[wire.Task](c.Do("POST /tasks/"+bottom.ID+"/restore", nil))
	webtest.OK[wire.Task](c.Do("POST /tasks/"+bottom.ID+"/request-changes", `{"comment": "Again"}`))
	run("work", `{"commit": "ccccccc"}`)
	expect.Contains(t, string(r.next().body), "#1 bottom is ready for review")
	run("update", `{"commit": "ddddddd"}`)
	expect.Contains(t, string(r.next().body), "#2 top needs another review, since an update has altered its own change")
}

func TestSlackIsAskedToReviewOnlyAfterTheReviewAgent(t *testing.T) {
	s, plan := start(t)
	c, r, route := s.Admin, newReceiver(t, 200), "/plans/"+plan.ID
	hook(c, plan.ID, wire.NewWebhook{URL: r.URL, Format: wire.FormatSlack, Events: []string{"review"}})
	webtest.OK[wire.Plan](c.Do("PATCH "+route, `{"defaults": {"needs_review": true}, "review_agent": "critic"}`))
	c.Task(plan.ID, "work", "todo")
	critic, _ := c.NewToken(wire.NewToken{Name: "critic"})
	for i, by := range []*webtest.Client{c, critic} {
		run := webtest.OK[wire.Claimed](by.Do("POST "+route+"/claim", wire.Claim{Kind: []wire.RunKind{wire.RunWork, wire.RunReview}[i]})).Run
		webtest.OK[wire.Run](by.Do("POST /runs/"+run.ID+"/complete", `{}`))
	}
	expect.Contains(t, string(r.next().body), "#1 work is ready for review. critic reviewed it, and found nothing.")
}

func TestSlackIsToldWhatNeedsAPersonOnceAndAsText(t *testing.T) {
	s, plan := start(t)
	c, r := s.Admin, newReceiver(t, 200)
	hook(c, plan.ID, wire.NewWebhook{URL: r.URL, Format: wire.FormatSlack, DigestHour: wire.Set((time.Now().UTC().Hour() + 12) % 24)})
	told := func(want string) {
		t.Helper()
		var message struct{ Text string }
		expect.Same(t, json.Unmarshal(r.next().body, &message), nil)
		if !strings.HasPrefix(message.Text, "Launch: "+want) {
			t.Fatalf("\n got %q\nwant %q", message.Text, want)
		}
	}
	look := func(also string) { s.SQL(`UPDATE webhooks SET next_look_at = now()` + also) }

	stuck := c.Task(plan.ID, "<!channel> @here", "backlog")
	c.Do("POST /tasks/"+stuck.ID+"/block", `{"reason": "a &\nb"}`)
	told("#1 &lt;!channel&gt; @\u200bhere is blocked: a &amp; b\n" + s.URL + "/tasks/" + stuck.ID)

	c.Do("POST /plans/"+plan.ID+"/tasks", `{"title": "work", "status": "todo", "needs_review": true}`)
	run := webtest.OK[wire.Claimed](c.Do("POST /plans/"+plan.ID+"/claim", `{"agent": "coder"}`)).Run
	c.Do("POST /runs/"+run.ID+"/steps", `{"steps": [{"id": "1", "kind": "permission", "title": "Push", "options": [{"id": "yes", "kind": "allow_once"}]}]}`)
	look("")
	told("#2 work waits: coder asks for permission\n" + s.URL + "/tasks/" + run.TaskID)
	look("")
	c.Do("POST /runs/"+run.ID+"/complete", `{"usage": {"cost_usd": 2}}`)
	told("#2 work is ready for review")

	c.Do("PATCH /plans/"+plan.ID, `{"caps": {"usd_per_day": 1}}`)
	look("")
	told("agents take no more cards: today's runs have cost $2.00, and the cap is $1.00")
	webtest.OK[wire.AgentInfo](c.Do("PUT /agents/coder/pause", `{"reason": "rate limit", "for_s": 600}`))
	look("")
	told("the runner coder is paused until")
	look(`, told = ARRAY(SELECT key FROM unnest(told) AS key WHERE key NOT LIKE 'digest%')`) // a day passes
	told("the last 24 hours\nWaiting for a person: 2\n  #1 &lt;!channel&gt; @\u200bhere\n  #2 work\nRuns: 1, costing $2.00")
}

func TestBadInputMakesNoWebhook(t *testing.T) {
	s, plan := start(t)
	url := `"url": "` + newReceiver(t, 200).URL + `"`
	for body, field := range map[string]string{
		`"url": "file:///etc/passwd"`: "url", `"url": ""`: "url", url + `, "format": "xml"`: "format", url + `, "digest_hour": 24`: "digest_hour",
		url + `, "events": ["moved"]`: "events[0]", url + `, "format": "slack", "events": ["task.moved"]`: "events[0]",
	} {
		expect.Same(t, s.Admin.Do("POST /plans/"+plan.ID+"/webhooks", "{"+body+"}").Refused(422, "invalid_value").Field, field)
	}
	expect.Same(t, len(webtest.All[wire.Webhook](s.Admin, "/plans/"+plan.ID+"/webhooks")), 0)
}

func TestATypeThatNeverFiresIsAcceptedWithAWarning(t *testing.T) {
	s, plan := start(t)
	url := "https://example.invalid/hook"
	expect.Contains(t, hook(s.Admin, plan.ID, wire.NewWebhook{URL: url, Events: []string{"run.*", "task.move"}}).Warnings[0], "the type task.move;", "task.moved")
	expect.Same(t, len(hook(s.Admin, plan.ID, wire.NewWebhook{URL: url, Events: []string{"run.*", "task_bid"}}).Warnings), 0)
}
