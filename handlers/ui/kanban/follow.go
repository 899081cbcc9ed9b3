package kanban

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/views/card"
	views "github.com/planboard-dev/planboard/views/kanban"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

const (
	heartbeat = 15 * time.Second
	// farBehind is the number of events past which fetching the board again is cheaper than catching up.
	farBehind = 2000
)

// followBoard serves the board's socket. A page that cannot open one polls the same URL.
func (h handlers) followBoard(w http.ResponseWriter, r *door.Request) error {
	from, err := live.Position(r.Request)
	if err != nil {
		return err
	}
	follower, err := h.App.Feed.Follow(r.Context(), r.By, r.ID(), from)
	if err != nil {
		return err
	}
	v := &viewer{Door: h.Door, by: r.By, follower: follower, arrangement: readArrangement(r), today: r.Today}
	if r.FromScript() {
		defer follower.Close()
		return v.answerPoll(w, r)
	}
	return h.Sockets.Serve(w, r.Request, r.By, follower, v.pump)
}

// viewer is one browser's place in a plan's log.
type viewer struct {
	door.Door
	by          auth.Actor
	follower    *feed.Follower
	arrangement views.Arrangement
	// today is asked for each frame, since the reader's date may have changed.
	today func() string
}

var (
	errOutdated = errors.New("the browser must fetch the whole board")
	errQuiet    = errors.New("a heartbeat is due")
)

func (v *viewer) pump(ctx context.Context, send func([]byte) error) error {
	err := v.catchUp(ctx, send)
	for err == nil {
		err = v.sendNext(ctx, send)
	}
	if errors.Is(err, errOutdated) {
		return send([]byte(views.FrameRefresh))
	}
	return err
}

// answerPoll sends the frames that a new socket would get at once.
func (v *viewer) answerPoll(w http.ResponseWriter, r *door.Request) error {
	role, err := live.Role(r.Request)
	if err != nil {
		return err
	}
	if err := r.By.Can(cmp.Or(role, wire.RoleViewer), r.ID()); err != nil {
		return err
	}
	var frames strings.Builder
	err = v.catchUp(r.Context(), func(frame []byte) error {
		_, err := frames.Write(frame)
		return err
	})
	if errors.Is(err, errOutdated) {
		frames.WriteString(views.FrameRefresh)
	} else if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.PolledFrames(frames.String(), v.follower.Seq()))
}

// catchUp sends what the browser has missed, and tells it that it is current.
func (v *viewer) catchUp(ctx context.Context, send func([]byte) error) error {
	for head := v.follower.Seq() + v.follower.Behind(); v.follower.Seq() < head; {
		if err := v.sendNext(ctx, send); err != nil {
			return err
		}
	}
	return send([]byte(views.FrameCurrent))
}

// sendNext sends the next frame of cards or, if the plan stays quiet, a heartbeat.
func (v *viewer) sendNext(ctx context.Context, send func([]byte) error) error {
	if v.follower.Behind() > farBehind {
		return errOutdated
	}
	v.arrangement.Filter.Today = v.today()
	had := v.follower.Seq()
	waiting, stop := context.WithTimeoutCause(ctx, heartbeat, errQuiet)
	defer stop()
	frame, err := v.follower.NextRendered(waiting, v.arrangement.Key(), v.render)
	switch {
	case ctx.Err() != nil:
		return fault.Unavailable(ctx.Err()) // the browser has gone, or the socket says why it ends
	case errors.Is(err, errQuiet):
		return send([]byte(views.FrameCurrent))
	case err != nil:
		return err
	case slices.ContainsFunc(frame.After(had), changesPlan):
		return errOutdated
	}
	return send(frame.Text)
}

func changesPlan(entry feed.Entry) bool {
	subject, _, _ := strings.Cut(string(entry.Type), ".")
	return subject == "plan" || subject == "milestone" || entry.Type == wire.TaskPurged
}

// render draws the cards for all who have this arrangement, so nothing in it may depend on who the viewer is.
func (v *viewer) render(ctx context.Context, batch *feed.Batch) ([]byte, error) {
	view, err := v.App.Queries.Cards(ctx, v.by, v.follower.PlanID(), v.arrangement.Filter, touchedTasks(batch))
	if err != nil {
		return nil, err
	}
	return kit.Markup(kit.WithPrefix(ctx, v.Gate.Prefix()), views.CardsFrame(view, v.arrangement, batch.Last(), card.Undo{}))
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
