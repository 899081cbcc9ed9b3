package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

// InMilestone is the path of a route under one milestone.
type InMilestone struct {
	InPlan
	Milestone string `path:"milestone" doc:"The milestone's id or name."`
}

func (d *door) milestoneRoutes() {
	s, milestones := section{d, "Milestones"}, d.app.Milestones
	type one = answer[wire.Milestone]

	handleBody(s, spec{"POST /plans/{id}/milestones", "createMilestone", "Add a release or an iteration", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.NewMilestone) (*one, error) {
			return reply(milestones.Create(ctx, by, p.ID, in))
		})

	type planPage struct {
		InPlan
		wire.Paging
	}
	handle(s, spec{"GET /plans/{id}/milestones", "listMilestones", "List a plan's milestones, open and closed, by their dates", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *planPage) (*answer[wire.List[wire.Milestone]], error) {
			return reply(milestones.List(ctx, by, p.ID, p.Paging))
		})

	handle(s, spec{"GET /plans/{id}/milestones/{milestone}", "getMilestone", "Read a milestone", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InMilestone) (*one, error) {
			return reply(milestones.Get(ctx, by, p.ID, p.Milestone))
		})

	handle(s, spec{"GET /plans/{id}/milestones/{milestone}/burn-up", "getBurnUp", "Read a milestone's scope and finished tasks, day by day", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InMilestone) (*answer[wire.BurnUp], error) {
			return reply(milestones.BurnUp(ctx, by, p.ID, p.Milestone))
		})

	handleBody(s, spec{"PATCH /plans/{id}/milestones/{milestone}", "updateMilestone", "Rename a milestone, or change its dates", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InMilestone, in wire.MilestonePatch) (*one, error) {
			return reply(milestones.Update(ctx, by, p.ID, p.Milestone, in))
		})

	handleBody(s, spec{"POST /plans/{id}/milestones/{milestone}/close", "closeMilestone", "Close a milestone, and carry its unfinished tasks over", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InMilestone, in wire.MilestoneClosing) (*one, error) {
			return reply(milestones.Close(ctx, by, p.ID, p.Milestone, in))
		})

	handle(s, spec{"POST /plans/{id}/milestones/{milestone}/reopen", "reopenMilestone", "Let a closed milestone take tasks again", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InMilestone) (*one, error) {
			return reply(milestones.Reopen(ctx, by, p.ID, p.Milestone))
		})

	handle(s, spec{"DELETE /plans/{id}/milestones/{milestone}", "deleteMilestone", "Delete a milestone, and leave its tasks with none", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InMilestone) (*one, error) {
			return reply(milestones.Delete(ctx, by, p.ID, p.Milestone))
		})
}
