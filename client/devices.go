package client

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/wire"
)

// Devices lists where a person gets web push.
func (c *Client) Devices(ctx context.Context) (wire.Devices, error) {
	return call[wire.Devices](ctx, c, get("/devices", nil))
}

// AddDevice has a person's notices pushed to a subscription.
func (c *Client) AddDevice(ctx context.Context, in wire.NewDevice) (wire.Device, error) {
	return call[wire.Device](ctx, c, write(http.MethodPost, "/devices", in))
}

// TestDevices pushes a test to each of a person's devices, and returns them with any trouble.
func (c *Client) TestDevices(ctx context.Context) (wire.Devices, error) {
	return call[wire.Devices](ctx, c, write(http.MethodPost, "/devices/test", nil))
}

// RemoveDevice stops the pushes to a device.
func (c *Client) RemoveDevice(ctx context.Context, id string) error {
	_, err := c.send(ctx, write(http.MethodDelete, path("/devices/%s", id), nil))
	return err
}
