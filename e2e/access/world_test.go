package access

import (
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// secret is in all of the private plan's text, and must reach nobody who does not see that plan.
const secret = "Zanzibar"

type role int

const (
	none role = iota
	viewer
	member
	admin
)

// caller is someone who tries everything. For a confined token, onServer is its role on its own plan.
type caller struct {
	*webtest.Client
	name                           string
	onServer, onPlan               role
	person, confined, claimer, run bool
}

// world is a server with a private plan that has one of everything, and callers of every standing.
type world struct {
	*webtest.Server
	plan    wire.Plan
	callers []caller
	// ids fills a route's parameter, by the segment before it, and a tool's argument, by its name.
	ids          map[string]string
	personTokens map[string]string // by session
}

func newWorld(t *testing.T) *world {
	s := webtest.Start(t, webtest.LoopbackHooks, func(s *web.Settings) { s.MetricsToken = "a-token-for-the-metrics-only" })
	c := s.Admin
	plan, other := c.PrivatePlan(secret), c.Plan("other")
	inPlan := " /plans/" + plan.ID
	token := func(name string, role wire.Role, planID string) *webtest.Client {
		client, _ := c.NewToken(wire.NewToken{Name: name, Role: role, PlanID: planID})
		return client
	}
	personTokens := map[string]string{}
	invited := func(name string, onServer, onPlan wire.Role) webtest.Person {
		// A token of the admin role, once its maker is no admin, has on each plan whatever they have.
		person := s.Invite(name, wire.RoleAdmin)
		_, own := person.NewToken(wire.NewToken{Name: name, Kind: wire.Person, Role: wire.RoleAdmin})
		personTokens[person.Session] = own.Token
		webtest.OK[wire.Account](c.Do("PATCH /people/"+person.ID, wire.AccountPatch{Role: wire.Set(onServer)}))
		if onPlan != "" {
			c.Grant(plan.ID, person, onPlan)
		}
		return person
	}

	hook, delivery := c.Delivered(t, plan.ID)
	c.Do("PATCH /webhooks/"+hook.ID, `{"paused": true}`)
	task, claimer := c.Task(plan.ID, secret, "todo"), token("claimer", wire.RoleMember, plan.ID)
	claimed := webtest.OK[wire.Claimed](claimer.Do("POST"+inPlan+"/claim", nil))
	artifact := webtest.OK[wire.Artifact](claimer.Do("POST /runs/"+claimed.Run.ID+"/artifacts", wire.NewArtifact{Name: "changes.diff", Content: []byte(secret)}))
	claimer.Do("POST /runs/"+claimed.Run.ID+"/steps",
		`{"steps": [{"id": "ask", "kind": "permission", "title": "`+secret+`", "options": [{"id": "yes", "kind": "allow_once"}]}]}`)
	webtest.OK[wire.Doc](c.Do("PUT"+inPlan+"/docs/notes", `{"content": "- `+secret+`"}`))
	offer := webtest.OK[struct {
		Negotiation struct{ ID string }
	}](c.Do("POST"+inPlan+"/messages", `{"type": "task_offer", "task_id": "`+c.Task(plan.ID, secret, "backlog").ID+`", "deadline_s": 3600}`))
	const thread = "aaaaaaaaaaaa"
	s.SQL(`INSERT INTO threads VALUES ($1, $2, 1, $3, 0, '', $4, 'new', 0, 1, $4, NULL, '[]', false, false, '', 'admin', 'person', now())`, plan.ID, task.ID, thread, secret)
	s.SQL(`INSERT INTO forges VALUES ('home', 'gitea', $1, '', '', NULL, now())`, s.URL) // with a token that does not open, so that it is never called
	share := webtest.OK[wire.Share](c.Do("POST"+inPlan+"/shares", nil))
	_, spare := c.NewToken(wire.NewToken{Name: secret, PlanID: plan.ID})
	boss := invited("boss", wire.RoleAdmin, "")
	bystander := invited("bystander", wire.RoleViewer, wire.RoleViewer)

	w := &world{Server: s, plan: plan, personTokens: personTokens, ids: map[string]string{
		"plans": plan.ID, "tasks": task.ID, "runs": claimed.Run.ID, "artifacts": artifact.ID, "docs": "notes", "revisions": "1",
		"columns": plan.Columns[0].ID, "deps": delivery.ID, "resources": "gpu", "negotiations": offer.Negotiation.ID,
		"tokens": spare.ID, "shares": share.ID, "webhooks": hook.ID, "deliveries": delivery.ID, "people": bystander.ID, "members": bystander.ID, "watchers": bystander.ID, "devices": bystander.ID,
		"invitations": webtest.OK[wire.Invitation](c.Do("POST /invitations", nil)).ID,
		"sessions":    webtest.All[wire.Session](bystander.Client, "/sessions")[0].ID, "charts": "flow",
		"attachments": webtest.OK[wire.Attachment](c.Do("POST /tasks/"+task.ID+"/attachments", wire.NewAttachment{Name: secret, Content: []byte(secret)})).ID,
		"views":       webtest.OK[wire.SavedView](c.Do("POST"+inPlan+"/views", wire.NewSavedView{Name: secret})).ID, "inbox": "mention.a.1",
		"imports":    webtest.OK[wire.Imported](c.Do("POST /imports?plan_id="+plan.ID, "Title,Status\n"+secret+" from a file,backlog\n")).ID,
		"comments":   webtest.OK[wire.Comment](claimer.Do("POST /tasks/"+task.ID+"/comments", wire.NewComment{Body: secret})).ID,
		"milestones": webtest.OK[wire.Milestone](c.Do("POST"+inPlan+"/milestones", wire.NewMilestone{Name: secret})).ID,
		"intakes":    webtest.OK[wire.Intake](c.Do("POST"+inPlan+"/intakes", wire.NewIntake{Name: secret})).ID,
		"recurring":  webtest.OK[wire.Recurring](c.Do("POST"+inPlan+"/recurring", wire.NewRecurring{Cron: "0 0 29 2 *", Task: wire.TaskFields{Title: wire.Set(secret)}})).ID,
		"steps":      "ask",
		"forges":     "home", "repos": "app",
		"threads":   thread,
		"thread_id": thread,
		"plan_id":   plan.ID, "task_id": task.ID, "run_id": claimed.Run.ID,
	}}
	// Those who can do least come first, since what the later ones do changes the plan.
	w.callers = []caller{
		{name: "nobody", Client: c.As("")},
		{name: "a wrong token", Client: c.As("pb_wrong")},
		{name: "a share's secret", Client: c.As(share.URL[len(s.URL+"/s/"):])},
		{name: "outsider", Client: invited("outsider", wire.RoleMember, "").Client, onServer: member, person: true},
		{name: "roamer", Client: token("roamer", wire.RoleMember, ""), onServer: member},
		{name: "stranger", Client: token("stranger", wire.RoleAdmin, other.ID), onServer: admin, confined: true},
		{name: "demoted", Client: invited("demoted", wire.RoleMember, wire.RoleViewer).Client, onServer: member, onPlan: viewer, person: true},
		{name: "dashboard", Client: token("dashboard", wire.RoleViewer, plan.ID), onServer: viewer, onPlan: viewer, confined: true},
		{name: "claimer", Client: c.As(claimed.Token), onServer: viewer, onPlan: viewer, confined: true, run: true},
		{name: "claimer", Client: claimer, onServer: member, onPlan: member, confined: true, claimer: true},
		{name: "promoted", Client: invited("promoted", wire.RoleViewer, wire.RoleMember).Client, onServer: viewer, onPlan: member, person: true},
		{name: "owner", Client: invited("owner", wire.RoleMember, wire.RoleAdmin).Client, onServer: member, onPlan: admin, person: true},
		{name: "lead", Client: token("lead", wire.RoleAdmin, plan.ID), onServer: admin, onPlan: admin, confined: true},
		{name: "boss", Client: boss.Client, onServer: admin, onPlan: admin, person: true},
	}
	return w
}
