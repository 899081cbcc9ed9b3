package doors_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// scene is a plan where paint waits for draw, and a card in another plan.
type scene struct {
	plan                 string
	draw, paint, foreign wire.Task
}

type outcome struct {
	verdict verdict
	says    string
	// events has a line for each: its type, and the title and state of its task afterwards.
	events []string
}

const oddText = "-Zoë 日本語 🎉 <b>&amp; 'x' \"y\" $(z) %s \\ a\u2028b\u0085c\nd"

var scenarios = []struct {
	name string
	role wire.Role
	act  func(door, scene) answer
	want outcome
	// differs holds the outcome at a door that has a reason for another.
	differs map[string]outcome
}{
	{
		name: "a create",
		act:  func(d door, s scene) answer { return d.create(s.plan, "frame", 1) },
		want: outcome{verdict: done, events: []string{"task.created frame ready"}},
	},
	{
		name: "a move that frees a dependent",
		act:  func(d door, s scene) answer { return d.move(s.draw, "Done") },
		want: outcome{verdict: done, events: []string{"task.moved draw done", "task.updated paint ready"}},
	},
	{
		name:    "a cycle",
		act:     func(d door, s scene) answer { return d.depend(s.draw, s.paint.ID) },
		want:    outcome{verdict: invalid, says: "cycle"},
		differs: map[string]outcome{"a2e": {verdict: done, events: []string{"comment.added draw ready"}}}, // that protocol is looser
	},
	{
		name: "a viewer's create", role: wire.RoleViewer,
		act:  func(d door, s scene) answer { return d.create(s.plan, "frame", 1) },
		want: outcome{verdict: forbidden, says: "member role"},
	},
	{
		name: "a viewer's move", role: wire.RoleViewer,
		act:  func(d door, s scene) answer { return d.move(s.draw, "done") },
		want: outcome{verdict: forbidden, says: "member role"},
	},
	{
		name: "a move of another plan's card",
		act:  func(d door, s scene) answer { return d.move(s.foreign, "done") },
		want: outcome{verdict: notFound},
	},
	{
		name: "a create in another plan",
		act:  func(d door, s scene) answer { return d.create(s.foreign.PlanID, "frame", 1) },
		want: outcome{verdict: notFound},
	},
	{
		name: "a repeated request",
		act:  func(d door, s scene) answer { return d.create(s.plan, "frame", 3) },
		want: outcome{verdict: done, events: []string{"task.created frame ready"}},
	},
	{
		name: "odd text",
		act:  func(d door, s scene) answer { return d.create(s.plan, oddText, 1) },
		want: outcome{verdict: done, events: []string{"task.created " + oddText + " ready"}},
		differs: map[string]outcome{ // quick add makes a card of each line
			"forms": {verdict: done, events: []string{"task.created " + strings.TrimSuffix(oddText, "\nd") + " ready", "task.created d ready"}},
		},
	},
	{
		name: "a title that is too long",
		act:  func(d door, s scene) answer { return d.create(s.plan, strings.Repeat("é", 1001), 1) },
		want: outcome{verdict: invalid, says: "shorten it to 1000"},
	},
}

func TestEveryDoorKeepsTheSameRules(t *testing.T) {
	binary := program(webtest.Install(t))
	t.Parallel()
	server := webtest.Start(t)
	for _, scenario := range scenarios {
		for name, open := range doors {
			t.Run(scenario.name+"/"+name, func(t *testing.T) {
				admin := server.Admin.In(t)
				s := scene{plan: admin.Plan("studio").ID}
				s.draw = admin.Task(s.plan, "draw", "todo")
				s.paint = admin.Task(s.plan, "paint", "todo", s.draw.ID)
				s.foreign = admin.Task(admin.Plan("elsewhere").ID, "foreign", "todo")
				client, token := admin.NewToken(wire.NewToken{Name: "scribe", Role: cmp.Or(scenario.role, wire.RoleMember), PlanID: s.plan})
				before := len(admin.Events(s.plan))

				got, want := scenario.act(open(caller{t, client, server.URL, binary}), s), scenario.want
				if other, ok := scenario.differs[name]; ok {
					want = other
				}
				expect.Equal(t, fmt.Sprintf("the answer %.300s", got.words), got.verdict, want.verdict)
				expect.Contains(t, got.words, want.says)
				var events []string
				for _, event := range admin.Events(s.plan)[before:] {
					task := admin.Get(event.TaskID)
					events = append(events, fmt.Sprint(event.Type, " ", task.Title, " ", task.State))
					expect.Equal(t, "who acted", event.Actor+" "+event.ActorID, "scribe "+token.ID)
				}
				expect.Equal(t, "the events", events, want.events)
				expect.Equal(t, "the other plan's events", len(admin.Events(s.foreign.PlanID)), 2)
			})
		}
	}
}
