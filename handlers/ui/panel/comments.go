package panel

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/panel"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) comment(w http.ResponseWriter, r *door.Request) error {
	_, err := h.App.Tasks.Comment(r.Once(), r.By, r.Task(), wire.NewComment{Body: r.Text("body"), Interrupt: r.Text("interrupt") != ""})
	return h.answerPanel(w, r, views.FormComment, err)
}

func (h handlers) editComment(w http.ResponseWriter, r *door.Request) error {
	_, err := h.App.Tasks.EditComment(r.Context(), r.By, r.Param("comment"), wire.CommentPatch{Body: r.Text("body")})
	return h.answerPanel(w, r, views.CommentForm(r.Param("comment")), err)
}

func (h handlers) deleteComment(w http.ResponseWriter, r *door.Request) error {
	_, err := h.App.Tasks.DeleteComment(r.Once(), r.By, r.Param("comment"))
	return h.answerPanel(w, r, views.FormTask, err)
}
