package allocate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/planner/allocate"
	"github.com/planboard-dev/planboard/internal/planner/schedule"
	"github.com/planboard-dev/planboard/wire"
)

func TestEachConflictIsFoundAndFixed(t *testing.T) {
	four := slices.Repeat([]card{{Effort: 2, Assignee: "A"}}, 4)
	gpu := card{Effort: 1, Resources: words("GPU")}
	for _, c := range []struct {
		name   string
		agents []agent
		cards  []card
		// want has each conflict's type, card, excess and fix; left, the types that remain.
		want, left string
	}{
		{"over capacity", team(5), four, "capacity_exceeded #3 3: take #3 from A (no agent has room for its effort of 2; the most is A, with 1 free of 5), take #4", ""},
		{"over capacity, with help", team(5, 2), four, "capacity_exceeded #3 3: give #3 to B, take #4 from A", ""},
		{"over capacity, and running", team(1, 9), []card{{Effort: 1, Assignee: "A"}, {Effort: 2, Assignee: "A", Runner: "A"}},
			"capacity_exceeded #1 2: give #1 to B", "capacity_exceeded"},
		{"a skill", []agent{{Name: "A", Capacity: 5}, {Name: "B", Capacity: 5, Capabilities: words("SQL")}},
			[]card{{Assignee: "A", Capabilities: words("sql")}, {Assignee: "a person", Capabilities: words("sql")}}, "capability_missing #1 0: give #1 to B", ""},
		{"a loose dependency", team(5), []card{{Effort: 1}, {Effort: 1, Deps: words("1")}, {Effort: 1, Assignee: "A", Deps: words("2")}},
			"dependency_unassigned #3 0: give #1 to A, give #2 to A", ""},
		{"a resource", team(5), []card{gpu, gpu, {Resources: words("gpu"), Runner: "A"}}, "resource_contended #1 2: make #1 wait for #3, #2 wait for #1", ""},
		{"a resource, in one pair of hands", team(5), slices.Repeat([]card{{Assignee: "A", Resources: words("gpu")}}, 2), "", ""},
		{"late for waiting its turn", team(20), []card{{Effort: 5}, {Effort: 1}, {Effort: 1, Deps: words("2"), Due: "2027-01-02"}},
			"due_at_risk #3 5: raise the priority of #2, #3 to 1", ""},
		{"late whatever is done", nil, []card{{Effort: 3, Due: "2027-01-02"}, {Effort: 2, Due: "2027-01-02"}}, "due_at_risk #1 1: move its due date to 2027-01-03", ""},
		{"late unless another is", team(20), []card{{Effort: 2, Due: "2027-01-02"}, {Effort: 2, Due: "2027-01-02"}}, "due_at_risk #2 2: move its due date to 2027-01-04", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			fixed, remaining := allocate.Resolve(boardOf(c.agents, c.cards), nil)
			var got, left string
			for _, f := range fixed {
				got += fmt.Sprintf("%s #%s %v: %s", f.Type, f.TaskID, f.Excess, f.Fix)
			}
			for _, r := range remaining {
				left += string(r.Type)
			}
			if !strings.HasPrefix(got, c.want) || len(fixed) != min(1, len(c.want)) || left != c.left {
				t.Fatalf("got %q, leaving %q\nwant %q, leaving %q", got, left, c.want, c.left)
			}
		})
	}
}

func timeline(s wire.Schedule) (lines []string) {
	for _, item := range s.Items {
		lines = append(lines, fmt.Sprintf("#%d %s %v-%v", item.Number, item.Agent, item.Start, item.End))
	}
	for _, left := range s.Unscheduled {
		lines = append(lines, fmt.Sprintf("#%d: %s", left.Number, left.Reason))
	}
	return lines
}

func TestAScheduleKeepsWhatIsGivenAndListsWhatItCannotPlace(t *testing.T) {
	b := boardOf(team(1), []card{
		{Effort: 2, Runner: "A", Resources: words("stage")},
		{Effort: 1, Assignee: "Pat", Resources: words("stage")},
		{Effort: 4, State: wire.StateReview},
		{Effort: 0.5, Deps: words("2", "3")},
		{Capabilities: words("rust")},
		{Deps: words("5")},
		{State: wire.StateBlocked},
		{Resources: words("broken")},
		{Waits: 1},
	})
	b.Units = board.Units{"broken": 0}
	s := allocate.Optimise(t.Context(), b, schedule.Search{Steps: 1000})
	want := words("#1 A 0-2", "#2 Pat 2-3", "#4 A 3-3.5", "#5: no agent has the capability rust", "#6: it waits for #5, which cannot be scheduled",
		"#7: it is blocked", "#8: the resource broken has no units", "#9: it waits for a card that is archived")
	if got := timeline(s); !slices.Equal(got, want) || !slices.Equal(s.CriticalPath, words("1", "2", "4")) || s.Finish != "2027-01-04" {
		t.Fatalf("got %q by %v, on %s", got, s.CriticalPath, s.Finish)
	}
}

func TestAScheduleSaysWherePriorityWillOverruleIt(t *testing.T) {
	b := boardOf(team(9, 9), []card{{Effort: 1, Assignee: "A", Priority: 5}, {Effort: 1, Assignee: "A"}, {Effort: 5, Assignee: "B", Deps: words("2")}})
	if got := allocate.Forecast(b).Makespan; got != 7 {
		t.Fatalf("by priority it takes %v", got)
	}
	s := allocate.Optimise(t.Context(), b, schedule.Search{Steps: 1000})
	if s.Makespan != 7 || len(s.Holds) != 0 || len(s.Departures) != 1 || s.Departures[0].Detail != "A will claim #1 (priority 5) before #2 (priority 0), which a faster schedule has first" {
		t.Fatalf("got %q, with %+v", timeline(s), s.Departures)
	}
}
