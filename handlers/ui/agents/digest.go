package agents

import (
	"net/http"
	"net/url"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	views "github.com/planboard-dev/planboard/views/agents"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showDigest(w http.ResponseWriter, r *door.Request) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	digest, err := h.App.Runs.Digest(r.Context(), r.By, plan.ID, input.WithZone(r.Query("since"), r.LocalNow()))
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.DigestPage(plan, digest, r.Query("since"), r.Query("stale") != ""))
}

// retryTasks unblocks just the cards that the page listed.
func (h handlers) retryTasks(w http.ResponseWriter, r *door.Request) error {
	route := "/plans/" + r.ID() + "/digest?since=" + url.QueryEscape(r.Text("since"))
	_, err := h.App.Tasks.Retry(r.Once(), r.By, r.ID(), wire.BulkRetry{TaskIDs: wire.Set(r.PostForm["id"])})
	if fault.Is(err, fault.KindConflict) || fault.Is(err, fault.KindInvalid) {
		return h.Redirect(w, route+"&stale=1")
	}
	if err != nil {
		return err
	}
	return h.Redirect(w, route)
}
