package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) findingRoutes() {
	s, a := section{d, "Finding"}, d.app

	type searchParams struct {
		wire.Search
		wire.Paging
	}
	handle(s, spec{"GET /search", "search", "Find tasks in every plan, newest first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *searchParams) (*answer[wire.List[wire.Hit]], error) {
			return reply(a.Search.Find(ctx, by, p.Search, p.Paging))
		})

	type similarParams struct {
		InPlan
		wire.SimilarQuery
	}
	handle(s, spec{"GET /plans/{id}/similar", "listSimilarTasks", "List likely duplicates of a title or a task, the likeliest first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *similarParams) (*answer[wire.List[wire.SimilarTask]], error) {
			similar, err := a.Search.Similar(ctx, by, p.ID, p.SimilarQuery)
			return reply(wire.List[wire.SimilarTask]{Items: similar}, err)
		})

	handle(s, spec{"GET /tasks/{id}/duplicates", "listDuplicates", "List the tasks that were closed as duplicates of a task", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InTask) (*taskList, error) {
			return reply(a.Queries.Duplicates(ctx, by, p.ID))
		})

	type triageParams struct {
		InPlan
		wire.Paging
	}
	handle(s, spec{"GET /plans/{id}/triage", "listTriage", "List the backlog, with the tasks from outside the team first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *triageParams) (*taskList, error) {
			return reply(a.Queries.Triage(ctx, by, p.ID, p.Paging))
		})

	handle(s, spec{"GET /me/tasks", "listMyTasks", "List the caller's unfinished tasks in every plan", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *wire.Paging) (*answer[wire.List[wire.Hit]], error) {
			return reply(a.Search.Assigned(ctx, by, *p))
		})

	handle(s, spec{"GET /inbox", "getInbox", "Read what needs the caller, in every plan", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *wire.InboxQuery) (*answer[wire.Inbox], error) {
			return reply(a.Inbox.Find(ctx, by, *p))
		})

	type itemParams struct {
		Item string `path:"item" doc:"The item's id."`
	}
	handle(s, spec{"DELETE /inbox/{item}", "dismissInboxItem", "Take an item out of the caller's own inbox", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *itemParams) (*none, error) {
			return &none{}, a.Inbox.Dismiss(ctx, by, p.Item)
		})

	handle(s, spec{"GET /plans/{id}/views", "listViews", "List a plan's saved views", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*answer[wire.List[wire.SavedView]], error) {
			return reply(a.Plans.Views(ctx, by, p.ID))
		})

	handleBody(s, spec{"POST /plans/{id}/views", "saveView", "Save a view", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.NewSavedView) (*answer[wire.SavedView], error) {
			return reply(a.Plans.SaveView(ctx, by, p.ID, in))
		})

	type viewParams struct {
		InPlan
		View string `path:"view" doc:"The view's id."`
	}
	handle(s, spec{"DELETE /plans/{id}/views/{view}", "deleteView", "Delete a saved view", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *viewParams) (*answer[wire.SavedView], error) {
			return reply(a.Plans.DeleteView(ctx, by, p.ID, p.View))
		})

	handle(s, spec{"GET /plans/{id}/visitors", "listVisitors", "List the people who are looking at a plan", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*answer[wire.List[wire.Visitor]], error) {
			return reply(a.Visits.Visitors(ctx, by, p.ID))
		})

	handleBody(s, spec{"PUT /plans/{id}/visit", "recordVisit", "Say where the caller is looking, and what they have seen", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.Visit) (*answer[wire.List[wire.Visitor]], error) {
			return reply(a.Visits.Record(ctx, by, p.ID, in))
		})

	handle(s, spec{"GET /plans/{id}/news", "getNews", "List the tasks that others changed since the caller's last visit", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*answer[wire.News], error) {
			return reply(a.Visits.News(ctx, by, p.ID))
		})

	type replayParams struct {
		InPlan
		Seq   int64 `query:"seq" minimum:"0" doc:"The event to stop after; the last by default."`
		Limit int   `query:"limit" default:"100" minimum:"1" maximum:"1000" doc:"How many tasks of each column."`
	}
	handle(s, spec{"GET /plans/{id}/replay", "replay", "Read a board as it stood after an event", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *replayParams) (*answer[wire.Moment], error) {
			return reply(a.Queries.Moment(ctx, by, p.ID, p.Seq, p.Limit))
		})
}
