package mcp

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// These tools call a document a plan, as Docker's agent toolsets do, so that prompts written for those work here.

type inDoc struct {
	inPlan
	Name string `json:"name" doc:"The document's: a-z, 0-9, - and _."`
}

type forVerdict struct {
	WaitS float64 `json:"wait_s" doc:"Wait this long for a review's verdict; 50 at most."`
}

func (d *door) doc(ctx context.Context, by auth.Actor, in inDoc) (documents.Ref, error) {
	planID, err := d.plan(ctx, by, in.inPlan)
	return documents.Ref{PlanID: planID, Name: in.Name}, err
}

func (d *door) documentTools() {
	type writeArgs struct {
		inDoc
		wire.DocWrite
	}
	write := func(ctx context.Context, by auth.Actor, in writeArgs) (wire.DocInfo, error) {
		ref, err := d.doc(ctx, by, in.inDoc)
		if err != nil {
			return wire.DocInfo{}, err
		}
		doc, err := d.app.Docs.Write(ctx, by, ref, in.DocWrite)
		return doc.DocInfo, err
	}
	add(d, tool{
		name: "write_plan", to: workers, overwrites: true,
		about: "Write a shared Markdown document. Once a person approves it, each item such as `- [ ] T2 Title @assignee #label ~effort +capability " +
			"(depends on T1)` becomes a task. Absent fields stay. For review, call exit_plan_mode with its name.",
		args: listing{
			required:    []string{"name"},
			undescribed: []string{"content", "status"},
		},
	}, write)

	add(d, tool{
		name: "read_plan", to: viewers, reads: true,
		about: "Read a document. While there is a `next`, content is partial: read it all before you write it back.",
		args:  listing{required: []string{"name"}},
	}, d.readDoc)

	type listArgs struct {
		inPlan
		paged
	}
	add(d, tool{
		name: "list_plans", to: viewers, reads: true,
		about: "List a board's documents, without their text. Then use read_plan.",
	}, func(ctx context.Context, by auth.Actor, in listArgs) (list wire.List[wire.DocInfo], err error) {
		planID, err := d.plan(ctx, by, in.inPlan)
		if err != nil {
			return list, err
		}
		return page(maxItems, maxPageBytes, func(limit int) (wire.List[wire.DocInfo], error) {
			return d.app.Docs.List(ctx, by, planID, wire.DocFilter{}, wire.Paging{Limit: limit, Cursor: in.Cursor})
		})
	})

	type statusArgs struct {
		inDoc
		forVerdict
	}
	add(d, tool{
		name: "get_plan_status", to: viewers, reads: true,
		about: "See a document's status, revision, and `review`. If that is changes_requested, follow verdict.comment and submit it again.",
		args:  listing{required: []string{"name"}},
	}, func(ctx context.Context, by auth.Actor, in statusArgs) (wire.DocInfo, error) {
		ref, err := d.doc(ctx, by, in.inDoc)
		if err != nil {
			return wire.DocInfo{}, err
		}
		ctx, release := d.gate.Hold(ctx, by)
		defer release()
		return d.app.Docs.Await(ctx, by, ref, min(in.WaitS, maxWaitS))
	})

	type guarded struct {
		inDoc
		LastKnownRevision wire.Optional[int] `json:"last_known_revision,omitzero" doc:"Fails if it is at another. 0 only creates."`
	}
	type setStatusArgs struct {
		guarded
		Status string `json:"status"`
	}
	add(d, tool{
		name: "set_plan_status", to: workers, overwrites: true,
		about: "Set a document's status, which is free text and approves nothing. `review` asks for a review.",
		args:  listing{required: []string{"name", "status"}},
	}, func(ctx context.Context, by auth.Actor, in setStatusArgs) (wire.DocInfo, error) {
		if err := input.CheckFilled("status", in.Status); err != nil {
			return wire.DocInfo{}, err
		}
		return write(ctx, by, writeArgs{in.inDoc, wire.DocWrite{Status: wire.Set(in.Status), LastKnownRevision: in.LastKnownRevision}})
	})

	add(d, tool{
		name: "delete_plan", to: members, overwrites: true,
		about: "Delete a document. Its tasks stay, and a person can restore it.",
		args: listing{
			required: []string{"name"},
			unlisted: []string{"last_known_revision"},
		},
	}, func(ctx context.Context, by auth.Actor, in guarded) (wire.DocInfo, error) {
		ref, err := d.doc(ctx, by, in.inDoc)
		if err != nil {
			return wire.DocInfo{}, err
		}
		return d.app.Docs.Delete(ctx, by, ref, in.LastKnownRevision)
	})

	add(d, tool{
		name: "apply_plan", to: members,
		about: "Turn an approved document into tasks, or update them; none is doubled. Use dry_run to check a draft before review.",
		args:  listing{required: []string{"name"}},
	}, d.applyDoc)
}

type readArgs struct {
	inDoc
	paged
	Revision int `json:"revision" doc:"An earlier one."`
}

func (d *door) readDoc(ctx context.Context, by auth.Actor, in readArgs) (docPage, error) {
	ref, err := d.doc(ctx, by, in.inDoc)
	if err != nil {
		return docPage{}, err
	}
	doc, err := d.app.Docs.Get(ctx, by, ref)
	if err != nil {
		return docPage{}, err
	}
	return d.pageOfDoc(ctx, by, ref, doc, in.Revision, in.Cursor)
}

type applyArgs struct {
	inDoc
	DryRun bool `json:"dry_run" doc:"Only preview."`
}

func (d *door) applyDoc(ctx context.Context, by auth.Actor, in applyArgs) (appliedPage, error) {
	ref, err := d.doc(ctx, by, in.inDoc)
	if err != nil {
		return appliedPage{}, err
	}
	applied, err := d.app.Docs.Apply(ctx, by, ref, wire.DocApply{DryRun: in.DryRun})
	return appliedPageOf(applied), err
}
