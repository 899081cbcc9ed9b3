package settings

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/settings"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) addColumn(w http.ResponseWriter, r *door.Request) error {
	limit, err := door.ReadWholeNumber("wip_limit", r.Text("wip_limit"))
	if err == nil {
		in := wire.NewColumn{Name: r.Text("name"), Kind: wire.Kind(r.Text("kind")), WIPLimit: limit}
		_, err = h.App.Plans.AddColumn(r.Once(), r.By, r.ID(), in)
	}
	return h.answerSettings(w, r, views.FormNewColumn, err)
}

func (h handlers) updateColumn(w http.ResponseWriter, r *door.Request) error {
	if question := h.finishing(r); question != nil {
		return door.Ask(w, r, *question)
	}
	limit, err := door.ReadWholeNumber("wip_limit", r.Text("wip_limit"))
	if err == nil {
		_, err = h.App.Plans.UpdateColumn(r.Context(), r.By, r.ID(), r.Param("column"), wire.ColumnPatch{
			Name:     r.Edited("name"),
			Kind:     wire.Optional[wire.Kind]{Value: wire.Kind(r.Text("kind")), Given: r.Edited("kind").Given},
			WIPLimit: wire.Optional[int]{Value: limit, Given: r.Edited("wip_limit").Given},
		})
	}
	return h.answerSettings(w, r, r.Param("column"), err)
}

func (h handlers) moveColumn(w http.ResponseWriter, r *door.Request) error {
	patch := wire.ColumnPatch{After: r.Text("after"), Before: r.Text("before")}
	_, err := h.App.Plans.UpdateColumn(r.Context(), r.By, r.ID(), r.Param("column"), patch)
	return h.answerSettings(w, r, views.FormColumns, err)
}

func (h handlers) removeColumn(w http.ResponseWriter, r *door.Request) error {
	if question := h.finishing(r); question != nil {
		return door.Ask(w, r, *question)
	}
	_, err := h.App.Plans.RemoveColumn(r.Context(), r.By, r.ID(), r.Param("column"), r.Text("move_to"))
	return h.answerSettings(w, r, views.FormColumns, err)
}
