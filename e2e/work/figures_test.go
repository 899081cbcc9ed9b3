//go:build unix

package work_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestACommandsUsageCountsTowardsTheCap(t *testing.T) {
	s := newSite(t)
	webtest.OK[wire.Plan](s.admin.Do("PATCH /plans/"+s.plan.ID, `{"caps": {"usd_per_day": 1.6}}`))
	for _, report := range []string{"complete", "fail", "block Why", "heartbeat"} {
		task := s.create(report, "--max-retries", "1")
		run := s.once(task, "planboard "+report+" --cost-usd 0.4 --input-tokens 7 --output-tokens 3 --usage-incomplete")
		s.equal(s.usage(run), `{"input_tokens":7,"output_tokens":3,"cost_usd":0.4,"incomplete":true}`)
	}
	over := s.create("One too many")
	s.start("--once", "--exec", "true").finish()
	s.expect(over, wire.StateReady)
	s.contains(s.cli("show", "1"), "at least $0.40", "at least 10")
	s.contains(s.cli("digest"), "no more cards today: today's runs have cost $1.60", "at least 40 tokens, at least $1.60")
}

func TestASilentProgramIsShownAndStopped(t *testing.T) {
	for name, c := range map[string]struct {
		prints  string
		outcome wire.Outcome
	}{"waiting for its model": {"", wire.Cancelled}, "in a step": {`{"type":"step_start"}`, wire.TimedOut}} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.executable("bin/opencode", `env > "$HOME/env"; echo '`+c.prints+`'; sleep 600`)
			task := s.create("Wait")
			s.start("--once", "--preset", "opencode", "--max-silence", "2s").finish()
			s.expect(task, wire.StateReady, c.outcome)
			run := s.lastRun(task)
			s.contains(run.Error, "opencode said nothing for 2s")
			if c.outcome == wire.Cancelled {
				s.contains(s.transcript(run), "Waiting: opencode has been silent")
				s.equal(s.admin.Get(task.ID).Retry.Failures, 0)
			}
			s.contains(s.read("env"), "XDG_DATA_HOME="+s.home, `"continue_loop_on_deny":true`)
		})
	}
}

func TestACommentInALostHeartbeatStillReachesTheWorker(t *testing.T) {
	s := newSite(t)
	board, err := url.Parse(s.server.URL)
	must(t, err)
	var lost atomic.Bool
	proxy := httputil.NewSingleHostReverseProxy(board)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy.ModifyResponse = func(res *http.Response) error {
		if !strings.HasSuffix(res.Request.URL.Path, "/heartbeat") {
			return nil
		}
		body, err := io.ReadAll(res.Body)
		res.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, []byte("Use tabs")) && lost.CompareAndSwap(false, true) {
			return errors.New("lost")
		}
		return err
	}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Accept-Encoding", "identity")
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	s.env = append(s.env, "PLANBOARD_URL="+front.URL)

	task := s.create("Listen")
	r := s.start("--once", "--lease", "6s", "--exec", `echo $$ > "$HOME/pid"; until grep "Use tabs" "$PLANBOARD_COMMENTS"; do sleep 0.05; done`)
	s.pid("pid")
	s.comment(task, "Use tabs", false)
	r.finish()
	s.equal([]any{lost.Load(), s.lastRun(task).Summary}, []any{true, "Use tabs"})
}
