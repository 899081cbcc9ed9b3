package plans

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/plans"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showUndoImport(w http.ResponseWriter, r *door.Request) error {
	return h.previewUndo(w, r, http.StatusOK, "")
}

func (h handlers) previewUndo(w http.ResponseWriter, r *door.Request, status int, refusal string) error {
	preview, err := h.App.Imports.Undo(r.Context(), r.By, r.ID(), r.Param("import"), wire.ImportUndo{DryRun: true})
	if fault.Is(err, fault.KindConflict) {
		refusal = kit.Sentence(fault.From(err))
	} else if err != nil {
		return err
	}
	return h.renderUndo(w, r, status, preview, refusal)
}

func (h handlers) undoImport(w http.ResponseWriter, r *door.Request) error {
	undone, err := h.App.Imports.Undo(r.Once(), r.By, r.ID(), r.Param("import"), wire.ImportUndo{SkipChanged: r.Text("skip_changed") != ""})
	if fault.Is(err, fault.KindConflict) {
		return h.previewUndo(w, r, http.StatusConflict, "Nothing was undone, since the board has changed. This is what can go back now.")
	}
	if err != nil {
		return err
	}
	return h.renderUndo(w, r, http.StatusOK, undone, "")
}

func (h handlers) renderUndo(w http.ResponseWriter, r *door.Request, status int, undone wire.UndoneImport, refusal string) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	return door.Render(w, r, status, views.UndoImport(plan, undone, refusal))
}
