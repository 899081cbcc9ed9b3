package team

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/agents"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/planner/allocate"
	"github.com/planboard-dev/planboard/internal/runs"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxCards  = 10_000
	maxAgents = 1000
)

// snapshot is what the planner works from.
type snapshot struct {
	allocate.Board
	// versions stands for the cards as they were read.
	versions []byte
}

// basis stands for all that an answer was computed from. Loads count only if it depends on them, since
// other plans change them.
func (s snapshot) basis(loads bool) string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%x %v %v %v", s.versions, s.Units, s.EffortPerDay, s.Calendar)
	for _, agent := range s.Agents {
		if fmt.Fprintf(sum, "%q %q %d %#v %q %t %t", agent.Name, agent.Capabilities, agent.Slots, agent.Repos, agent.Models, agent.Program, agent.Capacity == 0); loads {
			fmt.Fprintf(sum, " %.6f %.6f", agent.Capacity, agent.Load)
		}
	}
	return fmt.Sprintf("%.12x", sum.Sum(nil))
}

// readSnapshot reads a plan's unfinished cards, and a team: those named, or everyone who can work on it if names is nil.
func readSnapshot(r db.Reader, plan journal.Plan, names []string) (s snapshot, err error) {
	s.Calendar, s.EffortPerDay, s.Units = plan.Policy.Calendar, plan.Policy.DailyEffort(), board.Units{}
	s.Today = s.Calendar.Today(time.Now())
	if err := s.readTeam(r, plan.ID, names); err != nil {
		return s, err
	}
	resources, err := runs.Resources(plan.ID, r)
	if err != nil {
		return s, err
	}
	for _, resource := range resources {
		if resource.Units != s.Units.Of(resource.Name) {
			s.Units[resource.Name] = resource.Units
		}
	}
	return s, s.readCards(r, plan)
}

func (s *snapshot) readTeam(r db.Reader, planID string, names []string) error {
	var rows []struct {
		Name         string         `db:"name"`
		Capabilities pq.StringArray `db:"capabilities"`
		Capacity     float64        `db:"capacity"`
		Slots        int            `db:"slots"`
		Load         float64        `db:"load"`
		Repos        pq.StringArray `db:"repos"`
		Models       pq.StringArray `db:"models"`
		Runner       bool           `db:"runner"`
		LandsOnly    bool           `db:"lands_only"`
		ShutOut      bool           `db:"shut_out"`
		Program      bool           `db:"program"`
	}
	if len(names) > maxAgents {
		return fault.Invalid("agents", "too_many", "has %d entries; keep it to %d", len(names), maxAgents)
	}
	place := map[string]int{}
	for i, name := range slices.Backward(names) {
		if err := input.CheckStorable(fmt.Sprintf("agents[%d]", i), name); err != nil {
			return err
		}
		place[name] = i
	}
	err := r.Select(&rows, `
		SELECT name, capabilities, capacity, slots, repos, models, runner, lands_only, `+agents.Load("true")+` AS load,
		       `+auth.ShutOut("a.name", "$3")+` AS shut_out,
		       (runner OR last_seen_at IS NOT NULL OR name IN (SELECT name FROM tokens WHERE kind = 'agent'))
		           AND name NOT IN (SELECT name FROM people) AS program
		FROM agents a ORDER BY name = ANY ($1) DESC, name COLLATE "C" LIMIT $2`, append([]string{}, names...), maxAgents+1, planID)
	if err != nil {
		return err
	}
	if names == nil && len(rows) > maxAgents {
		return fault.Invalid("agents", "too_many", "is required, since over %d agents are registered; name those to plan for", maxAgents)
	}
	for _, row := range rows {
		agent := allocate.Agent{Name: row.Name, Capabilities: row.Capabilities, Capacity: row.Capacity, Slots: row.Slots, Load: row.Load, Program: row.Program, Models: row.Models}
		worker := board.Worker{Name: row.Name, Verifies: row.Runner, Repos: row.Repos, LandsOnly: row.LandsOnly, ShutOut: row.ShutOut}
		if agent.Unfit = worker.Unfit(); !worker.AnyRepo() {
			agent.Repos = append([]string{}, row.Repos...)
		}
		switch i, named := place[row.Name]; {
		case named && agent.Unfit != nil:
			return fault.Invalid(fmt.Sprintf("agents[%d]", i), agent.Unfit.Code, "%s; %s", agent.Unfit.Detail, agent.Unfit.Fix)
		case named || names == nil && agent.Unfit == nil:
			s.Agents = append(s.Agents, agent)
		default:
			s.Others = append(s.Others, agent)
		}
	}
	slices.SortStableFunc(s.Agents, func(a, b allocate.Agent) int { return cmp.Compare(place[a.Name], place[b.Name]) })
	for i, name := range names {
		if !slices.ContainsFunc(s.Agents, func(a allocate.Agent) bool { return a.Name == name }) {
			return fault.Invalid(fmt.Sprintf("agents[%d]", i), "unknown_agent", "no agent is called %s; register it with PUT /agents/{name} first", say.Quote(name))
		}
	}
	return nil
}

type cardRow struct {
	ID           string               `db:"id"`
	Number       int                  `db:"number"`
	Version      int64                `db:"version"`
	Title        string               `db:"title"`
	State        wire.State           `db:"state"`
	ParentID     string               `db:"parent_id"`
	Assignee     string               `db:"assignee"`
	Runner       string               `db:"runner"`
	Priority     int                  `db:"priority"`
	Effort       float64              `db:"effort"`
	Due          string               `db:"due"`
	Capabilities pq.StringArray       `db:"capabilities"`
	Resources    pq.StringArray       `db:"resources"`
	Deps         pq.StringArray       `db:"deps"`
	Workspace    string               `db:"workspace"`
	Model        string               `db:"model"`
	Waits        int                  `db:"waiting_count"`
	WaitingFor   db.JSON[[]wire.Wait] `db:"waiting_for"`
	Column       string               `db:"column_id"`
	Labels       pq.StringArray       `db:"labels"`
	InSubtasks   float64              `db:"in_subtasks"`
}

// openColumns returns the ids of the columns that hold unfinished cards. Those that are further along are taken first.
func openColumns(plan journal.Plan) []string {
	ids := []string{}
	for _, column := range slices.Backward(plan.Columns) {
		if column.Kind != wire.KindDone {
			ids = append(ids, column.ID)
		}
	}
	return ids
}

func (s *snapshot) readCards(r db.Reader, plan journal.Plan) error {
	columns, count := openColumns(plan), 0
	for _, id := range columns {
		count += plan.Counts[id]
	}
	if count > maxCards {
		return fault.Conflict("too_many_tasks", "the plan has %d unfinished tasks, and the planner takes %d; archive some, or split the plan", count, maxCards)
	}
	var rows []cardRow
	err := r.Select(&rows, `
		SELECT t.id, number, version, title, state, coalesce(parent_id, '') AS parent_id, assignee,
		       CASE WHEN state = 'running' THEN run ->> 'agent' ELSE '' END AS runner,
		       priority, effort, coalesce(due::text, '') AS due, capabilities, resources, deps, workspace, model, waiting_count, waiting_for, column_id, labels,
		       (SELECT coalesce(sum(effort), 0) FROM tasks WHERE parent_id = t.id AND NOT archived) AS in_subtasks
		FROM tasks t WHERE column_id = ANY ($1) AND NOT archived AND state <> 'done'
		ORDER BY array_position($1, column_id), rank`, columns)
	sum := sha256.New()
	s.Cards = make([]allocate.Card, len(rows))
	for i, row := range rows {
		fmt.Fprint(sum, row.ID, row.Version, row.InSubtasks, " ")
		s.Cards[i] = allocate.Card{
			ID: row.ID, Number: row.Number, Title: row.Title, State: row.State, ParentID: row.ParentID, Assignee: row.Assignee, Runner: row.Runner,
			Priority: row.Priority, Effort: row.Effort, Due: row.Due, Capabilities: row.Capabilities, Resources: row.Resources,
			Deps: row.Deps, Repo: wire.Task{Workspace: row.Workspace}.Repo(), Model: row.Model, Waits: row.Waits, WaitsForClosed: board.WaitsForClosed(row.WaitingFor.V), Place: i,
			Column: row.Column, InSubtasks: row.InSubtasks, ForPeople: !plan.Policy.OpenToAgents(wire.Task{Labels: row.Labels}),
		}
	}
	slices.SortFunc(s.Cards, func(a, b allocate.Card) int { return cmp.Compare(a.Number, b.Number) })
	s.versions = sum.Sum(nil)
	return err
}
