package mcp

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/wire"
)

type inSession struct {
	inPlan
	SessionID string `json:"session_id" doc:"If sessions share your token."`
}

func (d *door) session(ctx context.Context, by auth.Actor, in inSession) (documents.Ref, error) {
	planID, err := d.plan(ctx, by, in.inPlan)
	return documents.SessionRef(by, planID, in.SessionID), err
}

func (d *door) sessionPlanTools() {
	type writeArgs struct {
		inSession
		wire.SessionPlanWrite
	}
	add(d, tool{
		name: "write_session_plan", to: workers, overwrites: true,
		about: "Write or replace this session's own Markdown plan, which no other agent sees. Items such as `- [ ] T2 Title (depends on T1)` " +
			"become tasks once it is approved. Then call exit_plan_mode.",
		args: listing{required: []string{"content"}},
	}, func(ctx context.Context, by auth.Actor, in writeArgs) (wire.DocInfo, error) {
		ref, err := d.session(ctx, by, in.inSession)
		if err != nil {
			return wire.DocInfo{}, err
		}
		doc, err := d.app.Docs.WriteSessionPlan(ctx, by, ref, in.SessionPlanWrite)
		return doc.DocInfo, err
	})

	type readArgs struct {
		inSession
		paged
		forVerdict
	}
	add(d, tool{
		name: "read_session_plan", to: workers, reads: true,
		about: "Read this session's plan, with its `review` and the reviewer's verdict.comment.",
	}, func(ctx context.Context, by auth.Actor, in readArgs) (docPage, error) {
		ref, err := d.session(ctx, by, in.inSession)
		if err != nil {
			return docPage{}, err
		}
		held, release := d.gate.Hold(ctx, by)
		defer release()
		doc, err := d.app.Docs.GetJudged(held, by, ref, min(in.WaitS, maxWaitS))
		if err != nil {
			return docPage{}, err
		}
		return d.pageOfDoc(ctx, by, ref, doc, 0, in.Cursor)
	})

	add(d, tool{
		name: "exit_plan_mode", to: workers,
		about: "Put your plan up for a person's review. It starts no work. On a planning task, then call kanban_complete; " +
			"otherwise wait for the verdict with read_session_plan or get_plan_status.",
	}, d.exitPlanMode)
}

type exitArgs struct {
	inSession
	Name string `json:"name" doc:"A document, instead of the session's plan."`
	wire.ReviewRequest
}

func (d *door) exitPlanMode(ctx context.Context, by auth.Actor, in exitArgs) (sentence, error) {
	ref, err := d.session(ctx, by, in.inSession)
	if err == nil {
		err = d.resolve(ctx, by, in.inPlan, "task_id", &in.TaskID)
	}
	if err != nil {
		return sentence{}, err
	}
	if in.Name != "" {
		ref = documents.Ref{PlanID: ref.PlanID, Name: in.Name}
	}
	doc, err := d.app.Docs.RequestReview(ctx, by, ref, in.ReviewRequest)
	if doc.Review == wire.ReviewApproved {
		return sentence{"This plan is approved already."}, err
	}
	return sentence{"Plan ready for review."}, err
}
