package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) intakeRoutes() {
	s, intakes := section{d, "Intakes"}, d.app.Intakes

	handleBody(s, spec{"POST /plans/{id}/intakes", "createIntake", "Make an address that makes tasks; it is shown once", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.NewIntake) (*answer[wire.Intake], error) {
			return reply(intakes.Create(ctx, by, d.site(ctx), p.ID, in))
		})
	handle(s, spec{"GET /plans/{id}/intakes", "listIntakes", "List a plan's intakes", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*answer[wire.List[wire.Intake]], error) {
			return reply(intakes.List(ctx, by, p.ID))
		})

	type intakeParams struct {
		InPlan
		Intake string `path:"intake" doc:"The intake's id."`
	}
	handle(s, spec{"DELETE /plans/{id}/intakes/{intake}", "revokeIntake", "Revoke an intake's address", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *intakeParams) (*none, error) {
			return &none{}, intakes.Revoke(ctx, by, p.ID, p.Intake)
		})
}

func (d *door) recurringRoutes() {
	s, recurring := section{d, "Recurring tasks"}, d.app.Recurring

	handleBody(s, spec{"POST /plans/{id}/recurring", "createRecurring", "Have a task made on a schedule", http.StatusCreated}, inPlan(recurring.Create))
	handle(s, spec{"GET /plans/{id}/recurring", "listRecurring", "List a plan's recurring tasks, with their next dates", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*answer[wire.List[wire.Recurring]], error) {
			return reply(recurring.List(ctx, by, p.ID))
		})

	type recurringParams struct {
		InPlan
		Recurring string `path:"recurring" doc:"The recurring task's id."`
	}
	handleBody(s, spec{"PATCH /plans/{id}/recurring/{recurring}", "updateRecurring", "Edit, pause or resume a recurring task", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *recurringParams, in wire.RecurringPatch) (*answer[wire.Recurring], error) {
			return reply(recurring.Update(ctx, by, p.ID, p.Recurring, in))
		})
	handle(s, spec{"DELETE /plans/{id}/recurring/{recurring}", "deleteRecurring", "End a recurring task", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *recurringParams) (*none, error) {
			return &none{}, recurring.Delete(ctx, by, p.ID, p.Recurring)
		})
}
