package push

import (
	"context"

	"github.com/planboard-dev/planboard/internal/notify"
	"github.com/planboard-dev/planboard/wire"
)

// Channel returns web push as a way to notify people.
func (s *Service) Channel() notify.Channel { return channel{s} }

type channel struct{ push *Service }

func (channel) Name() string { return wire.ChannelPush }

func (channel) Audience() string { return `SELECT person_id FROM push_devices WHERE ` + signedIn }

func (c channel) Send(ctx context.Context, to notify.Person, m notify.Message) error {
	return c.push.Send(ctx, to.ID, Notice{Title: m.Title, Body: m.Text, Path: m.Path, Tag: m.Tag})
}
