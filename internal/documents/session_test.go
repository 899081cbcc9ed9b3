package documents_test

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func writeOwn(w *apptest.World, by auth.Actor, sessionID, text string) wire.Doc {
	w.T.Helper()
	own := documents.SessionRef(by, w.Plan.ID, sessionID)
	return apptest.Try(w.Docs.WriteSessionPlan(w.Ctx, by, own, wire.SessionPlanWrite{Content: text})).OK(w.T)
}

func refOf(doc wire.Doc) documents.Ref { return documents.Ref{PlanID: doc.PlanID, Name: doc.Name} }

func TestNoOtherSessionReachesASessionPlan(t *testing.T) {
	w := apptest.New(t)
	agent, other := w.Agent("same name"), w.Agent("same name")
	doc := refOf(writeOwn(w, agent, "", "# Secret\n- [ ] a"))
	expect.Equal(t, "its event has the title", strings.Contains(string(w.Events()[0].Data), "Secret"), false)
	w.Happened("session_plan_updated")

	apptest.Try(w.Docs.Get(w.Ctx, other, documents.SessionRef(other, w.Plan.ID, ""))).Refused(t, "not_found")
	apptest.Try(w.Docs.Get(w.Ctx, agent, documents.SessionRef(agent, w.Plan.ID, "2"))).Refused(t, "not_found")
	apptest.Try(w.Docs.Get(w.Ctx, other, doc)).Refused(t, "not_found")
	apptest.Try(w.Docs.Revision(w.Ctx, other, doc, 1)).Refused(t, "not_found")
	apptest.Try(w.Docs.Apply(w.Ctx, other, doc, wire.DocApply{DryRun: true})).Refused(t, "not_found")
	apptest.Try(w.Docs.Write(w.Ctx, other, doc, wire.DocWrite{Content: wire.Set("x")})).Refused(t, "invalid_value")
	apptest.Try(w.Docs.List(w.Ctx, other, w.Plan.ID, wire.DocFilter{SessionPlans: true}, wire.Paging{})).Refused(t, "forbidden")
	w.Happened("")
}

func TestAnApprovedSessionPlanGetsANameAndOutlastsTheSweep(t *testing.T) {
	w := apptest.New(t)
	agent := w.Agent("planner")
	own := documents.SessionRef(agent, w.Plan.ID, "")
	apptest.Try(w.Docs.RequestReview(w.Ctx, agent, own, wire.ReviewRequest{})).Refused(t, "not_found")
	doc := writeOwn(w, agent, "", "# Secret café\n- [ ] a")
	apptest.Try(w.Docs.RequestReview(w.Ctx, agent, own, wire.ReviewRequest{})).OK(t)
	w.Happened("session_plan_updated, session_plan_updated")

	verdict := apptest.Meanwhile(func() (wire.Doc, error) { return w.Docs.GetJudged(w.Ctx, agent, own, 25) })
	apptest.Try(w.Docs.Approve(w.Ctx, w.Admin, refOf(doc), wire.DocApproval{Revision: 1, Comment: "go"})).OK(t)
	judged := verdict().OK(t)
	expect.Equal(t, "the verdict", []any{judged.Name, judged.Review, judged.Verdict.Comment}, []any{"secret-cafe", wire.ReviewApproved, "go"})

	fresh, stale := writeOwn(w, agent, "", "fresh"), writeOwn(w, agent, "2", "stale")
	w.SQL(`UPDATE docs SET updated_at = now() - CASE WHEN id = $1 THEN interval '29 days' ELSE interval '31 days' END`, fresh.ID)
	apptest.Done(w.Docs.Sweep(w.Ctx)).OK(t)
	apptest.Try(w.Docs.Get(w.Ctx, w.Admin, refOf(stale))).Refused(t, "not_found")
	expect.Equal(t, "the session's next plan", apptest.Try(w.Docs.Get(w.Ctx, agent, own)).OK(t).Content, "fresh")
	expect.Equal(t, "the approved one", apptest.Try(w.Docs.Get(w.Ctx, w.Viewer(), refOf(judged))).OK(t).Content, doc.Content)
}
