package board

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

var (
	person = Actor{Name: "lead", CredentialID: "session", Trusted: true}
	author = Actor{Name: "author", CredentialID: "author's", Trusted: true}
	agent  = Actor{Name: "agent", CredentialID: "agent's"}
	critic = Actor{Name: "critic", CredentialID: "critic's"}
)

// scene is a card on its way through a plan with the agents template.
type scene struct {
	t *testing.T
	Rules
	task Task
}

// newScene returns a card in todo that needs review and must land, and has had one run.
func newScene(t *testing.T) *scene {
	columns, _ := NewColumns("agents", nil)
	s := &scene{t: t, Rules: Rules{Columns: columns, Policy: Policy{Attempts: 5, Land: true}, Now: time.Unix(0, 0)}}
	s.task = Task{Task: BlankTask(), Runs: Runs{Authors: []string{author.CredentialID}, LastAttempt: 1}}
	s.task.Work = &wire.TaskWork{Commit: "abc1234", Attempt: 1}
	s.task.Title, s.task.NeedsReview, s.task.Workspace, s.task.Retry.Runs = "a", true, "repo:app", 1
	return s.then(person, Add{To: s.column("todo")})
}

func (s *scene) column(name string) wire.Column {
	column, err := s.Columns.Find("status", name)
	expect.Equal(s.t, name, err, nil)
	return column
}

func (s *scene) then(by Actor, action Action) *scene {
	s.t.Helper()
	outcome, err := Transition(s.Rules, s.task, by, action)
	expect.Equal(s.t, "the refusal", err, nil)
	s.task.Task = outcome.Task
	return s
}

func (s *scene) start(kind wire.RunKind) *scene {
	return s.then(author, StartRun{wire.OpenRun{Kind: kind, Agent: "author"}})
}

func (s *scene) end(outcome wire.Outcome) *scene {
	return s.then(author, EndRun{Ending{Outcome: outcome, Work: &wire.TaskWork{Commit: "abc1234", Attempt: 1, MovedTo: "def5678"}}})
}

// try returns a word for what an action would make of the card, or its refusal in backquotes.
func (s *scene) try(by Actor, action Action) string {
	outcome, err := Transition(s.Rules, s.task, by, action)
	switch task := outcome.Task; {
	case err != nil:
		return "`" + fault.From(err).Code + "`"
	case task.Archived:
		return "archived"
	case task.State == wire.StateReview && task.Landing != nil:
		return "approved"
	default:
		return string(task.State)
	}
}

func (s *scene) reach(state string) *scene {
	switch state {
	case "ready":
		return s
	case "running":
		return s.start(wire.RunWork)
	case "blocked":
		return s.then(person, Block{Reason: "not yet"})
	case "gave up":
		s.task.Retry.Runs = s.Policy.Attempts - 1
		return s.start(wire.RunWork).end(wire.Failed)
	case "review":
		return s.reach("running").end(wire.Completed)
	case "being reviewed":
		s.Policy.ReviewAgent = critic.Name
		return s.reach("review").then(critic, StartRun{wire.OpenRun{Kind: wire.RunReview, Agent: critic.Name}})
	case "approved":
		return s.reach("review").then(person, Approve{})
	case "checking":
		return s.reach("approved").start(wire.RunLand)
	case "pushing":
		return s.reach("checking").then(author, Push{UnderWay: true})
	case "done":
		return s.reach("pushing").end(wire.Completed)
	}
	s.t.Fatalf("no such state: %q", state)
	return nil
}

func (s *scene) action(name string) Action {
	return map[string]Action{
		"move to To do":              Move{To: s.column("todo")},
		"move to Done":               Move{To: s.column("done")},
		"approve":                    Approve{},
		"approve another commit":     Approve{Commit: "fff1234"},
		"request changes":            RequestChanges{Comment: "again"},
		"take the branch":            TakeBranch{},
		"block":                      Block{Reason: "wait"},
		"unblock":                    Unblock{},
		"archive":                    Archive{},
		"transfer":                   Transfer{TrustedThere: true},
		"remove its column, to Done": Refile{From: s.column(s.task.Status), To: s.column("done")},
	}[name]
}

// documented returns the cells of each row of the docs' tables that has so many.
func documented(t *testing.T, width int) (rows [][]string) {
	page, err := os.ReadFile("../../docs/reference/card-rules.md")
	expect.Equal(t, "reading the page", err, nil)
	for line := range strings.Lines(string(page)) {
		if cells := strings.Split(line, "|"); len(cells) == width+2 {
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			rows = append(rows, cells[1:width+1])
		}
	}
	return rows[2:] // after the heading and its rule
}

func TestEachActionInEachStateByEachActorIsAsTheDocsSay(t *testing.T) {
	covered := map[string]map[string]bool{}
	for _, row := range documented(t, 6) {
		name := row[0]
		if covered[name] == nil {
			covered[name] = map[string]bool{}
		}
		for state := range strings.SplitSeq(row[1], ", ") {
			covered[name][state] = true
			for i, by := range []Actor{person, author, agent, agent} {
				s := newScene(t).reach(state)
				s.Policy.AgentsApprove = i == 3
				if got, want := s.try(by, s.action(name)), row[2+i]; want != "" && got != want {
					t.Errorf("%s, when %s, by actor %d: got %s, want %s", name, state, i+1, got, want)
				}
			}
		}
	}
	expect.Equal(t, "actions", len(covered), 11)
	for name, states := range covered {
		expect.Equal(t, "the states of "+name, len(states), len(documented(t, 2)))
	}
}

func TestAnAgentCannotStartTheCountOfRunsAfresh(t *testing.T) {
	rounds := map[string]func(s *scene) []Action{
		"moving its card back": func(s *scene) []Action { return []Action{Move{To: s.column("todo")}} },
		"going by the backlog": func(s *scene) []Action { return []Action{Move{To: s.column("backlog")}, Move{To: s.column("todo")}} },
		"going by Blocked":     func(s *scene) []Action { return []Action{Move{To: s.column("blocked")}, Move{To: s.column("todo")}} },
		"unblocking":           func(*scene) []Action { return []Action{Block{Reason: "x"}, Unblock{}} },
		"finishing and reopening": func(s *scene) []Action {
			return []Action{EndRun{Ending{Outcome: wire.Completed}}, Move{To: s.column("todo")}}
		},
		"undoing its claim": func(s *scene) []Action { return []Action{Undo{To: wire.Task{ColumnID: s.column("todo").ID}}} },
		"archiving": func(s *scene) []Action {
			return []Action{Archive{}, Restore{To: s.column("in_progress")}, Move{To: s.column("todo")}}
		},
	}
	for name, round := range rounds {
		s, runs := newScene(t), 0
		s.Policy.Attempts, s.task.NeedsReview, s.task.Workspace, s.task.Retry.Runs = 2, false, "scratch", 0
		for range 10 {
			for _, action := range append([]Action{StartRun{wire.OpenRun{Kind: wire.RunWork}}}, round(s)...) {
				outcome, err := Transition(s.Rules, s.task, agent, action)
				if err != nil {
					continue
				}
				if s.task.Run == nil && outcome.Task.Run != nil {
					runs++
				}
				s.task.Task = outcome.Task
			}
		}
		expect.Equal(t, "runs, by "+name, runs, 2)
	}
}

func TestEveryWayToNotSucceedHasAFiniteBudget(t *testing.T) {
	for _, outcome := range wire.Outcomes[1:] {
		s := newScene(t)
		s.Policy.Attempts, s.task.Retry.Runs = 50, 0
		for s.task.Blocked == nil {
			s.Now = s.Now.Add(time.Hour)
			s.start(wire.RunWork).end(outcome)
		}
		want, special := map[wire.Outcome]int{wire.Blocked: 1, wire.RateLimited: 10, wire.Cancelled: 50}[outcome]
		if !special {
			want = 3
		}
		expect.Equal(t, "runs before it is blocked, when each is "+string(outcome), s.task.Retry.Runs, want)
	}
}

func TestEveryWayToNotLandHasAFiniteBudget(t *testing.T) {
	for outcome, want := range map[wire.Outcome]int{wire.Failed: 3, wire.RateLimited: 10, wire.Cancelled: 50} {
		s := newScene(t).reach("approved")
		s.Policy.Attempts, s.task.Retry.Runs = 1, 1
		for s.task.Blocked == nil {
			s.start(wire.RunLand).end(outcome)
		}
		expect.Equal(t, "landings before it is blocked, when each is "+string(outcome), s.task.Retry.Landings, want)
		expect.Equal(t, "its runs", s.task.Retry.Runs, 1)

		for s.try(agent, Unblock{}) == "approved" {
			s.then(agent, Unblock{}).then(agent, StartRun{wire.OpenRun{Kind: wire.RunLand}}).then(agent, Block{Reason: "again"})
		}
		expect.Equal(t, "landings that an agent can get", s.task.Retry.Landings, 50)
		expect.Equal(t, "after a person's retry", s.then(person, Unblock{}).task.Retry.Landings, 0)
	}
}

func TestBackoffDoublesFromOneSecondToItsCeiling(t *testing.T) {
	var got []float64
	for _, failures := range []int{1, 2, 3, 9, 10, 999} {
		got = append(got, backOff(time.Time{}, firstBackoff, longestBackoff, failures).Sub(time.Time{}).Seconds())
	}
	expect.Equal(t, "seconds", got, []float64{1, 2, 4, 256, 300, 300})
}

func TestACardFromAnotherPlanGoesByNameAndThenByKind(t *testing.T) {
	columns, _ := NewColumns("", []wire.ColumnSpec{
		{Name: "Ideas"}, {Name: "Next"}, {Name: "Doing"}, {Name: "Polish", Kind: wire.KindActive}, {Name: "Staging", Kind: wire.KindDone}, {Name: "Shipped"},
	})
	for _, c := range []struct {
		name string
		kind wire.Kind
		want string
	}{
		{"polish", wire.KindReady, "Polish"},
		{"todo", wire.KindReady, "Next"},
		{"shipped", wire.KindDone, "Shipped"},
		{"done", wire.KindDone, "Staging"},
		{"staging", wire.KindActive, "Doing"},
		{"review", wire.KindReview, "Ideas"},
	} {
		expect.Equal(t, c.name, columns.Matching(wire.Column{Name: c.name, Kind: c.kind}).Name, c.want)
	}
}

func TestACopyOfATasksFieldsWritesAllOfItsContent(t *testing.T) {
	task := BlankTask()
	task.Title, task.Due, task.Labels, task.MaxRetries, task.Paths = "a", new("2027-01-31"), []string{"x"}, 7, []string{"docs"}
	copied, err := Edit(BlankTask(), FieldsOf(task))
	expect.Equal(t, "the refusal", err, nil)
	expect.Equal(t, "the copy", copied, task)
}
