package team

import (
	"context"
	"slices"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/charts"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/planner/allocate"
	"github.com/planboard-dev/planboard/internal/planner/outlook"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// history reads what an outlook is made from. Its times are whole seconds, as the charts' steps are.
type history struct {
	outlook.Plan
	q    db.Querier
	plan journal.Plan
	rows []historyRow
	// index finds a task in rows and in Cards.
	index map[string]int
	// milestoneDue is the due date of the milestone that it is narrowed to, if there is one.
	milestoneDue string
	// worked holds the agents that have had a run of these tasks.
	worked map[string]bool
	// firstFinish is when the first of the finished tasks was done.
	firstFinish time.Time
	// undated counts the tasks that arrived done, with no date. It is read only if history is too thin.
	undated int
}

type historyRow struct {
	ID          string               `db:"id"`
	Number      int                  `db:"number"`
	Title       string               `db:"title"`
	State       wire.State           `db:"state"`
	Assignee    string               `db:"assignee"`
	Effort      float64              `db:"effort"`
	Deps        pq.StringArray       `db:"deps"`
	ParentID    string               `db:"parent_id"`
	NeedsReview bool                 `db:"needs_review"`
	Blocked     db.JSON[*wire.Block] `db:"blocked"`
	Due         string               `db:"due"`
	CreatedAt   time.Time            `db:"created_at"`
	DoneAt      *time.Time           `db:"done_at"`
	Wanted      bool                 `db:"wanted"`
	// lastAgent had its latest run.
	lastAgent string
}

var stageOfState = map[wire.State]outlook.Stage{
	wire.StateBacklog: outlook.Backlog, wire.StateReady: outlook.Ready, wire.StateActive: outlook.Active,
	wire.StateReview: outlook.Review, wire.StateBlocked: outlook.Blocked, wire.StateDone: outlook.Done,
}

func readHistory(ctx context.Context, q db.Querier, plan journal.Plan, scope wire.OutlookQuery) (*history, error) {
	policy := plan.Policy
	h := &history{q: q, plan: plan, index: map[string]int{}, worked: map[string]bool{}, Plan: outlook.Plan{
		Now: asOf(plan), Calendar: policy.Calendar, Slots: map[string]int{},
		RunsAtOnce: policy.RunsAtOnce, USDPerDay: policy.USDPerDay, TokensPerDay: float64(policy.TokensPerDay),
	}}
	if policy.Stack {
		h.StackDepth = policy.MaxDepth()
	}
	if err := h.findMilestone(ctx, &scope); err != nil {
		return nil, err
	}
	found, err := readSnapshot(q.With(ctx), plan, nil)
	if err != nil {
		return nil, err
	}
	if err := h.readCards(ctx, scope); err != nil {
		return nil, fault.While("reading the plan's cards", err)
	}
	for _, read := range []func(context.Context) error{h.readSteps, h.readRuns, h.readVerdicts} {
		if err := read(ctx); err != nil {
			return nil, fault.While("reading the plan's history", err)
		}
	}
	h.findTakers(found.Board)
	return h, nil
}

// findMilestone turns the milestone that a scope names into its id, and refuses one that the plan does not have.
func (h *history) findMilestone(ctx context.Context, scope *wire.OutlookQuery) error {
	if scope.Milestone == "" || scope.Milestone == board.NoMilestone {
		return nil
	}
	all, err := store.Milestones(h.q.With(ctx), h.plan.ID)
	if err != nil {
		return err
	}
	milestone, err := all.Find("milestone", scope.Milestone)
	scope.Milestone, h.milestoneDue = milestone.ID, board.MilestoneFields(milestone).Due
	return err
}

// asOf is the moment that an outlook stands at. It moves with each event and each hour, and between them a seed gives one answer.
func asOf(plan journal.Plan) time.Time {
	return slices.MaxFunc([]time.Time{plan.UpdatedAt.Truncate(time.Second), time.Now().Truncate(time.Hour)}, time.Time.Compare)
}

// readCards reads the open tasks in the order in which they are taken, and the latest finished ones.
func (h *history) readCards(ctx context.Context, scope wire.OutlookQuery) error {
	const fields = `id, number, title, state, assignee, effort, deps, coalesce(parent_id, '') AS parent_id, needs_review, blocked,
		coalesce(due::text, '') AS due, created_at, done_at`
	var finished []historyRow
	err := h.q.Select(ctx, &finished, `
		SELECT `+fields+` FROM tasks WHERE plan_id = $1 AND state = 'done' AND done_at IS NOT NULL
		ORDER BY done_at DESC, number DESC LIMIT $2`, h.plan.ID, outlook.MaxSamples)
	if err != nil {
		return err
	}
	if len(finished) < outlook.MinSamples {
		if _, err := h.q.Find(ctx, &h.undated, `SELECT count(*) FROM tasks WHERE plan_id = $1 AND state = 'done' AND done_at IS NULL`, h.plan.ID); err != nil {
			return err
		}
	}
	columns := openColumns(h.plan)
	err = h.q.Select(ctx, &h.rows, `
		SELECT `+fields+`, ($2 = '' OR $2 = ANY (labels)) AND ($3 = '' OR doc = $3) IS TRUE AND ($4 = '' OR parent_id = $4) IS TRUE
		       AND ($5 = '' OR coalesce(milestone_id, '`+board.NoMilestone+`') = $5) AS wanted
		FROM tasks WHERE column_id = ANY ($1) AND NOT archived AND state <> 'done'
		ORDER BY priority DESC, array_position($1, column_id), rank`, columns, scope.Label, scope.Doc, scope.ParentID, scope.Milestone)
	if slices.Reverse(finished); len(finished) > 0 {
		h.firstFinish = finished[0].DoneAt.Truncate(time.Second)
	}
	h.rows = append(h.rows, finished...)
	for i, row := range h.rows {
		h.index[row.ID] = i
		h.Cards = append(h.Cards, outlook.Card{
			TaskName: wire.TaskName{TaskID: row.ID, Number: row.Number, Title: row.Title}, Made: row.CreatedAt.Truncate(time.Second),
			Effort: row.Effort, Deps: row.Deps, ParentID: row.ParentID, Assignee: row.Assignee, NeedsReview: row.NeedsReview, Wanted: row.Wanted,
		})
	}
	return err
}

// idsOf returns the ids of the cards that have been in a stage.
func (h *history) idsOf(stage outlook.Stage) (ids []string) {
	for _, c := range h.Cards {
		if slices.ContainsFunc(c.Steps, func(s outlook.Step) bool { return s.To == stage }) {
			ids = append(ids, c.TaskID)
		}
	}
	return ids
}

func (h *history) readSteps(ctx context.Context) error {
	ids := make([]string, len(h.rows))
	for i, row := range h.rows {
		ids[i] = row.ID
	}
	steps, err := charts.ReadSteps(ctx, h.q, h.plan.ID, ids)
	for i, row := range h.rows {
		c := &h.Cards[i]
		for _, step := range steps[row.ID] {
			c.Steps = append(c.Steps, outlook.Step{At: step.At, To: stageOfState[step.To]})
		}
		if row.State == wire.StateDone {
			h.backdate(c, row.DoneAt.Truncate(time.Second))
		}
	}
	return err
}

// backdate is for a card that was finished elsewhere, before an import told the log of that.
func (h *history) backdate(c *outlook.Card, done time.Time) {
	if logged, finished := c.Finished(); finished && !done.Before(logged) {
		return
	}
	// Its file did not say when it was made. To take the import's time would have it done with no wait at all.
	if len(c.Steps) > 0 && c.Made.Equal(c.Steps[0].At) && c.Made.After(done) {
		c.Made = h.firstFinish
	}
	c.Steps = slices.DeleteFunc(c.Steps, func(s outlook.Step) bool { return s.At.After(done) })
	c.Steps = append(c.Steps, outlook.Step{At: done, To: outlook.Done})
}

func (h *history) readRuns(ctx context.Context) error {
	var runs []struct {
		TaskID    string       `db:"task_id"`
		Agent     string       `db:"agent"`
		Kind      wire.RunKind `db:"kind"`
		At        time.Time    `db:"started_at"`
		Tokens    float64      `db:"tokens"`
		USD       *float64     `db:"cost_usd"`
		Estimated bool         `db:"cost_estimated"`
	}
	err := h.q.Select(ctx, &runs, `
		SELECT task_id, agent, kind, started_at, input_tokens + output_tokens AS tokens, cost_usd, cost_estimated
		FROM runs WHERE task_id = ANY ($1) AND plan_id = $2 ORDER BY task_id, ordinal`, h.idsOf(outlook.Active), h.plan.ID)
	for _, run := range runs {
		i := h.index[run.TaskID]
		if h.rows[i].lastAgent = run.Agent; run.Kind.CallsModel() {
			h.Cards[i].Runs = append(h.Cards[i].Runs, outlook.Run{At: run.At.Truncate(time.Second), Tokens: run.Tokens, USD: run.USD, Estimated: run.Estimated})
		}
		h.worked[run.Agent] = h.worked[run.Agent] || run.Kind == wire.RunWork
	}
	return err
}

func (h *history) readVerdicts(ctx context.Context) error {
	var verdicts []struct {
		TaskID string    `db:"task_id"`
		At     time.Time `db:"at"`
		By     string    `db:"actor"`
	}
	actions := []string{string(wire.ActionApprove), string(wire.ActionApprovePlan), string(wire.ActionRequestChanges)}
	err := h.q.Select(ctx, &verdicts, `
		SELECT task_id, (body ->> 'at')::timestamptz AS at, body ->> 'actor' AS actor FROM events
		WHERE task_id = ANY ($1) AND plan_id = $2 AND type IN ('task.moved', 'task.updated')
		  AND body ->> 'action' = ANY ($3) AND body ->> 'actor' <> $4
		ORDER BY seq`, h.idsOf(outlook.Review), h.plan.ID, actions, h.plan.Policy.ReviewAgent)
	for _, v := range verdicts {
		c := &h.Cards[h.index[v.TaskID]]
		c.Verdicts = append(c.Verdicts, outlook.Verdict{At: v.At.Truncate(time.Second), By: v.By})
	}
	return err
}

// findTakers says which agents each card is for, and which cards are stuck.
func (h *history) findTakers(b allocate.Board) {
	for _, agent := range slices.Concat(b.Agents, b.Others) {
		if agent.Program {
			h.Slots[agent.Name] = agent.Slots
		}
	}
	for i, c := range h.Cards {
		if _, program := h.Slots[c.Assignee]; program || c.Assignee != "" && h.worked[c.Assignee] {
			h.Cards[i].Agents = []string{c.Assignee}
		}
	}
	for n, prospect := range allocate.Prospects(b) {
		open := b.Cards[n]
		row, c := h.rows[h.index[open.ID]], &h.Cards[h.index[open.ID]]
		c.Repo, c.Stuck = open.Repo, prospect.Stuck
		switch block := row.Blocked.V; {
		case row.State != wire.StateBlocked:
		case block != nil && block.OverBudget:
			c.Stuck = "it has reached its budget"
		case block != nil && block.GaveUp:
			c.Stuck = "its agent gave up"
		case block == nil || block.By != row.lastAgent:
			c.Stuck = "it is blocked"
		}
		// What a person has begun stays with people.
		if begun := c.Stage() == outlook.Active || c.Stage() == outlook.Review; c.Assignee == "" && (!begun || len(c.Runs) > 0) {
			c.Agents = h.takers(prospect.Able, row.lastAgent)
		}
	}
}

// takers returns those of some agents that work on this plan, or else the card's last one.
func (h *history) takers(able []string, last string) (names []string) {
	for _, name := range able {
		if h.worked[name] {
			names = append(names, name)
		}
	}
	if names == nil && last != "" {
		return []string{last}
	}
	return names
}
