package client

import (
	"context"
	"iter"
	"net/http"

	"github.com/planboard-dev/planboard/wire"
)

// CreateShare makes a read-only live view that needs no sign-in. Only this answer holds its URL.
func (c *Client) CreateShare(ctx context.Context, planID string, share wire.NewShare) (wire.Share, error) {
	return call[wire.Share](ctx, c, write(http.MethodPost, path("/plans/%s/shares", planID), share))
}

// Shares lists the shares that cover a plan.
func (c *Client) Shares(ctx context.Context, planID string) iter.Seq2[wire.Share, error] {
	return pages[wire.Share](ctx, c, path("/plans/%s/shares", planID), nil)
}

// UpdateShare changes what a share shows. Its link stays, and its open pages follow within two seconds.
func (c *Client) UpdateShare(ctx context.Context, id string, patch wire.SharePatch) (wire.Share, error) {
	return call[wire.Share](ctx, c, write(http.MethodPatch, path("/shares/%s", id), patch))
}

// RevokeShare stops a share from working, and closes its sockets.
func (c *Client) RevokeShare(ctx context.Context, id string) error {
	_, err := c.send(ctx, write(http.MethodDelete, path("/shares/%s", id), nil))
	return err
}

// Charts returns a plan's numbers over its last days, or over 30 for 0.
func (c *Client) Charts(ctx context.Context, planID string, days int) (wire.Charts, error) {
	return call[wire.Charts](ctx, c, get(path("/plans/%s/charts", planID), query(map[string]string{"days": positive(days)})))
}

// Overview lists where each plan's tasks stand.
func (c *Client) Overview(ctx context.Context) iter.Seq2[wire.PlanSummary, error] {
	return pages[wire.PlanSummary](ctx, c, "/overview", nil)
}
