package client

import (
	"context"
	"iter"
	"net/http"

	"github.com/planboard-dev/planboard/wire"
)

// CreateIntake makes an address that makes tasks. The address is in this answer alone.
func (c *Client) CreateIntake(ctx context.Context, planID string, in wire.NewIntake) (wire.Intake, error) {
	return call[wire.Intake](ctx, c, write(http.MethodPost, path("/plans/%s/intakes", planID), in))
}

// Intakes lists a plan's intakes.
func (c *Client) Intakes(ctx context.Context, planID string) iter.Seq2[wire.Intake, error] {
	return pages[wire.Intake](ctx, c, path("/plans/%s/intakes", planID), nil)
}

// RevokeIntake ends an intake for good.
func (c *Client) RevokeIntake(ctx context.Context, planID, id string) error {
	_, err := c.send(ctx, write(http.MethodDelete, path("/plans/%s/intakes/%s", planID, id), nil))
	return err
}

// CreateRecurring has a task made on a schedule.
func (c *Client) CreateRecurring(ctx context.Context, planID string, in wire.NewRecurring) (wire.Recurring, error) {
	return call[wire.Recurring](ctx, c, write(http.MethodPost, path("/plans/%s/recurring", planID), in))
}

// Recurring lists a plan's recurring tasks.
func (c *Client) Recurring(ctx context.Context, planID string) iter.Seq2[wire.Recurring, error] {
	return pages[wire.Recurring](ctx, c, path("/plans/%s/recurring", planID), nil)
}

// UpdateRecurring edits, pauses or resumes a recurring task.
func (c *Client) UpdateRecurring(ctx context.Context, planID, id string, patch wire.RecurringPatch) (wire.Recurring, error) {
	return call[wire.Recurring](ctx, c, write(http.MethodPatch, path("/plans/%s/recurring/%s", planID, id), patch))
}

// DeleteRecurring ends a recurring task.
func (c *Client) DeleteRecurring(ctx context.Context, planID, id string) error {
	_, err := c.send(ctx, write(http.MethodDelete, path("/plans/%s/recurring/%s", planID, id), nil))
	return err
}
