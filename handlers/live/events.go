package live

import (
	"context"
	"net/http"
	"strconv"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/wire"
)

// Events serves a plan's events to a program, one in each message.
func (s *Sockets) Events(w http.ResponseWriter, r *http.Request, by auth.Actor, planID string) error {
	from, err := Position(r)
	if err != nil {
		return err
	}
	follower, err := s.app.Feed.Follow(r.Context(), by, planID, from)
	if err != nil {
		return err
	}
	return s.Serve(w, r, by, follower, func(ctx context.Context, send func([]byte) error) error {
		for {
			had := follower.Seq()
			batch, err := follower.Next(ctx)
			if err != nil {
				return err
			}
			for _, entry := range batch.After(had) {
				if err := send(entry.JSON); err != nil {
					return err
				}
			}
		}
	})
}

// Position reads where a reader stands from the since and epoch parameters.
func Position(r *http.Request) (from feed.Position, err error) {
	query := r.URL.Query()
	if text := query.Get("since"); text != "" {
		since, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return from, fault.Invalid("since", "invalid_value", "must be a whole number: the seq of the last event that you have")
		}
		from.Since = wire.Set(since)
	}
	if text := query.Get("epoch"); text != "" {
		if from.Epoch, err = strconv.Atoi(text); err != nil {
			return from, fault.Invalid("epoch", "invalid_value", "must be a whole number: the plan's epoch")
		}
		from.Epoch = max(from.Epoch, 0)
	}
	return from, nil
}
