package runs

import (
	"math"
	"slices"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// A supply is what some claims could take from a plan, at one moment. It only decides whom to wake: each claim then
// chooses for itself, under the plan's lock.
type supply struct {
	outlook
	plan      journal.Plan
	situation board.Situation
	// ready holds the tasks to work on, by assignee.
	ready map[string][]*lot
	// toLand holds the first task of each repository in which none is landing.
	toLand []wire.Task
	// toReview holds the first task for each claim of the review agent.
	toReview []wire.Task
	// toAnswer holds the tasks that have a question for one of the claims.
	toAnswer []asked
	// toUpdate holds the tasks that are behind what they stand on.
	toUpdate []wire.Task
	// places is how many more runs of work the plan's limits allow.
	places int
	// units is what is left of each resource that is declared or in use.
	units map[string]int
}

// A lot is ready tasks that are alike in all that board.Situation.Stops looks at.
type lot struct {
	like  wire.Task
	count int
}

func readSupply(q db.Reader, planID string, waiters []*waiter) (*supply, error) {
	var row struct {
		journal.PlanRow
		Now time.Time `db:"now"`
	}
	found, err := q.Find(&row, `SELECT `+journal.PlanFields+`, now() FROM plans WHERE id = $1`, planID)
	if err != nil {
		return nil, fault.While("reading the plan", err)
	}
	if !found {
		return nil, fault.NotFound("plan")
	}
	s := &supply{plan: row.Plan(), ready: map[string][]*lot{}, units: map[string]int{}}
	if s.situation, err = situationOf(s.plan, row.Now, q); err != nil {
		return nil, err
	}
	var names, repos, answerers, updated []string
	var reviewers []board.Worker
	for _, w := range waiters {
		switch w.kind {
		case wire.RunLand:
			repos = append(repos, w.Repos...)
		case wire.RunReview:
			reviewers = append(reviewers, w.Worker)
		case wire.RunAnswer:
			answerers = append(answerers, w.Name)
		case wire.RunUpdate:
			updated = append(updated, w.Repos...)
		default:
			names = append(names, w.Name)
		}
	}
	if err := s.readReady(q, names); err != nil {
		return nil, err
	}
	if err := s.readToReview(q, reviewers); err != nil {
		return nil, err
	}
	if err := s.readToAnswer(q, answerers); err != nil {
		return nil, err
	}
	if err := s.readToUpdate(q, updated); err != nil {
		return nil, err
	}
	return s, s.readToLand(q, repos)
}

type lotRow struct {
	Assignee     string         `db:"assignee"`
	Capabilities pq.StringArray `db:"capabilities"`
	Resources    pq.StringArray `db:"resources"`
	Repo         string         `db:"repo"`
	Model        string         `db:"model"`
	NeedsReview  bool           `db:"needs_review"`
	Checked      bool           `db:"checked"`
	Labelled     bool           `db:"labelled"`
	Runs         int            `db:"runs"`
	RestsUntil   *time.Time     `db:"rests_until"`
	KeptFor      string         `db:"kept_for"`
	KeptUntil    *time.Time     `db:"kept_until"`
	Count        int            `db:"count"`
}

const selectLots = `
	SELECT assignee, capabilities, resources, CASE WHEN workspace LIKE 'repo:%' THEN workspace ELSE '' END AS repo,
	       model, needs_review, check_command <> '' AS checked, $3 = ANY (labels) AS labelled, coalesce((retry ->> 'runs')::integer, 0) AS runs,
	       min((retry ->> 'at')::timestamptz) AS rests_until, count(*),
	       CASE WHEN (retry ->> 'kept_until')::timestamptz > $4 THEN retry ->> 'kept_for' ELSE '' END AS kept_for,
	       min((retry ->> 'kept_until')::timestamptz) AS kept_until
	FROM tasks
	WHERE plan_id = $1 AND assignee = ANY ($2) AND state = 'ready' AND NOT archived
	GROUP BY assignee, capabilities, resources, repo, model, needs_review, checked, labelled, runs, kept_for,
	         coalesce((retry ->> 'at')::timestamptz > $4, false)`

func (r lotRow) lot(agentLabel string) *lot {
	like := wire.Task{
		State: wire.StateReady, Assignee: r.Assignee, Capabilities: r.Capabilities, Resources: r.Resources, Workspace: r.Repo,
		Model: r.Model, NeedsReview: r.NeedsReview, Retry: wire.Retry{Runs: r.Runs, At: r.RestsUntil},
	}
	if r.KeptFor != "" {
		like.Retry.KeptFor, like.Retry.KeptUntil = r.KeptFor, *r.KeptUntil
	}
	if r.Checked {
		like.Check = "some command"
	}
	if r.Labelled {
		like.Labels = []string{agentLabel}
	}
	return &lot{like, r.Count}
}

// readReady reads the ready tasks that are assigned to some agents, or to nobody.
func (s *supply) readReady(q db.Reader, names []string) error {
	if len(names) == 0 {
		return nil
	}
	if s.situation.Closed() != nil {
		s.heldBack = true
		return nil
	}
	policy := s.plan.Policy
	if !policy.AssignedOnly || policy.AgentLabel != "" {
		names = append(names, "")
	}
	var rows []lotRow
	if err := q.Select(&rows, selectLots, s.plan.ID, names, policy.AgentLabel, s.situation.Now); err != nil {
		return fault.While("counting the ready tasks", err)
	}
	for _, r := range rows {
		s.ready[r.Assignee] = append(s.ready[r.Assignee], r.lot(policy.AgentLabel))
		s.lookAgainAt(r.RestsUntil)
		s.lookAgainAt(r.KeptUntil)
	}
	s.heldBack, s.places = len(rows) > 0, s.freePlaces()
	if !slices.ContainsFunc(rows, func(r lotRow) bool { return len(r.Resources) > 0 }) {
		return nil
	}
	resources, err := Resources(s.plan.ID, q)
	for _, r := range resources {
		s.setUnits(r.Name, unclaimed(r))
	}
	return err
}

// readToLand reads the tasks that wait to land in some repositories.
func (s *supply) readToLand(q db.Reader, repos []string) error {
	if len(repos) == 0 {
		return nil
	}
	s.heldBack = true // even with none in the queue, since a landing that ends can put its task back
	slices.Sort(repos)
	repos = slices.Compact(repos)
	var queue struct {
		Tasks      int        `db:"tasks"`
		RestsUntil *time.Time `db:"rests_until"`
	}
	_, err := q.Find(&queue, `
		SELECT count(*) AS tasks, min((retry ->> 'at')::timestamptz) FILTER (WHERE (retry ->> 'at')::timestamptz > $2) AS rests_until
		FROM tasks WHERE plan_id = $1 AND state = 'review' AND NOT archived AND landing ->> 'commit' IS NOT NULL`, s.plan.ID, s.situation.Now)
	if err != nil || queue.Tasks == 0 {
		return fault.While("counting the tasks that wait to land", err)
	}
	s.lookAgainAt(queue.RestsUntil)
	for len(repos) > 0 {
		task, err := firstToLand(q, s.plan.ID, repos, s.situation.Now)
		if task.ID == "" {
			return err
		}
		s.toLand = append(s.toLand, task)
		repos = slices.DeleteFunc(repos, func(repo string) bool { return repo == task.Repo() })
	}
	return nil
}

// readToReview reads the tasks that some workers would review next.
func (s *supply) readToReview(q db.Reader, reviewers []board.Worker) error {
	for _, w := range reviewers {
		s.heldBack = s.heldBack || s.situation.Closed() != nil
		task, err := firstToReview(q, s.plan.ID, w, s.situation)
		if err != nil {
			return err
		}
		if task.ID != "" && !slices.ContainsFunc(s.toReview, func(other wire.Task) bool { return other.ID == task.ID }) {
			s.toReview = append(s.toReview, task)
		}
	}
	return nil
}

// lookAgainAt notes the end of a rest, which is by the database's clock.
func (s *supply) lookAgainAt(end *time.Time) {
	if end == nil || !end.After(s.situation.Now) {
		return
	}
	if at := time.Now().Add(end.Sub(s.situation.Now)); s.again.IsZero() || at.Before(s.again) {
		s.again = at
	}
}

func (s *supply) freePlaces() int {
	places := math.MaxInt
	if limit := s.plan.Policy.RunsAtOnce; limit > 0 {
		places = limit - s.situation.Spent.Running
	}
	if active, ok := s.plan.Columns.FirstOf(wire.KindActive); ok && active.WIPLimit > 0 {
		places = min(places, active.WIPLimit-s.plan.Counts[active.ID])
	}
	return places
}

func (s *supply) setUnits(resource string, units int) {
	s.units[resource] = units
	if units <= 0 {
		s.situation.Exhausted = append(s.situation.Exhausted, resource)
	}
}

// take sets a task aside for a claim, and reports whether there was one.
func (s *supply) take(c claimer) bool {
	switch c.kind {
	case wire.RunLand:
		return takeFirst(&s.toLand, c.Worker, s.situation.StopsLanding)
	case wire.RunReview:
		return takeFirst(&s.toReview, c.Worker, s.situation.StopsReview)
	case wire.RunAnswer:
		return s.takeQuestion(c.Worker)
	case wire.RunUpdate:
		return takeFirst(&s.toUpdate, c.Worker, s.situation.StopsUpdate)
	}
	return s.places > 0 && (s.takeFrom(c.Name, c.Worker) || s.takeFrom("", c.Worker))
}

func (s *supply) takeFrom(assignee string, w board.Worker) bool {
	lots := s.ready[assignee]
	i := slices.IndexFunc(lots, func(l *lot) bool { return l.count > 0 && s.situation.Stops(l.like, w) == nil })
	if i < 0 {
		return false
	}
	lots[i].count--
	s.places--
	for _, resource := range board.ResourceKeys(lots[i].like.Resources) {
		s.setUnits(resource, s.units[resource]-1) // one that is not listed has a single unit, and is now exhausted too
	}
	return true
}

// takeFirst takes from a queue the first task that nothing stops the worker from having.
func takeFirst(queue *[]wire.Task, w board.Worker, stops func(wire.Task, board.Worker) *board.Obstacle) bool {
	i := slices.IndexFunc(*queue, func(task wire.Task) bool { return stops(task, w) == nil })
	if i >= 0 {
		*queue = slices.Delete(*queue, i, i+1)
	}
	return i >= 0
}
