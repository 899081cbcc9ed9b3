package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

// offeredModels returns those that a card may ask this runner for.
func (s Settings) offeredModels() []string {
	if s.Model == "" || slices.Contains(s.Models, s.Model) {
		return s.Models
	}
	return append([]string{s.Model}, s.Models...)
}

func (s Settings) checkModels() error {
	for _, name := range s.offeredModels() {
		if flag := "--models"; !wire.IsModelName(name) {
			if name == s.Model {
				flag = "--model"
			}
			return fmt.Errorf("%s takes a model's name, such as opus or openai/gpt-5, not %q", flag, name)
		}
	}
	chooses := func(arg string) bool { return arg == "-m" || arg == "--model" || strings.HasPrefix(arg, "--model=") }
	if len(s.offeredModels()) > 0 && slices.ContainsFunc(s.PresetArgs, chooses) {
		return errors.New("--model and --models choose the model, so leave it out of the preset's own arguments")
	}
	return nil
}

// modelIn returns the model that a preset's own arguments choose, or "".
func modelIn(args []string) string {
	for i, arg := range args {
		name, chooses := strings.CutPrefix(arg, "--model=")
		if (arg == "-m" || arg == "--model") && i+1 < len(args) {
			name, chooses = args[i+1], true
		}
		if chooses && wire.IsModelName(name) {
			return name
		}
	}
	return ""
}

// model returns the one that the card asks for, or else the runner's usual one, or "". The server cannot make it a name
// that the operator has not listed. A review is not the card's to choose for.
func (r *run) model() string {
	if r.Run.Kind != wire.RunReview && slices.Contains(r.offeredModels(), r.Task.Model) {
		return r.Task.Model
	}
	return r.Model
}

// spareOtherModels has a card wait alone when the model that it chose is refused, since the usual one may still be served.
func (r *run) spareOtherModels(end *ending) {
	if end.refused && r.Run.Kind == wire.RunWork && r.model() != r.Model {
		end.outcome, end.refused = wire.RateLimited, false
		end.reason += fmt.Sprintf("\n\nThe card asks for the model %s.", r.model())
	}
}

// presetArgs returns the operator's arguments for a preset, and the model if its program takes that as one.
func (r *run) presetArgs() []string {
	if model := r.model(); model != "" && r.preset.TakesModel() {
		return append([]string{"--model", model}, r.PresetArgs...)
	}
	return r.PresetArgs
}
