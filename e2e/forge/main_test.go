// Package forge_test takes cards through pull requests and issues: on a real Gitea, and on stand-ins for GitHub and GitLab.
package forge_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/text/branchname"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) {
	// Most of the time goes in waiting for the next poll. -parallel still comes first.
	_ = flag.Set("test.parallel", "6")
	dbtest.Main(m)
}

const secretKey = "a-secret-key-for-tests-only"

// glance is how often a waiting test looks. The server acts twice a second at most, and a look at Gitea is costly.
const glance = 250 * time.Millisecond

func polling(s *web.Settings) { s.ForgePoll, s.SecretKey = time.Second, secretKey }

// team is a plan whose repo:app is joined to a site, through a proxy.
type team struct {
	*testing.T
	site   *forgetest.Site
	proxy  *forgetest.Proxy
	server *webtest.Server
	admin  *webtest.Client
	coder  *webtest.Client
	plan   wire.Plan
}

func onEachForge(t *testing.T, test func(t *team)) { eachJoined(t, wire.RepoFields{}, test) }

// withIssues is onEachForge with the issues that have the label "board", which cost a request in each poll.
func withIssues(t *testing.T, test func(t *team)) {
	eachJoined(t, wire.RepoFields{IssueLabel: "board"}, test)
}

// onOneForge is for what is the same on every forge.
func onOneForge(t *testing.T, fields wire.RepoFields) *team {
	t.Parallel()
	team := newTeam(t, forgetest.New(t, "github"))
	team.join(fields)
	return team
}

func eachJoined(t *testing.T, fields wire.RepoFields, test func(t *team)) {
	t.Parallel()
	forgetest.Each(t, func(t *testing.T, site *forgetest.Site) {
		team := newTeam(t, site)
		team.join(fields)
		test(team)
	})
}

func newTeam(t *testing.T, site *forgetest.Site) *team {
	team := &team{T: t, site: site, proxy: site.Proxy(), server: webtest.Start(t, polling)}
	team.admin = team.server.Admin
	team.plan = webtest.OK[wire.Plan](team.admin.Do("POST /plans", `{"name": "release", "template": "agents", "defaults": {"workspace": "repo:app"}}`))
	team.coder, _ = team.admin.NewToken(wire.NewToken{Name: "coder"})
	return team
}

func (t *team) forge(token string) wire.ForgeFields {
	return wire.ForgeFields{Kind: wire.ForgeKind(t.site.Kind), URL: t.proxy.URL, Token: token}
}

func (t *team) join(fields wire.RepoFields) {
	webtest.OK[wire.Forge](t.admin.Do("PUT /forges/home", t.forge(t.site.Token)))
	fields.Forge, fields.Path = "home", t.site.Path
	webtest.OK[wire.Repo](t.admin.Do("PUT /plans/"+t.plan.ID+"/repos/app", fields))
}

func (t *team) repo() wire.Repo {
	return webtest.All[wire.Repo](t.admin, "/plans/"+t.plan.ID+"/repos")[0]
}

func (t *team) card(title string, deps ...string) wire.Task {
	return t.admin.Task(t.plan.ID, title, "todo", deps...)
}

func (t *team) waitUntil(what string, holds func() bool) {
	t.Helper()
	for deadline, tick := time.Now().Add(webtest.Patience), time.Tick(glance); !holds(); <-tick {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// claim waits out any backoff.
func (t *team) claim(task wire.Task) (claimed wire.Claimed) {
	t.Helper()
	t.waitUntil("the card can be claimed", func() bool {
		res := t.coder.Do("POST /plans/"+t.plan.ID+"/claim", wire.Claim{TaskID: task.ID})
		if res.Status < 300 {
			claimed = webtest.OK[wire.Claimed](res)
		}
		return res.Status < 300
	})
	return claimed
}

// work does one attempt, as an agent that pushes its own branch. It returns what it was told, and its commit.
func (t *team) work(task wire.Task, content, summary string) (told wire.WorkContext, commit string) {
	t.Helper()
	claimed := t.claim(task)
	branch := branchname.New(claimed.Task)
	commit = t.site.Push(branch, fmt.Sprintf("card%d.txt", task.Number), content+"\n")
	t.complete(claimed, wire.Handoff{Summary: summary, Branch: branch, Commit: commit})
	return claimed.Context, commit
}

func (t *team) complete(claimed wire.Claimed, handoff wire.Handoff) {
	t.Helper()
	webtest.OK[wire.Run](t.coder.Do("POST /runs/"+claimed.Run.ID+"/complete", wire.Completion{Handoff: handoff}))
}

// offer returns a card that is in review, with an open pull request.
func (t *team) offer(title string) wire.Task {
	t.Helper()
	task := t.card(title)
	t.work(task, "first", "Did it.")
	return t.await(task, "review, open")
}

func (t *team) approve(task wire.Task) {
	t.Helper()
	webtest.OK[wire.Task](t.admin.Do("POST /tasks/"+task.ID+"/approve", nil))
}

func (t *team) status(commit string, state forge.CheckState) {
	t.site.SetStatus(commit, forgetest.Status{Name: "ci", State: state, Description: "the tests have " + string(state), Log: "early noise\nFAIL: TestPort\n"})
}

// standing is a card's state, its pull request's, its checks' and what it waits for.
func standing(task wire.Task) string {
	parts := []string{string(task.State)}
	if task.Archived {
		parts[0] = "archived " + parts[0]
	}
	if pull := task.PullRequest; pull != nil {
		parts = append(parts, string(pull.State), string(pull.Checks))
	}
	return strings.Join(append(parts, task.MergeWaitsFor()), ", ")
}

// await returns a card once its standing starts so.
func (t *team) await(task wire.Task, start string) wire.Task {
	t.Helper()
	return t.awaitThat(task, "it is "+start, func(now wire.Task) bool { return strings.HasPrefix(standing(now), start) })
}

func (t *team) awaitThat(task wire.Task, what string, holds func(wire.Task) bool) wire.Task {
	t.Helper()
	for deadline, tick := time.Now().Add(webtest.Patience), time.Tick(glance); ; <-tick {
		if task = t.admin.Get(task.ID); holds(task) {
			return task
		}
		if time.Now().After(deadline) {
			t.Fatalf("#%d: waited in vain until %s; it is %s, and the trouble is %q", task.Number, what, standing(task), t.repo().Trouble)
		}
	}
}

// polls returns once a whole poll has begun and ended, so that what has not happened by then will not.
func (t *team) polls() {
	t.Helper()
	for range 2 {
		was := t.repo().PolledAt
		t.waitUntil("the next poll", func() bool {
			now := t.repo().PolledAt
			return now != nil && (was == nil || now.After(*was))
		})
	}
}

func (t *team) cards() []wire.Task {
	return webtest.All[wire.Task](t.admin, "/plans/"+t.plan.ID+"/tasks?archived=any")
}

// awaitCards returns the plan's cards once it has that many.
func (t *team) awaitCards(n int) (cards []wire.Task) {
	t.Helper()
	t.waitUntil(fmt.Sprint("there are ", n, " cards"), func() bool { cards = t.cards(); return len(cards) >= n })
	expect.Equal(t, "cards", len(cards), n)
	return cards
}

func (t *team) inbox(kind wire.InboxKind) (details []string) {
	for _, item := range webtest.OK[wire.Inbox](t.admin.Do("GET /inbox", nil)).Items {
		if item.Kind == kind {
			details = append(details, item.Detail)
		}
	}
	return details
}

func (t *team) pullStates() string {
	var states []string
	for _, pull := range t.site.Pulls() {
		states = append(states, string(pull.State))
	}
	return strings.Join(states, " ")
}

func (t *team) contains(text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func (t *team) lacks(text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("%q is in:\n%s", part, text)
	}
}
