package panel

import (
	"encoding/json"
	"io"
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/views/kit/terminal"
)

// showLog sends a script a run's output from an offset, and anyone else all of it as plain text.
func (h handlers) showLog(w http.ResponseWriter, r *door.Request) error {
	log, err := h.App.Runs.Log(r.Context(), r.By, r.ID(), queryNumber(r, "offset"), 0)
	if err != nil {
		return err
	}
	if !r.FromScript() {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, terminal.Plain(log.Text)) // the reader has gone
		return nil
	}
	if !log.Ended {
		// A control code that is cut in two is read again, once the rest of it has come.
		held := terminal.Unfinished(log.Text)
		log.Text, log.Next = log.Text[:len(log.Text)-held], log.Next-int64(held)
	}
	log.Text = terminal.Plain(log.Text)
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(log) // the reader has gone
	return nil
}
