package signin

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/signin"
)

func (h handlers) showSetup(w http.ResponseWriter, r *door.Request) error {
	if err := h.App.Auth.CheckSetupCode(r.Context(), r.Query("code")); err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Setup(r.Query("code"), kit.Refusal{}))
}

func (h handlers) setUp(w http.ResponseWriter, r *door.Request) error {
	person := auth.NewPerson{Name: r.Text("name"), Email: r.Text("email"), Password: r.Text("password")}
	session, err := h.App.Auth.SetUp(r.Context(), r.Text("code"), person, r.Visit())
	if err != nil {
		refusal, status := h.Refuse(w, r, "", err)
		return door.Render(w, r, status, views.Setup(r.Text("code"), refusal))
	}
	h.Gate.SetSession(w, r.Request, session)
	return h.Redirect(w, "/")
}
