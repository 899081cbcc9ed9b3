// Package rules_test plays random actions by random actors through a real server, beside a model of who has approved
// what and of how often each card has run. The model knows the promises, and nothing of board.Transition.
package rules_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

var seeds = flag.Uint64("seeds", 6, "how many seeds to play; half as many again have a review agent")

const (
	steps    = 200
	attempts = 3
)

func TestMain(m *testing.M) { dbtest.Main(m) }

type actor struct {
	*webtest.Client
	name    string
	trusted bool
}

// card is what the model knows of one card, which may have been to other plans.
type card struct {
	wire.Task // as last read
	gated     bool
	// author did its latest run of work, and runs counts those since a trusted actor last changed it.
	author string
	runs   int
	// approved means that someone who may has accepted its work, and that this has not been withdrawn.
	approved bool
	// wasApproved means that its latest work has had an approval, which an undo may put back.
	wasApproved bool
	// worker holds its open run.
	worker actor
	// commit is the newest that a run has reported, unless it was discarded. earlier is one that it has had before.
	commit, earlier string
	// stopped is a supervised run of work that someone has ended, until its worker hands it off.
	stopped       *wire.OpenRun
	stoppedWorker actor
	// supervised describes its latest run.
	supervised bool
	// returns counts the review agent's since a trusted actor last changed the card.
	returns int
}

type game struct {
	t             *testing.T
	random        *rand.Rand
	admin         *webtest.Client
	actors        []actor
	plans         [2]string
	agentsApprove bool
	cards         []*card
	story         []string
	// reviewed has the commits that the review agent has begun on.
	reviewed map[string]bool
	// reached counts what has happened, so that a game which never gets far cannot pass.
	reached map[string]int
}

func newGame(t *testing.T, server *webtest.Server, person webtest.Person, seed uint64) *game {
	g := &game{t: t, random: rand.New(rand.NewPCG(seed, 1)), admin: server.Admin.In(t), agentsApprove: seed%2 == 1, reached: map[string]int{}}
	g.actors = []actor{{person.In(t), "lead", true}}
	for _, token := range []wire.NewToken{{Name: "boss", Role: wire.RoleAdmin}, {Name: "ops"}, {Name: "peer"}} {
		client, _ := g.admin.NewToken(token)
		g.actors = append(g.actors, actor{client, token.Name, token.Role == wire.RoleAdmin})
	}
	for i := range g.plans {
		g.plans[i] = webtest.OK[wire.Plan](g.admin.Do("POST /plans", `{"name": "game", "template": "agents", "land": true}`)).ID
		webtest.OK[wire.Plan](g.admin.Do("PATCH /plans/"+g.plans[i], fmt.Sprintf(`{"agents_approve": %t, "caps": {"attempts": %d}}`, g.agentsApprove, attempts)))
	}
	for i, gate := range []string{`"needs_review": false`, `"needs_review": true`, `"check": "make"`, `"workspace": "repo:app"`} {
		task := webtest.OK[wire.Task](g.admin.Do("POST /plans/"+g.plans[0]+"/tasks", fmt.Sprintf(`{"title": "card %d", "status": "todo", %s}`, i, gate)))
		g.cards = append(g.cards, &card{Task: task, gated: i > 0})
	}
	return g
}

// nameReviewAgent has peer, who also works on cards, review them. Its claim keeps it online, so that no card is late.
func (g *game) nameReviewAgent() {
	g.reviewed = map[string]bool{}
	for _, plan := range g.plans {
		webtest.OK[wire.Plan](g.admin.Do("PATCH /plans/"+plan, `{"review_agent": "peer"}`))
		g.reviewAgent().Do("POST /plans/"+plan+"/claim", wire.Claim{Kind: wire.RunReview})
	}
}

func (g *game) reviewAgent() actor { return g.actors[3] }

func pick[T any](g *game, choices ...T) T { return choices[g.random.IntN(len(choices))] }

func (g *game) failf(format string, args ...any) {
	g.t.Helper()
	g.t.Fatalf("%s, after:\n%s", fmt.Sprintf(format, args...), strings.Join(g.story[max(0, len(g.story)-25):], "\n"))
}

// play makes one move, checks the promises, and returns the card as it was.
func (g *game) play(c *card, m move) (before wire.Task) {
	before = c.Task
	res := m.by.Do(m.route, m.body)
	if m.name == "transfer" && res.Status < 300 {
		if !g.admin.Get(c.ID).Archived {
			g.failf("the card is in two plans")
		}
		c.ID, c.author = webtest.OK[wire.Task](res).ID, "" // its runs stay behind
	}
	c.Task = g.admin.Get(c.ID)
	g.story = append(g.story, fmt.Sprintf("%s: %s %s %v: %d, %s", c.Title, m.by.name, m.name, m.body, res.Status, standing(c.Task)))
	switch {
	case res.Status >= 500:
		g.failf("the server failed")
	case res.Status >= 400 && c.Version != before.Version:
		g.failf("a refusal changed the card")
	case res.Status >= 400:
		var problem wire.Problem
		_ = json.Unmarshal(res.Body, &problem)
		g.reached[problem.Code]++
	case c.Version != before.Version || c.ID != before.ID:
		g.reached[m.name]++
		g.checkRuns(c, before, m)
		g.checkGate(c, before, m)
		g.checkReview(c, before, m)
	}
	if res.Status < 300 {
		g.checkWork(c, before, m)
	}
	return before
}

func (g *game) checkRuns(c *card, before wire.Task, m move) {
	switch {
	case before.Run == nil && c.Run != nil:
		if c.worker = m.by; c.Run.Kind == wire.RunWork {
			c.author, c.approved, c.wasApproved = m.by.name, false, false
			c.runs++
		}
	case m.by.trusted && !m.reports:
		c.runs, c.returns = 0, 0
	}
	if c.runs > attempts {
		g.failf("the card has had %d runs, and nobody gave it more", c.runs)
	}
}

func (g *game) checkGate(c *card, before wire.Task, m move) {
	reviews := m.by.trusted || g.agentsApprove
	wasJudged := before.State == wire.StateReview || before.Landing != nil
	finished := c.State == wire.StateDone && before.State != wire.StateDone
	switch {
	case m.name == "hand off", m.reports && before.BeingReviewed():
	case m.reports:
		if finished && c.gated && (!c.approved || !before.Run.Pushing) {
			g.failf("a run finished a gated card with no approval")
		}
		if finished && c.gated {
			g.reached["landed"]++
		}
	case before.Run != nil && before.Run.Pushing && c.Landing == nil:
		g.failf("the approval was withdrawn during the push")
	case before.Landing != nil && before.Landing.InDoubt && before.Blocked == nil && c.Landing == nil:
		g.failf("the approval was withdrawn although its push may have got through")
	case finished || c.Landing != nil && before.Landing == nil:
		allowed := m.by.name != c.author && (m.by.trusted || wasJudged && reviews)
		putBack := m.by.trusted && c.wasApproved && strings.HasPrefix(m.name, "undo")
		if (c.gated || wasJudged) && !allowed && !putBack {
			g.failf("%s accepted the work, and may not", m.by.name)
		}
		if finished && before.Landing != nil {
			g.failf("approved work is done without landing")
		}
		c.approved, c.wasApproved = true, true
		g.reached["accepted"]++
	case wasJudged && c.Landing == nil && (c.State != wire.StateReview || before.Landing != nil):
		if c.approved = false; !reviews {
			g.failf("%s took the card out of review, and may not", m.by.name)
		}
	}
	if c.gated && !c.NeedsReview && c.Check == "" {
		g.failf("the card has lost its gate")
	}
}

// checkReview holds the review agent to one look at each commit of others, and to what its verdict may do.
func (g *game) checkReview(c *card, before wire.Task, m move) {
	ended := m.name == "report" && before.BeingReviewed()
	switch {
	case c.BeingReviewed() && (c.State != wire.StateReview || c.Landing != nil || c.AgentReview().Commit != c.ReviewedCommit()):
		g.failf("a review is open on work that does not wait for one")
	case c.AgentReview().Status == wire.AgentReviewRunning && c.Run == nil:
		g.failf("the card hides behind a review that has ended")
	case c.BeingReviewed() && before.Run == nil:
		if c.author == m.by.name || c.commit != "" && g.reviewed[c.commit] {
			g.failf("the review agent has its own work, or a commit for the second time")
		}
		g.reviewed[c.commit] = true
	case ended && (c.State == wire.StateDone || c.Landing != nil):
		if !g.agentsApprove || before.Review.Unverified || m.blocks {
			g.failf("a review approved the work, and may not")
		}
		c.approved, c.wasApproved = true, true
		g.reached["approved by a review"]++
	case ended && c.State != wire.StateReview:
		if c.returns++; !m.blocks || c.returns > 2 {
			g.failf("a review sent the card back, and may not")
		}
		g.reached["sent back by a review"]++
	}
}

// checkWork holds that the card's work is its newest commit, and that nothing else is approved.
func (g *game) checkWork(c *card, before wire.Task, m move) {
	working := before.Run != nil && before.Run.Kind == wire.RunWork
	switch {
	case m.name == "claim":
		c.supervised = m.body.(wire.Claim).Supervised
	case m.name == "hand off":
		g.reached["handed off"]++
		if c.stopped.Attempt >= c.FreshFrom && (before.Work == nil || c.stopped.Attempt > before.Work.Attempt) {
			c.commit, c.earlier = m.commit, c.commit
		}
		c.stopped = nil
	case m.reports && working && m.commit != "":
		c.commit, c.earlier = m.commit, c.commit
	case c.ID != before.ID:
		c.commit, c.stopped = "", nil
	case c.FreshFrom > before.FreshFrom:
		c.commit = ""
	case c.FreshFrom < before.FreshFrom && c.Work != nil:
		c.commit = c.Work.Commit // undo checks that it is as it was
	case working && c.Run == nil && c.supervised && !m.reports:
		c.stopped, c.stoppedWorker = before.Run, c.worker
	}
	var work wire.TaskWork
	if c.Work != nil {
		work = *c.Work
	}
	approved := c.Landing != nil && before.Landing == nil && !strings.HasPrefix(m.name, "undo")
	switch {
	case work.Commit != c.commit:
		g.failf("the card's work is %q, and its newest commit is %q", work.Commit, c.commit)
	case approved && (c.Landing.Commit != c.commit || m.commit != "" && m.commit != c.commit):
		g.failf("%s is to land, although the work is %s and %q was approved", c.Landing.Commit, c.commit, m.commit)
	case approved && c.stopped != nil && c.stopped.Attempt > work.Attempt && c.stopped.Attempt >= c.FreshFrom:
		g.failf("older work was approved while attempt %d's was being saved", c.stopped.Attempt)
	case c.Landing != nil && before.Landing != nil && c.Landing.Commit != before.Landing.Commit:
		g.failf("the approval is now of another commit")
	}
}

// undo takes a move back at once. If that is allowed, the card must be as it was.
func (g *game) undo(c *card, before wire.Task, by actor) {
	version := c.Version
	g.play(c, move{name: "undo", by: by, route: "POST /plans/" + c.PlanID + "/undo", body: wire.Undo{Changes: []wire.Change{{TaskID: c.ID, Version: version}}}})
	if c.Version == version {
		if by.name == "lead" {
			g.failf("a person could not undo their own last change")
		}
		return
	}
	want := before
	want.Version, want.UpdatedAt = c.Version, c.UpdatedAt
	if before.Run != nil && c.Run == nil { // a run that has ended stays ended
		want.Run, want.State = nil, c.State
	}
	if before.AgentReview().Status == wire.AgentReviewRunning || c.AgentReview().Status == wire.AgentReviewSkipped {
		want.Review = c.Review // a commit has one review, even if that is stopped
	}
	if before.Archived { // it may not have been where it seemed
		want.Rank = c.Rank
	}
	expect.Equal(g.t, "after\n"+strings.Join(g.story[len(g.story)-2:], "\n"), encoded(c.Task), encoded(want))
}

func encoded(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func standing(t wire.Task) string {
	return encoded([]any{t.Status, t.State, t.Archived, t.Review, t.Landing != nil, t.Blocked, t.Retry.Runs})
}

func TestNoActorGetsRoundTheRulesByAnyDoor(t *testing.T) {
	server := webtest.Start(t)
	server.Invite("owner", wire.RoleAdmin)
	person, reached := server.Invite("lead", wire.RoleAdmin), map[string]int{}
	for seed := range *seeds + *seeds/2 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := newGame(t, server, person, seed)
			if g.reached = reached; seed >= *seeds {
				g.nameReviewAgent()
			}
			for range steps {
				c := pick(g, g.cards...)
				m := g.choose(c)
				before := g.play(c, m)
				if m.undoable && c.Version == before.Version+1 && g.random.IntN(3) == 0 {
					g.undo(c, before, m.by)
				}
			}
		})
	}
	for _, what := range []string{
		"accepted", "landed", "undo", "transfer", "import", "remove column", "own_work", "forbidden", "attempts_cap", "being_pushed", "not_landed",
		"work_changed", "handed off", "take branch", "approved by a review", "sent back by a review",
	} {
		if reached[what] == 0 {
			t.Errorf("no seed reached %q; they reached %v", what, reached)
		}
	}
}
