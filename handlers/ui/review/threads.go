package review

import (
	"encoding/json"
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/internal/review/threads"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) reply(w http.ResponseWriter, r *door.Request) error {
	if _, err := h.App.Review.Reply(r.Once(), r.By, r.ID(), wire.NewReply{Body: r.Text("body")}); err != nil {
		return err
	}
	return h.answerThread(w, r)
}

func (h handlers) resolve(w http.ResponseWriter, r *door.Request) error {
	if _, err := h.App.Review.Resolve(r.Context(), r.By, r.ID(), wire.ThreadPatch{Resolved: wire.Set(r.Text("resolved") == "true")}); err != nil {
		return err
	}
	return h.answerThread(w, r)
}

// answerThread sends a script nothing, since it asks for the page's state next.
func (h handlers) answerThread(w http.ResponseWriter, r *door.Request) error {
	if r.FromScript() {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	thread, err := h.App.Review.Thread(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	return h.Redirect(w, pageOf(thread.TaskID)+"#thread-"+thread.ID)
}

// place is patch.Place, as a script has it.
type place struct {
	Path  string    `json:"path"`
	Side  wire.Side `json:"side"`
	First int       `json:"first"`
	Last  int       `json:"last"`
}

// followPlaces tells a script where the lines of its unsent comments are in other work: null for those that have changed.
func (h handlers) followPlaces(w http.ResponseWriter, r *door.Request) error {
	var given []place
	if json.Unmarshal([]byte(r.Text("places")), &given) != nil || len(given) > threads.MaxAtOnce {
		return door.ErrDamagedForm()
	}
	before := make([]patch.Place, len(given))
	for i, p := range given {
		before[i] = patch.Place(p)
	}
	found, err := h.App.Review.Follow(r.Context(), r.By, r.ID(), r.Text("from"), r.Text("to"), before)
	if err != nil {
		return err
	}
	after := make([]*place, len(found))
	for i, p := range found {
		after[i] = (*place)(p)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(after) // the reader has gone
	return nil
}
