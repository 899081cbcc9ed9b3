package runs_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// furnishAtRandom gives a plan cards that each differ in all that a claim looks at.
func furnishAtRandom(w *apptest.World, random *rand.Rand) {
	gate := w.Card("holds the ladder", `"resources": ["Ladder"]`)
	w.Claim(w.Admin)
	for i := range 30 {
		card := w.Card(fmt.Sprint("card ", i),
			oneOf(random, `"status": "todo"`, `"status": "todo"`, `"status": "todo"`, `"status": "backlog"`, `"status": "review"`),
			oneOf(random, `"assignee": ""`, `"assignee": ""`, `"assignee": "ops"`, `"assignee": "Ops"`),
			oneOf(random, `"capabilities": []`, `"capabilities": []`, `"capabilities": ["Go"]`, `"capabilities": ["go", "a, b"]`, `"capabilities": ["ÉTÉ"]`),
			oneOf(random, `"resources": []`, `"resources": []`, `"resources": ["LADDER"]`, `"resources": ["saw"]`),
			oneOf(random, `"workspace": "scratch"`, `"workspace": "repo:app"`, `"workspace": "repo:site"`),
			oneOf(random, `"labels": []`, `"labels": ["agent"]`, `"labels": ["Agent"]`),
			oneOf(random, `"check": ""`, `"check": "make"`),
			oneOf(random, `"needs_review": false`, `"needs_review": false`, `"needs_review": true`),
			oneOf(random, `"deps": []`, `"deps": []`, `"deps": []`, apptest.After(gate)),
			fmt.Sprintf(`"priority": %d`, random.IntN(3)))
		retry := oneOf(random, `{}`, `{}`, `{"runs": 2}`, `{"runs": 3}`, `{"at": "2000-01-01T00:00:00Z"}`, `{"at": "2999-01-01T00:00:00Z"}`)
		w.SQL(`UPDATE tasks SET retry = $2 WHERE id = $1`, card.ID, retry)
		if card.State == wire.StateReview && random.IntN(3) > 0 {
			w.SQL(`UPDATE tasks SET landing = $2 WHERE id = $1`, card.ID, fmt.Sprintf(`{"commit": "abc1234", "since": "20%02d-01-01T00:00:00Z"}`, random.IntN(20)))
		}
	}
	w.Set(`"caps": {"attempts": 3}, "land": true`, oneOf(random, `"agents_take": "any"`, `"agents_take": "assigned"`), oneOf(random, `"agent_label": ""`, `"agent_label": "agent"`))
	limit := wire.ColumnPatch{WIPLimit: wire.Set(random.IntN(2))}
	apptest.Try(w.Plans.UpdateColumn(w.Ctx, w.Admin, w.Plan.ID, "review", limit)).OK(w.T)
}

func TestTheSQLThatPicksACardAgreesWithTheRulesThatExplainAWait(t *testing.T) {
	server, met := apptest.New(t), map[string]bool{}
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 14))
		w := server.WithPlan(wire.NewPlan{Name: "random"})
		furnishAtRandom(w, random)
		for range 40 {
			worker := board.Worker{
				Name: oneOf(random, "ops", "other"), Verifies: random.IntN(2) == 0,
				Capabilities: oneOf(random, nil, []string{"go"}, []string{"GO", "A, B"}, []string{"été"}),
				Repos:        oneOf(random, nil, []string{"app"}, []string{"app", "site"}),
			}
			kind := oneOf(random, wire.RunWork, wire.RunWork, wire.RunWork, wire.RunLand)
			picks := apptest.Try(w.Runs.PickBothWays(w.Ctx, w.Plan.ID, worker, kind)).OK(t)
			expect.Equal(t, fmt.Sprintf("seed %d: the card to %s for %+v", seed, kind, worker), picks.BySQL.Title, picks.ByRules.Title)
			expect.Equal(t, fmt.Sprintf("seed %d: whether %+v is woken to %s", seed, worker, kind), picks.Woken, picks.ByRules.ID != "")
			for _, code := range picks.Obstacles {
				met[code] = true
			}
			if picks.BySQL.ID != "" { // so that those behind it have their turn
				met[string(kind)] = true
				apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, tasks.Ref{ID: picks.BySQL.ID})).OK(t)
			}
		}
	}
	for _, code := range []string{
		"work", "land", "review_full", "assigned_elsewhere", "kept_for_people", "missing_repo", "missing_capabilities", "resource_busy",
		"backing_off", "attempts_cap", "waiting_for_deps", "not_ready", "not_landing", "task_archived", "already_claimed",
	} {
		expect.Equal(t, "the seeds reach "+code, met[code], true)
	}
}
