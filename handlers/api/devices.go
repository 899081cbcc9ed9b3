package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) deviceRoutes(s section) {
	push := d.app.Push

	handle(s, spec{"GET /devices", "listDevices", "List where you get web push", http.StatusOK},
		func(ctx context.Context, by auth.Actor, _ *struct{}) (*answer[wire.Devices], error) {
			return reply(push.Devices(ctx, by))
		})
	handleBody(s, spec{"POST /devices", "addDevice", "Get web push on a device", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, _ *struct{}, in wire.NewDevice) (*answer[wire.Device], error) {
			return reply(push.Add(ctx, by, in))
		})
	handle(s, spec{"POST /devices/test", "testDevices", "Push a test to each of your devices", http.StatusOK},
		func(ctx context.Context, by auth.Actor, _ *struct{}) (*answer[wire.Devices], error) {
			return reply(push.Test(ctx, by))
		})
	handle(s, spec{"DELETE /devices/{id}", "removeDevice", "Stop the pushes to one of your devices", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *ByID) (*none, error) {
			return &none{}, push.Remove(ctx, by, p.ID)
		})
}
