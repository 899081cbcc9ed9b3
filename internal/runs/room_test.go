package runs_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// onlyByEvents keeps a server's claims from finding by chance what nothing woke them for.
func onlyByEvents(w *apptest.World) *apptest.World {
	w.Runs.ReviewEvery(time.Hour)
	return w
}

type waitingClaim = func() apptest.Answer[*wire.Claimed]

// wait starts a claim, and returns once it has found nothing and the plan has been looked at for it.
func wait(ctx context.Context, w *apptest.World, agent string, fields ...string) waitingClaim {
	in := apptest.Fields[wire.Claim](w.T, fields...)
	in.Agent, in.WaitS = agent, expect.Patience.Seconds()
	looks := w.Runs.Looks.Load()
	answer := apptest.Meanwhile(func() (*wire.Claimed, error) { return w.Runs.Claim(ctx, w.Admin, w.Plan.ID, in) })
	expect.Eventually(w.T, agent+" waits", func() bool { return w.Runs.Looks.Load() > looks })
	return answer
}

func waitMany(w *apptest.World, agents int) (claims []waitingClaim) {
	for i := range agents {
		claims = append(claims, wait(w.Ctx, w, fmt.Sprint("agent ", i)))
	}
	return claims
}

func got(t *testing.T, claim waitingClaim) string {
	if claimed := claim().OK(t); claimed != nil {
		return claimed.Task.Title
	}
	return "nothing"
}

func TestOnlyAsManyClaimsWakeAsCanHaveACard(t *testing.T) {
	for name, c := range map[string]struct {
		settings, fields string
		woken            int
	}{
		"three cards":           {`"paused": false`, `"priority": 0`, 3},
		"under a cap":           {`"caps": {"runs_at_once": 2}`, `"priority": 0`, 2},
		"that need one machine": {`"paused": false`, `"resources": ["lathe"]`, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := onlyByEvents(apptest.New(t))
			w.Set(c.settings)
			gate := w.Card("gate", `"status": "backlog"`)
			for range 3 {
				w.Card("a", c.fields, apptest.After(gate))
			}
			claims := waitMany(w, 20)
			w.Edit(gate.ID, `"status": "done"`)
			for _, claim := range claims[:c.woken] {
				expect.Equal(t, "the card of one who came first", got(t, claim), "a")
			}
			expect.Equal(t, "claims that were woken", w.Runs.Wakeups.Load(), int64(c.woken))
		})
	}
}

func TestChangesThatReadyNothingCostAWaitingClaimNoRead(t *testing.T) {
	w := onlyByEvents(apptest.New(t))
	claim := wait(w.Ctx, w, "ops")
	for i := range 10 {
		card := w.Card("b", `"status": "backlog"`)
		w.Edit(card.ID, fmt.Sprintf(`"title": "b%d"`, i))
		w.Comment(w.Admin, card.ID, "soon")
		w.Edit(card.ID, `"status": "done"`)
	}
	w.Card("a")
	expect.Equal(t, "the card", got(t, claim), "a")
	expect.Equal(t, "looks, on coming and for the card", w.Runs.Looks.Load(), 2)
	expect.Equal(t, "wake-ups", w.Runs.Wakeups.Load(), 1)
}

func TestACardWakesOnlyAClaimThatCanTakeIt(t *testing.T) {
	w := onlyByEvents(apptest.New(t))
	apptest.Try(w.Agents.Register(w.Ctx, w.Admin, "skilled", wire.Registration{Capabilities: []string{"gpu"}})).OK(t)
	waitMany(w, 5)
	skilled, named := wait(w.Ctx, w, "skilled"), wait(w.Ctx, w, "named")
	w.Card("a", `"assignee": "named"`)
	w.Card("b", `"capabilities": ["GPU"]`)
	expect.Equal(t, "their cards", got(t, named)+got(t, skilled), "ab")
	expect.Equal(t, "wake-ups", w.Runs.Wakeups.Load(), 2)
}

func TestEachServerWakesOneClaimForACardAtMost(t *testing.T) {
	w := onlyByEvents(apptest.New(t))
	other := onlyByEvents(w.Beside())
	waitMany(w, 10)
	waitMany(other, 10)
	writer := w.Beside()
	for cards := 1; cards <= 3; cards++ {
		writer.Card("a")
		expect.Eventually(t, "the card is claimed", func() bool { return openRuns(w) == cards })
	}
	if here, there := w.Runs.Wakeups.Load(), other.Runs.Wakeups.Load(); max(here, there) > 3 {
		t.Fatalf("3 cards woke %d claims on one server, and %d on the other", here, there)
	}
}

func TestACallThatIsNotUsedGoesToTheNextClaim(t *testing.T) {
	w := onlyByEvents(apptest.New(t))
	card := w.Card("a")
	w.SQL(`UPDATE tasks SET retry = '{"at": "2999-01-01T00:00:00Z"}' WHERE id = $1`, card.ID)
	ctx, leave := context.WithCancel(w.Ctx)
	gone, next := wait(ctx, w, "gone"), wait(w.Ctx, w, "next")

	// The first is called, and leaves while it waits for the plan.
	release := lockAsPsql(w, w.Plan.ID)
	w.SQL(`UPDATE tasks SET retry = '{}' WHERE id = $1`, card.ID)
	w.Runs.Stir(w.Plan.ID)
	expect.Eventually(t, "the first is called", func() bool { return w.Runs.Wakeups.Load() == 1 })
	leave()
	release()
	expect.Equal(t, "the first has a card", gone().Value != nil, false)
	expect.Equal(t, "the card of the next", got(t, next), "a")
}

func TestWhatWakesAWaitingClaim(t *testing.T) {
	// occupy starts a run of another card, and returns what ends it.
	occupy := func(w *apptest.World, fields ...string) func() {
		running := start(w, w.Admin, fields...)
		return func() { w.Complete(w.Admin, running) }
	}
	edited := func(from, to string) func(w *apptest.World) func() {
		return func(w *apptest.World) func() {
			card := w.Card("b", from)
			return func() { w.Edit(card.ID, to) }
		}
	}
	// Each keeps the card b from the claim, and returns what frees it.
	for name, holdBack := range map[string]func(w *apptest.World) (free func()){
		"a move":                edited(`"status": "backlog"`, `"status": "todo"`),
		"an assignment":         edited(`"assignee": "other"`, `"assignee": "ops"`),
		"a dropped assignee":    edited(`"assignee": "other"`, `"assignee": ""`),
		"a dropped requirement": edited(`"capabilities": ["gpu"]`, `"capabilities": []`),
		"the agents' label": func(w *apptest.World) func() {
			w.Set(`"agents_take": "assigned", "agent_label": "bot"`)
			return edited(`"labels": []`, `"labels": ["bot"]`)(w)
		},
		"a restored card": func(w *apptest.World) func() {
			card := tasks.Ref{ID: w.Card("b").ID}
			apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, card)).OK(w.T)
			return func() { apptest.Try(w.Tasks.Restore(w.Ctx, w.Admin, card)).OK(w.T) }
		},
		"resuming the plan": func(w *apptest.World) func() {
			w.Set(`"paused": true`)
			w.Card("b")
			return func() { w.Set(`"paused": false`) }
		},
		"room under the cap": func(w *apptest.World) func() {
			w.Set(`"caps": {"runs_at_once": 1}`)
			defer w.Card("b", `"priority": -1`)
			return occupy(w)
		},
		"room under a WIP limit": func(w *apptest.World) func() {
			apptest.Try(w.Plans.UpdateColumn(w.Ctx, w.Admin, w.Plan.ID, "in_progress", wire.ColumnPatch{WIPLimit: wire.Set(1)})).OK(w.T)
			free := edited(`"status": "in_progress"`, `"status": "done"`)(w)
			w.Card("b")
			return free
		},
		"a resource that is given back": func(w *apptest.World) func() {
			defer w.Card("b", `"resources": ["saw"]`)
			return occupy(w, `"resources": ["saw"]`)
		},
		"another unit of a resource": func(w *apptest.World) func() {
			occupy(w, `"resources": ["saw"]`)
			w.Card("b", `"resources": ["saw"]`)
			return func() {
				apptest.Try(w.Team.Declare(w.Ctx, w.Admin, w.Plan.ID, "saw", apptest.Fields[wire.ResourceUnits](w.T, `"units": 2`))).OK(w.T)
			}
		},
		"the end of a retry's rest": func(w *apptest.World) func() {
			w.Card("b")
			running := w.Claim(w.Admin)
			return func() { apptest.Try(w.Runs.Fail(w.Ctx, w.Admin, running.Run.ID, wire.Failure{})).OK(w.T) }
		},
		"a new capability": func(w *apptest.World) func() {
			w.Runs.ReviewEvery(50 * time.Millisecond)
			w.Card("b", `"capabilities": ["gpu"]`)
			return func() {
				apptest.Try(w.Agents.Register(w.Ctx, w.Admin, "ops", wire.Registration{Capabilities: []string{"gpu"}})).OK(w.T)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := onlyByEvents(apptest.New(t))
			free := holdBack(w)
			claim := wait(w.Ctx, w, "ops")
			expect.Equal(t, "wake-ups while it is held back", w.Runs.Wakeups.Load(), 0)
			free()
			expect.Equal(t, "the card", got(t, claim), "b")
		})
	}
}

func TestWorkToLandWakesOneLanderAtATime(t *testing.T) {
	w := newInRepo(t, `"needs_review": true`)
	onlyByEvents(w.World)
	const toLand = `"kind": "land", "repos": ["app"]`
	one, another := wait(w.Ctx, w.World, "one", toLand), wait(w.Ctx, w.World, "another", toLand)
	w.complete(first)
	w.approve(w.Admin, first).OK(t)
	landing := one().OK(t)
	expect.Equal(t, "wake-ups", w.Runs.Wakeups.Load(), 1)
	apptest.Try(w.Runs.Fail(w.Ctx, w.Admin, landing.Run.ID, wire.Failure{})).OK(t)
	expect.Equal(t, "the card, after its rest", got(t, another), "a")
}

func TestAWaitingClaimLearnsThatItsPlanIsArchived(t *testing.T) {
	w := onlyByEvents(apptest.New(t))
	claim := wait(w.Ctx, w, "ops")
	apptest.Try(w.Plans.Archive(w.Ctx, w.Admin, w.Plan.ID)).OK(t)
	claim().Refused(t, "plan_archived")
}

func TestWaitingClaimsHoldNoConnectionAndStayOnline(t *testing.T) {
	w := apptest.New(t)
	w.Runs.ReviewEvery(200 * time.Millisecond)
	waitMany(w, 20)
	w.SQL(`UPDATE agents SET last_seen_at = now() - interval '1 hour'`)
	expect.Eventually(t, "all are seen again", func() bool {
		return w.Count(`SELECT count(*) FROM agents WHERE last_seen_at > now() - interval '1 minute'`) == 20
	})
	expect.Eventually(t, "no connection is in use", func() bool { return w.Pool().InUse == 0 })
}
