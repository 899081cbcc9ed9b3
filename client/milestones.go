package client

import (
	"context"
	"iter"
	"net/http"

	"github.com/planboard-dev/planboard/wire"
)

// CreateMilestone adds a release or an iteration to a plan.
func (c *Client) CreateMilestone(ctx context.Context, planID string, milestone wire.NewMilestone) (wire.Milestone, error) {
	return call[wire.Milestone](ctx, c, write(http.MethodPost, path("/plans/%s/milestones", planID), milestone))
}

// Milestones lists a plan's milestones, open and closed, in the order of their dates.
func (c *Client) Milestones(ctx context.Context, planID string) iter.Seq2[wire.Milestone, error] {
	return pages[wire.Milestone](ctx, c, path("/plans/%s/milestones", planID), nil)
}

// Milestone reads a milestone. Here and below, it is given by id or name.
func (c *Client) Milestone(ctx context.Context, planID, milestone string) (wire.Milestone, error) {
	return call[wire.Milestone](ctx, c, get(path("/plans/%s/milestones/%s", planID, milestone), nil))
}

// BurnUp reads a milestone's scope and finished tasks, day by day.
func (c *Client) BurnUp(ctx context.Context, planID, milestone string) (wire.BurnUp, error) {
	return call[wire.BurnUp](ctx, c, get(path("/plans/%s/milestones/%s/burn-up", planID, milestone), nil))
}

// UpdateMilestone renames a milestone, or changes its dates.
func (c *Client) UpdateMilestone(ctx context.Context, planID, milestone string, patch wire.MilestonePatch) (wire.Milestone, error) {
	return call[wire.Milestone](ctx, c, write(http.MethodPatch, path("/plans/%s/milestones/%s", planID, milestone), patch))
}

// CloseMilestone closes a milestone, and carries its unfinished tasks over.
func (c *Client) CloseMilestone(ctx context.Context, planID, milestone string, closing wire.MilestoneClosing) (wire.Milestone, error) {
	return call[wire.Milestone](ctx, c, write(http.MethodPost, path("/plans/%s/milestones/%s/close", planID, milestone), closing))
}

// ReopenMilestone lets a closed milestone take tasks again. Those that were carried over stay where they are.
func (c *Client) ReopenMilestone(ctx context.Context, planID, milestone string) (wire.Milestone, error) {
	return call[wire.Milestone](ctx, c, write(http.MethodPost, path("/plans/%s/milestones/%s/reopen", planID, milestone), nil))
}

// DeleteMilestone deletes a milestone. Its tasks stay, with none.
func (c *Client) DeleteMilestone(ctx context.Context, planID, milestone string) (wire.Milestone, error) {
	return call[wire.Milestone](ctx, c, write(http.MethodDelete, path("/plans/%s/milestones/%s", planID, milestone), nil))
}
