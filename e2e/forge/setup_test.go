package forge_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestJoiningTestsTheTokenAndStoresNothingThatFails(t *testing.T) {
	t.Parallel()
	forgetest.Each(t, func(test *testing.T, site *forgetest.Site) {
		t := newTeam(test, site)
		join := "PUT /plans/" + t.plan.ID + "/repos/web%2Fapp"
		with := func(token, path string) wire.RepoFields {
			return wire.RepoFields{Forge: "home", Path: path, SetForge: new(t.forge(token))}
		}
		const invalid = http.StatusUnprocessableEntity
		t.admin.Do("PUT /forges/home", t.forge("not-a-token")).Refused(invalid, "bad_token")
		t.admin.Do("PUT /forges/home", t.forge("")).Refused(invalid, "required")
		t.admin.Do("PUT /forges/home", `{"kind": "gitea", "url": "file:///etc", "token": "t"}`).Refused(invalid, "invalid_value")
		t.admin.Do(join, wire.RepoFields{Forge: "home", Path: site.Path}).Refused(invalid, "unknown_forge")
		t.admin.Do(join, with(site.Token, "../../admin")).Refused(invalid, "invalid_value")
		t.admin.Do(join, with(site.Token, site.Path+"-none")).Refused(invalid, "unknown_repo")
		weak := site.NewToken(forgetest.ReadOnly)
		t.contains(t.admin.Do(join, with(weak, site.Path)).Refused(invalid, "missing_permission").Detail, "lacks a permission for "+site.Path+": ")
		expect.Equal(t, "forges", len(webtest.All[wire.Forge](t.admin, "/forges")), 0)

		expect.Equal(t, "the name", webtest.OK[wire.Repo](t.admin.Do(join, with(site.Token, site.Path))).Name, "web/app")
		t.admin.Do("PUT /forges/home", t.forge(weak)).Refused(invalid, "missing_permission")
		t.admin.Do("PUT /forges/home", wire.ForgeFields{Kind: wire.ForgeKind(site.Kind), URL: site.URL}).Refused(http.StatusConflict, "forge_in_use")
		t.admin.Do("DELETE /forges/home", nil).Refused(http.StatusConflict, "forge_in_use")
		copied := webtest.OK[wire.Plan](t.admin.Do("POST /plans/"+t.plan.ID+"/copy", `{"name": "copy"}`))
		expect.Equal(t, "a copy's joins", copied.JoinedRepos, nil)

		database, err := db.Open(t.Context(), t.server.DatabaseURL)
		expect.Equal(t, "error", err, nil)
		defer database.Close()
		for _, table := range db.KnownSchema().Tables {
			found, err := database.Find(t.Context(), new(int), `SELECT 1 FROM `+table+` r WHERE strpos(r::text, $1) + strpos(r::text, $2) > 0`, site.Token, hex.EncodeToString([]byte(site.Token)))
			expect.Equal(t, "the token is in "+table, []any{found, err}, []any{false, nil})
		}
		t.lacks(string(t.admin.Do("GET /forges/home", nil).Body), site.Token)
	})
}

func (t *team) awaitTrouble(part string) {
	t.Helper()
	t.waitUntil("the trouble is "+part, func() bool {
		trouble := t.repo().Trouble
		return strings.Contains(trouble, part) && (part != "" || trouble == "")
	})
	expect.Equal(t, "items in the inbox", len(t.inbox(wire.InboxForge)), min(len(part), 1))
}

func TestTheBoardGoesOnWithoutItsForgeAndCatchesUp(t *testing.T) {
	withIssues(t, func(t *team) {
		merged := t.offer("merged meanwhile")
		t.proxy.SetDown(true)
		t.awaitTrouble("does not answer")
		task := t.card("worked on meanwhile")
		t.work(task, "first", "Did it.")
		t.approve(task)
		t.site.Merge(1)
		t.await(task, "review, its pull request to be opened")

		t.proxy.LimitUntil(time.Now().Add(3 * time.Second))
		t.proxy.SetDown(false)
		t.awaitTrouble("rate limit")
		t.await(merged, "done, merged")
		t.await(task, "done, merged")
		t.awaitTrouble("")

		slow := make(chan struct{})
		t.proxy.Before(func(*http.Request) bool { <-slow; return true })
		last := t.card("while it is slow")
		t.work(last, "first", "Did it.")
		t.site.RevokeToken()
		close(slow)
		t.awaitTrouble("no longer takes the token")
		webtest.OK[wire.Forge](t.admin.Do("PUT /forges/home", t.forge(t.site.NewToken(forgetest.Everything))))
		t.await(last, "review, open")
		t.awaitTrouble("")
	})
}

func TestWithoutItsKeyAForgeAsksForItsTokenAgain(t *testing.T) {
	t.Parallel()
	team := newTeam(t, forgetest.New(t, "gitea"))
	team.join(wire.RepoFields{})
	team.server.Stop()
	team.admin = webtest.Start(t, polling, webtest.Beside(team.server), func(s *web.Settings) { s.SecretKey = "" }).Admin
	team.awaitTrouble("set the token again")
	expect.Equal(t, "needs a token", webtest.OK[wire.Forge](team.admin.Do("GET /forges/home", nil)).NeedsToken, true)
	webtest.OK[wire.Forge](team.admin.Do("PUT /forges/home", team.forge(team.site.Token)))
	team.awaitTrouble("")
}

func TestTwoServersDoEachThingOnce(t *testing.T) {
	withIssues(t, func(t *team) {
		webtest.Start(t.T, polling, webtest.Beside(t.server))
		writes := make(chan string, 100)
		t.proxy.Before(func(r *http.Request) bool {
			if r.Method == http.MethodPost && (strings.HasSuffix(r.URL.Path, "/pulls") || strings.HasSuffix(r.URL.Path, "/merge_requests")) {
				writes <- r.URL.Path
			}
			return true
		})
		t.site.OpenIssue(forgetest.Writer, "one", "", "board")
		t.site.OpenIssue(forgetest.Writer, "two", "", "board")
		cards := t.awaitCards(2)
		t.polls()
		probes := len(writes)
		for _, task := range cards {
			t.admin.Move(task.ID, wire.Move{Status: "todo"})
			t.work(task, "first", "Did it.")
			t.approve(task)
		}
		for _, task := range cards {
			t.await(task, "done, merged")
		}
		t.polls()
		t.awaitCards(2)
		expect.Equal(t, "pull requests", t.pullStates(), "merged merged")
		expect.Equal(t, "commits on main", t.site.Git("rev-list", "--count", "origin/main"), "3")
		if opened := len(writes) - probes; opened > 2+2 { // the second server may test the token once
			t.Errorf("the forge was asked %d times to open a pull request", opened)
		}
	})
}

func TestTheLogAndASignedWebhookNeedNoPoll(t *testing.T) {
	t.Parallel()
	forgetest.Each(t, func(test *testing.T, site *forgetest.Site) {
		t := newTeam(test, site)
		t.server.Stop()
		t.server = webtest.Start(test, polling, webtest.Beside(t.server), func(s *web.Settings) { s.ForgePoll = time.Hour })
		t.admin, t.coder = t.server.Admin, t.coder.At(t.server)
		const secret, body = "a-secret-of-the-webhook", `{"anything": true}`
		fields := t.forge(site.Token)
		fields.WebhookSecret = wire.Set(secret)
		webtest.OK[wire.Forge](t.admin.Do("PUT /forges/home", fields))
		t.join(wire.RepoFields{})
		t.waitUntil("the first poll", func() bool { return t.repo().PolledAt != nil })
		task := t.offer("Reject a bad port")

		post := func(secret string) int {
			mac := hmac.New(sha256.New, []byte(secret))
			_, _ = io.WriteString(mac, body)
			req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, t.server.URL+"/forges/home/webhook", strings.NewReader(body))
			req.Header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(mac.Sum(nil)))
			req.Header.Set("X-Gitea-Signature", hex.EncodeToString(mac.Sum(nil)))
			req.Header.Set("X-Gitlab-Token", secret)
			res, err := http.DefaultClient.Do(req)
			if err != nil {
				t.Fatal(err)
			}
			defer res.Body.Close()
			return res.StatusCode
		}
		t.status(task.PullRequest.Commit, forge.Passed)
		expect.Equal(t, "a wrong signature", post("another-secret"), http.StatusUnauthorized)
		expect.Equal(t, "the right one", post(secret), http.StatusAccepted)
		t.await(task, "review, open, passed")
		t.approve(task)
		t.await(task, "done, merged")
	})
}

func TestAHundredOpenPullRequestsCostNothingWhileNothingChanges(t *testing.T) {
	t.Parallel()
	team := newTeam(t, forgetest.New(t, "github"))
	commit := team.site.Push("seed", "file.txt", "text\n")
	push := []string{"push", "--quiet", "origin"}
	for i := range 100 {
		push = append(push, fmt.Sprintf("%s:refs/heads/work-%d", commit, i))
	}
	team.site.Git(push...)
	team.status(commit, forge.Passed)
	for i := range 100 {
		team.complete(team.claim(team.card("card")), wire.Handoff{Branch: fmt.Sprint("work-", i), Commit: commit})
	}
	team.join(wire.RepoFields{IssueLabel: "board"})
	team.await(team.cards()[99], "review, open, passed")
	counted := func() int { return team.proxy.Counts().Requests - team.proxy.Counts().NotModified }
	team.polls()
	opening := counted()
	team.polls()
	team.polls()
	if more := counted() - opening; more > 1 { // one may be under way, and not yet known to be unchanged
		t.Errorf("four more polls counted %d requests", more)
	}
	if t.Logf("opening them counted %d requests", opening); opening >= 5000/5 {
		t.Error("that is over a fifth of an hour's allowance")
	}
}

func TestAnExportKeepsWhatIsOverAndIsJoinedToNothing(t *testing.T) {
	team := onOneForge(t, wire.RepoFields{IssueLabel: "board"})
	team.site.OpenIssue(forgetest.Stranger, "from an issue", "", "board")
	team.awaitCards(1)
	merged, open := team.offer("merged"), team.offer("open")
	team.status(open.PullRequest.Commit, forge.Pending)
	team.approve(open)
	team.approve(merged)
	merged = team.await(merged, "done, merged")

	file := team.admin.Do("GET /plans/"+team.plan.ID+"/export", nil).Body
	imported := webtest.OK[wire.Imported](team.admin.Do("POST /imports?keep_commands=true", string(file)))
	team.plan = imported.Plan
	cards := team.cards()
	expect.Equal(t, "joined", team.plan.JoinedRepos, nil)
	expect.Equal(t, "the merged one", cards[1].PullRequest, merged.PullRequest)
	expect.Equal(t, "the open one", standing(cards[2]), "review, ")
	team.join(wire.RepoFields{IssueLabel: "board"})
	team.polls()
	team.awaitCards(3) // the issue has its card
}
