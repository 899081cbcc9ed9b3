package client_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestEveryRouteHasAMethodThatWorks(t *testing.T) {
	server, _, plan := start(t)
	document := webtest.OK[struct {
		Paths map[string]map[string]struct{}
	}](server.Admin.Do("GET /openapi.json", nil))
	if len(document.Paths) == 0 {
		t.Fatal("the OpenAPI document has no routes")
	}

	var called sync.Map
	routes := http.NewServeMux()
	var all []string
	for path, methods := range document.Paths {
		for method := range methods {
			all = append(all, strings.ToUpper(method)+" /api/v1"+path)
			routes.Handle(all[len(all)-1], http.NotFoundHandler())
		}
	}
	l := newLink(t, server.URL, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		_, route := routes.Handler(r)
		called.Store(route, true)
		harmless := r.Method == http.MethodGet || strings.HasSuffix(route, "/log") || strings.HasSuffix(route, "/steps") || strings.HasSuffix(route, "/heartbeat") || strings.HasSuffix(route, "/branch") ||
			strings.HasSuffix(route, "/collisions")
		if key := r.Header.Get("Idempotency-Key"); harmless != (key == "") {
			t.Errorf("%s has the Idempotency-Key %q", route, key)
		}
		server.ServeHTTP(w, r)
	})

	c := client.New(l.URL, webtest.AdminToken)
	callPlanRoutes(t, c)
	callDocRoutes(t, c)
	callMilestoneRoutes(t, c, plan)
	callPeopleRoutes(t, c, plan, server.Invite("person", wire.RoleViewer))
	callIncomingRoutes(t, c)
	callWebhookRoutes(t, c, server.Admin)
	callTaskRoutes(t, c, plan)
	callRunRoutes(t, c, plan)
	callCostRoutes(t, c, plan)
	callReviewRoutes(t, c)
	callFeatureRoutes(t, c)
	callTeamRoutes(t, c)
	callEverydayRoutes(t, c, server.Invite("member", wire.RoleMember))
	callImportRoutes(t, c)
	callForgeRoutes(t, c)
	for _, route := range all {
		if _, was := called.Load(route); !was {
			t.Errorf("no method called %s", route)
		}
	}
}

func callPlanRoutes(t *testing.T, c *client.Client) {
	ctx := t.Context()
	id := ok(c.CreatePlan(ctx, wire.NewPlan{Name: "another"})).ID
	ok(c.UpdatePlan(ctx, id, wire.PlanPatch{Paused: wire.Set(true)}))
	ok(c.AddColumn(ctx, id, wire.NewColumn{Name: "on hold?"}))
	ok(c.UpdateColumn(ctx, id, "on hold?", wire.ColumnPatch{Name: wire.Set("later")}))
	ok(c.RemoveColumn(ctx, id, "later", "todo"))
	ok(c.ArchivePlan(ctx, id))
	ok(client.Collect(c.Plans(ctx, wire.ArchivedYes)))
	ok(c.RestorePlan(ctx, id))
	ok(c.Board(ctx, id, 0))
	ok(client.Collect(c.Boards(ctx, 1)))
	ok(c.Events(ctx, id, client.Position{}, 0))
	for event, err := range c.Follow(ctx, id, client.Position{}) {
		ok(event, err)
		break
	}
	ok(c.Me(ctx))
	ok(client.Collect(c.Tokens(ctx)))
	ok(0, c.RevokeToken(ctx, ok(c.CreateToken(ctx, wire.NewToken{Name: "brief"})).ID))
}

func callMilestoneRoutes(t *testing.T, c *client.Client, plan wire.Plan) {
	ctx, name := t.Context(), "1.0 / beta?"
	ok(c.CreateMilestone(ctx, plan.ID, wire.NewMilestone{Name: name}))
	ok(client.Collect(c.Milestones(ctx, plan.ID)))
	ok(c.Milestone(ctx, plan.ID, name))
	ok(c.UpdateMilestone(ctx, plan.ID, name, wire.MilestonePatch{Due: wire.Set("2027-03-01")}))
	ok(c.BurnUp(ctx, plan.ID, name))
	ok(c.CloseMilestone(ctx, plan.ID, name, wire.MilestoneClosing{}))
	ok(c.ReopenMilestone(ctx, plan.ID, name))
	ok(c.DeleteMilestone(ctx, plan.ID, name))
}

func callTaskRoutes(t *testing.T, c *client.Client, plan wire.Plan) {
	ctx := t.Context()
	id := ok(c.CreateTask(ctx, plan.ID, ready("one"))).ID
	dep := ok(c.CreateTasks(ctx, plan.ID, wire.Batch{Tasks: []wire.BatchTask{{TaskFields: ready("two").TaskFields}}}))[0].ID
	ok(c.UpdateTask(ctx, id, wire.TaskPatch{TaskFields: wire.TaskFields{NeedsReview: wire.Set(true)}}))
	ok(c.AddDep(ctx, id, dep))
	ok(c.RemoveDep(ctx, id, dep))
	ok(c.MoveTask(ctx, dep, wire.Move{Status: "backlog"}))
	ok(c.ArchiveTask(ctx, id))
	ok(c.TaskByNumber(ctx, plan.ID, 1))
	ok(c.RestoreTask(ctx, id))
	comment := ok(c.AddComment(ctx, id, wire.NewComment{Body: "hello"}))
	ok(c.UpdateComment(ctx, comment.ID, wire.CommentPatch{Body: "hello again"}))
	ok(c.DeleteComment(ctx, comment.ID))
	ok(c.MergeTask(ctx, id, wire.TaskPatch{}))
	ok(client.Collect(c.Comments(ctx, id)))
	ok(client.Collect(c.TaskEvents(ctx, id)))
	ok(c.BlockTask(ctx, id, wire.Reason{Reason: "wait"}))
	ok(c.UnblockTask(ctx, id, wire.Reason{}))
	ok(c.Task(ctx, id))
}

func callRunRoutes(t *testing.T, c *client.Client, plan wire.Plan) {
	ctx := t.Context()
	agent := c.WithToken(ok(c.CreateToken(ctx, wire.NewToken{Name: "builder"})).Token)
	claim := func() wire.Run { return ok(agent.Claim(ctx, plan.ID, wire.Claim{})).Run }
	ok(agent.RegisterAgent(ctx, "builder", wire.Registration{}))

	run := claim()
	ok(agent.Heartbeat(ctx, run.ID, wire.Heartbeat{}))
	ok(0, agent.AppendLog(ctx, run.ID, wire.LogChunk{Text: "output\n"}))
	artifact := ok(agent.AddArtifact(ctx, run.ID, wire.NewArtifact{Name: "a.bin", Content: []byte{0, 0xff}}))
	if log, content := ok(c.Log(ctx, run.ID, 0, 0)), ok(c.Artifact(ctx, artifact.ID)); log.Text != "output\n" || string(content) != "\x00\xff" {
		t.Errorf("got the log %q and the artifact %q", log.Text, content)
	}
	artifact = ok(agent.UploadArtifact(ctx, run.ID, "out/b.bin", strings.NewReader("\x00\xff"), 2))
	var downloaded strings.Builder
	if ok(0, c.DownloadArtifact(ctx, artifact.ID, &downloaded)); artifact.Name != "out/b.bin" || downloaded.String() != "\x00\xff" {
		t.Errorf("got the artifact %q, which holds %q", artifact.Name, &downloaded)
	}
	callStepRoutes(t, c, agent, run)
	ok(agent.BlockRun(ctx, run.ID, wire.RunBlock{Reason: "why?"}))
	ok(c.UnblockTask(ctx, run.TaskID, wire.Reason{}))
	ok(agent.Fail(ctx, claim().ID, wire.Failure{Outcome: wire.Cancelled}))
	ok(agent.Complete(ctx, claim().ID, wire.Completion{}))
	ok(c.RequestChanges(ctx, run.TaskID, wire.ReviewComment{Comment: "again"}))
	stopped := ok(agent.Claim(ctx, plan.ID, wire.Claim{Supervised: true})).Run
	ok(c.MoveTask(ctx, run.TaskID, wire.Move{Status: "done"}))
	ok(agent.HandOff(ctx, stopped.ID, wire.Handoff{Commit: "1111111"}))
	ok(agent.ReportBranch(ctx, run.TaskID, wire.BranchTip{Commit: "1111111", Tip: "2222222"}))
	ok(agent.ReportCollisions(ctx, run.TaskID, wire.Trials{Commit: "1111111"}))
	ok(c.TakeBranch(ctx, run.TaskID))
	ok(agent.Complete(ctx, claim().ID, wire.Completion{}))
	ok(c.Approve(ctx, run.TaskID, wire.ReviewComment{}))
	if claimed := ok(agent.Claim(ctx, plan.ID, wire.Claim{})); claimed != nil {
		t.Errorf("nothing is ready, but it claimed %+v", claimed.Task)
	}

	ok(c.Run(ctx, run.ID))
	ok(client.Collect(c.Runs(ctx, run.TaskID)))
	ok(client.Collect(c.Agents(ctx)))
	ok(client.Collect(c.Diagnostics(ctx, plan.ID)))
	ok(client.Collect(c.Assignees(ctx, plan.ID)))
	ok(c.Spent(ctx, plan.ID))
	ok(c.RetryTasks(ctx, plan.ID, wire.BulkRetry{}))
	ok(c.Digest(ctx, plan.ID, "1h"))
	ok(agent.PauseAgent(ctx, "builder", wire.NewAgentPause{Reason: "no key", ForS: 60}))
	ok(agent.SignOffAgent(ctx, "builder"))
}

func callStepRoutes(t *testing.T, admin, agent *client.Client, run wire.Run) {
	const id = "ask/1 ?%"
	ctx := t.Context()
	request := wire.StepChange{ID: id, Kind: wire.StepPermission}
	request.Options = []wire.StepOption{{ID: "yes", Kind: wire.AllowOnce}}
	ok(0, agent.ReportSteps(ctx, run.ID, wire.StepReport{Batch: 1, Steps: []wire.StepChange{request}}))
	ok(admin.AnswerStep(ctx, run.ID, id, wire.NewStepAnswer{Option: "yes"}))
	comment := ok(admin.AddComment(ctx, run.TaskID, wire.NewComment{Body: "stop", Interrupt: true}))
	heard := ok(agent.Steering(ctx, run.ID, "", 0))
	ok(0, agent.MarkDelivered(ctx, run.ID, wire.DeliveredComments{CommentIDs: []string{comment.ID}, Cursor: heard.Cursor}))
	all, changed := ok(client.Collect(admin.Steps(ctx, run.ID))), ok(admin.StepsAfter(ctx, run.ID, 0, 0))
	if len(heard.Answers) != 1 || len(heard.Comments) != 1 || len(all) != 2 || len(changed.Items) != 2 {
		t.Errorf("heard %+v, and got the steps %+v and %+v", heard, all, changed)
	}
	ok(agent.SetSession(ctx, run.ID, wire.AgentSession{Program: "any"}))
}

func callCostRoutes(t *testing.T, c *client.Client, plan wire.Plan) {
	ctx := t.Context()
	ok(c.SetPrice(ctx, "acme/m", wire.PriceFields{InputUSD: wire.Set(3.0), OutputUSD: wire.Set(15.0)}))
	ok(client.Collect(c.Prices(ctx)))
	ok(c.TaskCost(ctx, ok(c.Costs(ctx, plan.ID, wire.CostQuery{Since: "1h"})).Items[0].Key))
	ok(0, c.ExportCosts(ctx, plan.ID, wire.CostQuery{By: wire.CostsByDay}, io.Discard))
	ok(0, c.RemovePrice(ctx, "acme/m"))
}
