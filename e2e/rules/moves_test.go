package rules_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// A move is one request about a card.
type move struct {
	name  string
	by    actor
	route string
	body  any
	// reports means that it is a worker's word on its run.
	reports  bool
	undoable bool
	// commit is the one that it reports, or approves.
	commit string
	// blocks means that it ends a review with a blocking finding.
	blocks bool
}

// choose returns, half of the time, what takes the card further, and otherwise anything at all.
func (g *game) choose(c *card) move {
	by := pick(g, append(g.actors, g.actors[2:]...)...) // agents twice as often
	odds := 2
	if c.Run != nil && c.Run.Pushing { // which is rare, so it is made to last
		odds = 6
	}
	if g.random.IntN(odds) == 0 {
		return g.next(c, by)
	}
	task, plan := "/tasks/"+c.ID, "/plans/"+c.PlanID
	status := pick(g, "backlog", "todo", "todo", "in_progress", "review", "blocked", "done", "done")
	seen := pick(g, "", c.commit, c.earlier)
	m := pick(g,
		move{name: "drag", route: "POST " + task + "/move", body: wire.Move{Status: status, Commit: seen}, commit: seen, undoable: true},
		move{name: "patch", route: "PATCH " + task, body: fmt.Sprintf(`{"status": %q, "priority": %d}`, status, g.random.IntN(3)), undoable: true},
		move{name: "bulk", route: "POST " + plan + "/tasks/edit", body: fmt.Sprintf(`{"task_ids": [%q], "set": {"status": %q}, "archive": %t}`, c.ID, status, g.random.IntN(5) == 0), undoable: true},
		move{name: "approve", route: "POST " + task + "/approve", body: wire.ReviewComment{Commit: seen}, commit: seen, undoable: true},
		g.pushing(c),
		move{name: "request changes", route: "POST " + task + "/request-changes", body: `{"comment": "again"}`, undoable: true},
		move{name: "block", route: "POST " + task + "/block", body: `{"reason": "wait"}`, undoable: true},
		move{name: "unblock", route: "POST " + task + "/unblock", undoable: true},
		move{name: "retry", route: "POST " + plan + "/retry", body: fmt.Sprintf(`{"task_ids": [%q], "discard": %t}`, c.ID, g.random.IntN(2) == 0), undoable: true},
		move{name: "archive", route: "DELETE " + task, undoable: true},
		move{name: "undo an old change", route: "POST " + plan + "/undo", body: wire.Undo{Changes: []wire.Change{{TaskID: c.ID, Version: max(2, c.Version-g.random.Int64N(4))}}}},
		move{name: "transfer", route: "POST " + task + "/transfer", body: wire.Transfer{PlanID: pick(g, g.plans[:]...)}},
		move{name: "import"},
		move{name: "remove column"},
	)
	switch m.name {
	case "import":
		m = g.importing(c, status)
	case "remove column":
		m = g.removingColumn(c, status)
	}
	m.by = by
	return m
}

// next is what would take a card along its usual way.
func (g *game) next(c *card, by actor) move {
	claim := move{name: "claim", by: by, route: "POST /plans/" + c.PlanID + "/claim", body: wire.Claim{TaskID: c.ID}}
	if c.Check == "" { // or its runner would have to pass the check
		claim.body = wire.Claim{TaskID: c.ID, Supervised: true, Repos: []string{"app"}}
	}
	seen := pick(g, "", c.commit, c.commit, c.earlier)
	switch {
	case c.stopped != nil && g.random.IntN(3) > 0:
		commit := g.newCommit()
		return move{name: "hand off", by: c.stoppedWorker, route: "POST /runs/" + c.stopped.ID + "/handoff", body: wire.Handoff{Commit: commit}, commit: commit, reports: true}
	case c.Archived:
		return move{name: "restore", by: by, route: "POST /tasks/" + c.ID + "/restore"}
	case c.Run != nil:
		return g.reporting(c)
	case c.AgentReview().Claimable():
		return move{name: "claim a review", by: g.reviewAgent(), route: claim.route, body: wire.Claim{TaskID: c.ID, Kind: wire.RunReview}}
	case c.State == wire.StateReady:
		return claim
	case c.State == wire.StateReview && c.Landing != nil:
		claim.body = wire.Claim{TaskID: c.ID, Kind: wire.RunLand, Repos: []string{"app"}}
		return claim
	case c.State == wire.StateReview:
		return move{name: "approve", by: by, route: "POST /tasks/" + c.ID + "/approve", body: wire.ReviewComment{Commit: seen}, commit: seen, undoable: true}
	}
	return move{name: "drag", by: by, route: "POST /tasks/" + c.ID + "/move", body: wire.Move{Status: "todo"}, undoable: true}
}

func (g *game) newCommit() string { return fmt.Sprintf("%08x", g.random.Uint32()) }

// pushing reports that the card's branch has moved or, if the card says so already, asks to review that.
func (g *game) pushing(c *card) move {
	if c.Work != nil && c.Work.MovedTo != "" {
		return move{name: "take branch", route: "POST /tasks/" + c.ID + "/take-branch", undoable: true}
	}
	return move{name: "report branch", route: "PUT /tasks/" + c.ID + "/branch", body: wire.BranchTip{Commit: c.commit, Tip: g.newCommit()}}
}

func (g *game) reporting(c *card) move {
	m, run := move{name: "report", by: c.worker, reports: true}, "POST /runs/"+c.Run.ID
	switch {
	case c.Run.Kind == wire.RunLand && !c.Run.Pushing:
		m.route, m.body = run+"/heartbeat", `{"pushing": true}`
	case c.BeingReviewed():
		m.blocks = g.random.IntN(2) == 0
		m.route, m.body = run+"/complete", fmt.Sprintf(`{"findings": [{"path": "a", "line": 1, "body": "hm", "blocking": %t}]}`, m.blocks)
	case g.random.IntN(4) > 0:
		m.commit = g.newCommit()
		m.route, m.body = run+"/complete", wire.Handoff{Branch: "work", Commit: m.commit}
	case g.random.IntN(2) > 0:
		m.route, m.body = run+"/fail", `{"outcome": "cancelled"}` // which, during a push, leaves it in doubt
	default:
		m.route, m.body = run+"/block", `{"reason": "which one?"}`
	}
	return m
}

// importing sends the card's row of the plan's own CSV export, with another status.
func (g *game) importing(c *card, status string) move {
	exported := g.admin.Do("GET /plans/"+c.PlanID+"/export?format=csv", nil).Body
	rows, err := csv.NewReader(bytes.NewReader(exported)).ReadAll()
	expect.Equal(g.t, "reading the export", err, nil)
	column := slices.IndexFunc(rows[0], func(header string) bool { return strings.EqualFold(header, "status") })
	row := rows[slices.IndexFunc(rows, func(row []string) bool { return strings.Contains(strings.Join(row, " "), c.ID) })]
	row[column] = status
	var file strings.Builder
	expect.Equal(g.t, "writing the file", csv.NewWriter(&file).WriteAll([][]string{rows[0], row}), nil)
	return move{name: "import", route: "POST /imports?plan_id=" + c.PlanID, body: file.String()}
}

// removingColumn gives the card a column of its own, of the kind that it is in, and returns the move that removes that.
func (g *game) removingColumn(c *card, refuge string) move {
	columns, name := "/plans/"+c.PlanID+"/columns", fmt.Sprint("own ", len(g.story))
	if c.Archived || c.Run != nil {
		return move{name: "remove column", route: "DELETE " + columns + "/none"}
	}
	kind := wire.KindReview
	if c.State != wire.StateReview {
		kind = wire.KindActive
	}
	webtest.OK[wire.Plan](g.admin.Do("POST "+columns, wire.NewColumn{Name: name, Kind: kind}))
	g.play(c, move{name: "drag", by: g.actors[0], route: "POST /tasks/" + c.ID + "/move", body: wire.Move{Status: name}})
	return move{name: "remove column", route: "DELETE " + columns + "/" + url.PathEscape(name) + "?move_to=" + refuge}
}
