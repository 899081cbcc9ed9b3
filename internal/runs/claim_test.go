package runs_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// claim marks the log, claims, and answers with the card's title, or "nothing".
func claim(w *apptest.World, by auth.Actor, fields ...string) (any, error) {
	w.Mark()
	claimed, err := w.Runs.Claim(w.Ctx, by, w.Plan.ID, apptest.Fields[wire.Claim](w.T, fields...))
	if claimed == nil {
		return "nothing", err
	}
	return claimed.Task.Title, err
}

func named(card wire.Task) string { return fmt.Sprintf(`"task_id": %q`, card.ID) }

func TestWhichCardAClaimTakes(t *testing.T) {
	w := apptest.New(t)
	ops, skilled := w.Agent("ops"), w.Agent("skilled")
	apptest.Try(w.Agents.Register(w.Ctx, skilled, "", wire.Registration{Capabilities: []string{"gpu"}})).OK(t)
	const started = "run.started b, task.moved b"
	w.Run([]apptest.Scenario{
		{Name: "the highest priority", Answer: "b", Events: started, Do: func(w *apptest.World) (any, error) {
			w.Card("a")
			w.Card("b", `"priority": 5`)
			return claim(w, ops)
		}},
		{Name: "the first in the column, even before its own", Answer: "b", Events: started, Do: func(w *apptest.World) (any, error) {
			w.Card("b")
			w.Card("a", `"assignee": "ops"`)
			return claim(w, ops)
		}},
		{Name: "none that is another's, waits, is in the backlog or needs a capability", Answer: "nothing", Do: func(w *apptest.World) (any, error) {
			theirs := w.Card("a", `"assignee": "other"`)
			w.Card("b", apptest.After(theirs))
			w.Card("c", `"status": "backlog"`)
			w.Card("d", `"capabilities": ["gpu"]`)
			return claim(w, ops)
		}},
		{Name: "one whose capability it has registered", Answer: "b", Events: started, Do: func(w *apptest.World) (any, error) {
			w.Card("b", `"capabilities": ["GPU"]`)
			return claim(w, skilled)
		}},
		{Name: "none in a paused plan", Answer: "nothing", Do: func(w *apptest.World) (any, error) {
			w.Card("a")
			w.Set(`"paused": true`)
			return claim(w, ops)
		}},
		{Name: "the one that it names", Answer: "b", Events: started, Do: func(w *apptest.World) (any, error) {
			w.Card("a", `"priority": 5`)
			return claim(w, ops, named(w.Card("b")))
		}},
		{Name: "naming a running card", Refused: "already_claimed", Do: func(w *apptest.World) (any, error) {
			card := w.Card("a")
			w.Claim(ops)
			return claim(w, ops, named(card))
		}},
		{Name: "naming another's card", Refused: "assigned_elsewhere", Do: func(w *apptest.World) (any, error) {
			return claim(w, ops, named(w.Card("a", `"assignee": "other"`)))
		}},
		{Name: "naming a card that waits", Refused: "waiting_for_deps", Do: func(w *apptest.World) (any, error) {
			return claim(w, ops, named(w.Card("b", apptest.After(w.Card("a")))))
		}},
		{Name: "under another's name", Refused: "forbidden", Field: "agent", Do: func(w *apptest.World) (any, error) {
			w.Card("a")
			return claim(w, ops, `"agent": "other"`)
		}},
		{Name: "as a viewer", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			w.Card("a")
			return claim(w, w.Viewer())
		}},
		{Name: "with too long a lease", Refused: "invalid_value", Field: "lease_s", Do: func(w *apptest.World) (any, error) {
			w.Card("a")
			return claim(w, ops, `"lease_s": 3601`)
		}},
		{Name: "to land, with no repository", Refused: "required", Field: "repos", Do: func(w *apptest.World) (any, error) {
			return claim(w, ops, `"kind": "land"`)
		}},
	})
}

// claimAtOnce has that many agents claim together, on two servers, and returns the cards that they got.
func claimAtOnce(w *apptest.World, agents int) (started []wire.Task) {
	servers := []*apptest.World{w, w.Beside()}
	claims := make([]*wire.Claimed, agents)
	results := apptest.AtOnce(agents, func(i int) (err error) {
		claims[i], err = servers[i%2].Runs.Claim(w.Ctx, w.Admin, w.Plan.ID, wire.Claim{Agent: fmt.Sprint("agent ", i)})
		return err
	})
	expect.Equal(w.T, "results", results, map[string]int{"ok": agents})
	for _, claimed := range claims {
		if claimed != nil {
			started = append(started, claimed.Task)
		}
	}
	slices.SortFunc(started, func(a, b wire.Task) int { return a.Number - b.Number })
	return started
}

func TestAgentsOnTwoServersNeverShareACard(t *testing.T) {
	w := apptest.New(t)
	for i := range 12 {
		w.Card(fmt.Sprint(i))
	}
	expect.Equal(t, "the cards that were claimed", apptest.Titles(claimAtOnce(w, 20)), "0 1 2 3 4 5 6 7 8 9 10 11")
}

func TestClaimsMadeAtOnceKeepWithinTheCapOnRuns(t *testing.T) {
	w := apptest.New(t)
	w.Set(`"caps": {"runs_at_once": 2}`)
	for i := range 5 {
		w.Card(fmt.Sprint(i))
	}
	expect.Equal(t, "the cards that were claimed", apptest.Titles(claimAtOnce(w, 8)), "0 1")
}
