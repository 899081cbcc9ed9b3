package panel

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/access/auth"
	views "github.com/planboard-dev/planboard/views/panel"
	"github.com/planboard-dev/planboard/wire"
)

// transferring makes the handler of a copy or a move, which ends at the card in the other plan.
func (h handlers) transferring(do func(context.Context, auth.Actor, string, wire.Transfer) (wire.Task, error)) door.Handler {
	return func(w http.ResponseWriter, r *door.Request) error {
		task, err := do(r.Once(), r.By, r.ID(), wire.Transfer{PlanID: r.Text("plan_id")})
		if err != nil {
			return h.answerPanel(w, r, views.FormTask, err)
		}
		return h.Redirect(w, "/tasks/"+task.ID)
	}
}
