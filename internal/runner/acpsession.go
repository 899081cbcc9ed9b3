package runner

import (
	"errors"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/runner/acp"
	"github.com/planboard-dev/planboard/wire"
)

func (w *acpWorker) open() error {
	if err := w.agent.Initialize(w.talking); err != nil {
		return err
	}
	if err := w.openSession(); err != nil {
		return err
	}
	if err := w.chooseModel(); err != nil || w.Permissions == PermissionsAllow {
		return err
	}
	return w.agent.LeaveAutoMode(w.talking)
}

// chooseModel is for an agent whose program was not given the model as an argument.
func (w *acpWorker) chooseModel() error {
	model := w.model()
	if model == "" || w.preset.TakesModel() {
		return nil
	}
	err := w.agent.ChooseModel(w.talking, model)
	if errors.Is(err, acp.ErrNoChoiceOfModel) && w.ACP != "" { // the operator's own command may have read it
		w.note("The agent offers no choice of model, so it has %s only as PLANBOARD_MODEL.", model)
		return nil
	}
	return err
}

// openSession resumes the card's session if it can, and otherwise starts one.
func (w *acpWorker) openSession() error {
	place := acp.Place{
		Dir: w.workspace.Dir, URL: w.workersURL(), Token: w.Token, Program: w.program,
		Others: slices.Concat([]string{w.folder.Path(artifactsDir), w.folder.Path(inboxDir)}, w.workspace.GitDirs),
	}
	// Codex reads any folder, and runs no command if it cannot write to one that it is given.
	if w.sandbox != nil && w.preset.Program == "codex-acp" {
		place.Others = slices.DeleteFunc(place.Others, func(dir string) bool { return dir == w.folder.Path(inboxDir) })
	}
	if earlier := w.earlierSession(); earlier.ID != "" && w.agent.CanResume() {
		w.meter.Resume(earlier.Usage)
		w.resuming = true
		err := w.agent.Resume(w.talking, earlier.ID, place)
		if err == nil {
			w.resuming = false
			w.resumeSession(earlier.ID)
			return nil
		}
		if _, goesOn := errors.AsType[*acp.Error](err); !goesOn {
			return err
		}
		w.meter.Resume(wire.Usage{})
		w.session.Note = fmt.Sprintf("the agent was asked for it, and %v", err)
	}
	id, err := w.agent.NewSession(w.talking, place)
	if err != nil {
		return err
	}
	if !w.agent.CanResume() {
		id = ""
	}
	w.startSession(id)
	return nil
}
