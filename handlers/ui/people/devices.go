package people

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/people"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showDevices(w http.ResponseWriter, r *door.Request) error {
	return h.renderDevices(w, r, nil)
}

func (h handlers) renderDevices(w http.ResponseWriter, r *door.Request, refused error) error {
	devices, err := h.App.Push.Devices(r.Context(), r.By)
	if err != nil {
		return err
	}
	refusal, status := h.Outcome(w, r, "", refused)
	return door.Render(w, r, status, views.Devices(devices, refusal, r.Query("tested") != ""))
}

func (h handlers) answerDevices(w http.ResponseWriter, r *door.Request, query string, refused error) error {
	if refused != nil {
		return h.renderDevices(w, r, refused)
	}
	return h.Redirect(w, "/devices"+query)
}

func (h handlers) addDevice(w http.ResponseWriter, r *door.Request) error {
	_, err := h.App.Push.Add(r.Context(), r.By, wire.NewDevice{
		Endpoint: r.Text("endpoint"), Keys: wire.PushKeys{P256DH: r.Text("p256dh"), Auth: r.Text("auth")}, Name: views.BrowserName(r.UserAgent()),
	})
	return h.answerDevices(w, r, "", err)
}

func (h handlers) removeDevice(w http.ResponseWriter, r *door.Request) error {
	if err := h.App.Push.Remove(r.Context(), r.By, r.ID()); err != nil {
		return err
	}
	return h.Redirect(w, "/devices")
}

func (h handlers) testDevices(w http.ResponseWriter, r *door.Request) error {
	_, err := h.App.Push.Test(r.Context(), r.By)
	return h.answerDevices(w, r, "?tested=true", err)
}
