package client

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/wire"
)

// Watchers lists who watches a task, and who gets its reviews first.
func (c *Client) Watchers(ctx context.Context, taskID string) (wire.Watchers, error) {
	return call[wire.Watchers](ctx, c, get(path("/tasks/%s/watchers", taskID), nil))
}

// WatchTask has a person told of a task's comments. person is an id, an email, a name, or "me".
func (c *Client) WatchTask(ctx context.Context, taskID, person string) (wire.Watcher, error) {
	return call[wire.Watcher](ctx, c, write(http.MethodPut, path("/tasks/%s/watchers/%s", taskID, person), nil))
}

// UnwatchTask stops that, until WatchTask is called again.
func (c *Client) UnwatchTask(ctx context.Context, taskID, person string) error {
	_, err := c.send(ctx, write(http.MethodDelete, path("/tasks/%s/watchers/%s", taskID, person), nil))
	return err
}

// Notifications reads what the caller is sent, and when.
func (c *Client) Notifications(ctx context.Context) (wire.Notifications, error) {
	return call[wire.Notifications](ctx, c, get("/profile/notifications", nil))
}

// UpdateNotifications chooses what the caller is sent, and when.
func (c *Client) UpdateNotifications(ctx context.Context, patch wire.NotificationsPatch) (wire.Notifications, error) {
	return call[wire.Notifications](ctx, c, write(http.MethodPatch, "/profile/notifications", patch))
}
