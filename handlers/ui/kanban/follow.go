package kanban

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/views/card"
	views "github.com/planboard-dev/planboard/views/kanban"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

const (
	heartbeat  = 15 * time.Second
	renderWait = 20 * time.Second
	// farBehind is the number of events past which fetching the board again is cheaper than catching up.
	farBehind = 2000
)

// followBoard serves the board's socket. A browser is not told why a socket was refused, so its script
// asks the same URL plainly, and reads the status.
func (h handlers) followBoard(w http.ResponseWriter, r *door.Request) error {
	from, err := live.Position(r.Request)
	if err != nil {
		return err
	}
	follower, err := h.App.Feed.Follow(r.Context(), r.By, r.ID(), from)
	if err != nil {
		return err
	}
	if r.FromScript() {
		follower.Close()
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	arrangement := func() views.Arrangement { return readArrangement(r) }
	v := viewer{Door: h.Door, by: r.By, planID: r.ID(), follower: follower, arrangement: arrangement}
	return h.Sockets.Serve(w, r.Request, r.By, follower, v.pump)
}

// viewer is one browser's place in a plan's log.
type viewer struct {
	door.Door
	by       auth.Actor
	planID   string
	follower *feed.Follower
	// arrangement is read anew for each frame, since the reader's date may have changed.
	arrangement func() views.Arrangement
}

func (v viewer) pump(ctx context.Context, send func([]byte) error) error {
	head, toldCurrent := v.follower.Seq()+v.follower.Behind(), false
	for v.follower.Behind() <= farBehind {
		had := v.follower.Seq()
		if !toldCurrent && had >= head {
			if err := send([]byte(views.FrameCurrent)); err != nil {
				return err
			}
			toldCurrent = true
		}
		batch, err := v.next(ctx)
		if err != nil {
			return err
		}
		if batch == nil {
			toldCurrent = false // saying it again is the heartbeat
			continue
		}
		if slices.ContainsFunc(batch.After(had), changesPlan) {
			break
		}
		frame, err := v.frame(ctx, batch)
		if err != nil {
			return err
		}
		if err := send(frame); err != nil {
			return err
		}
	}
	return send([]byte(views.FrameRefresh))
}

// next returns no batch if the plan stays quiet until a heartbeat is due.
func (v viewer) next(ctx context.Context) (*feed.Batch, error) {
	waiting, stop := context.WithTimeout(ctx, heartbeat)
	defer stop()
	batch, err := v.follower.Next(waiting)
	if err != nil && waiting.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return batch, err
}

func changesPlan(entry feed.Entry) bool {
	return strings.HasPrefix(string(entry.Type), "plan.") || entry.Type == wire.TaskPurged
}

// frame is shared by the viewers who see the whole board. One with filters or lanes gets its own.
func (v viewer) frame(ctx context.Context, batch *feed.Batch) ([]byte, error) {
	a := v.arrangement()
	if len(a.Query) > 0 {
		return v.render(ctx, batch, a)
	}
	return batch.Rendered(func() ([]byte, error) { return v.render(ctx, batch, a) })
}

// render may be working for every viewer, so this one's leaving must not stop it.
func (v viewer) render(ctx context.Context, batch *feed.Batch, a views.Arrangement) ([]byte, error) {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), renderWait)
	defer stop()
	view, err := v.App.Queries.Cards(ctx, v.by, v.planID, a.Filter, touchedTasks(batch))
	if err != nil {
		return nil, err
	}
	return kit.Markup(kit.WithPrefix(ctx, v.Gate.Prefix()), views.CardsFrame(view, a, batch.Last(), card.Undo{}))
}

// touchedTasks includes the parent that a task has left, whose card counted it.
func touchedTasks(batch *feed.Batch) (ids []string) {
	for _, entry := range batch.Entries {
		ids = append(ids, entry.TaskID)
		var event struct {
			Was struct {
				ParentID string `json:"parent_id"`
			} `json:"was"`
		}
		if bytes.Contains(entry.JSON, []byte(`"parent_id"`)) && json.Unmarshal(entry.JSON, &event) == nil {
			ids = append(ids, event.Was.ParentID)
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}
