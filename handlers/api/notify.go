package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) notifyRoutes() {
	s, a := section{d, "Notifications"}, d.app

	handle(s, spec{"GET /tasks/{id}/watchers", "listWatchers", "List who watches a task, and who gets its reviews first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *ByID) (*answer[wire.Watchers], error) {
			return reply(a.Watch.List(ctx, by, p.ID))
		})

	type watcherParams struct {
		ByID
		Person string `path:"person" doc:"Their id, email or name, or me."`
	}
	handle(s, spec{"PUT /tasks/{id}/watchers/{person}", "watchTask", "Have a person watch a task", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *watcherParams) (*answer[wire.Watcher], error) {
			return reply(a.Watch.Start(ctx, by, p.ID, p.Person))
		})

	handle(s, spec{"DELETE /tasks/{id}/watchers/{person}", "unwatchTask", "Stop a person's watching of a task, for good", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *watcherParams) (*none, error) {
			return &none{}, a.Watch.Stop(ctx, by, p.ID, p.Person)
		})

	handle(s, spec{"GET /profile/notifications", "getNotifications", "Read what you are sent, and when", http.StatusOK},
		func(ctx context.Context, by auth.Actor, _ *none) (*answer[wire.Notifications], error) {
			return reply(a.Notify.Settings(ctx, by))
		})

	handleBody(s, spec{"PATCH /profile/notifications", "updateNotifications", "Choose what you are sent, and when", http.StatusOK},
		func(ctx context.Context, by auth.Actor, _ *none, in wire.NotificationsPatch) (*answer[wire.Notifications], error) {
			return reply(a.Notify.Update(ctx, by, in))
		})
}
