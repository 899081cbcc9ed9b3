package board

import (
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// MaxInstructionsBytes bounds the standing instructions of an agent, and those of a plan.
const MaxInstructionsBytes = 16 << 10

// CleanInstructions returns standing instructions as they are stored.
func CleanInstructions(text string) (string, error) {
	return strings.TrimSpace(text), input.CheckText("instructions", text, MaxInstructionsBytes)
}

func cleanModel(field, name string) (string, error) {
	if name = strings.TrimSpace(name); name != "" && !wire.IsModelName(name) {
		return "", fault.Invalid(field, "invalid_value", "cannot be %s; give the name of a model that an agent offers, such as opus", say.Quote(name))
	}
	return name, nil
}

// CheckModelName accepts the model of a price, or of a run's usage.
func CheckModelName(name string) error {
	if !wire.IsModelName(name) {
		return fault.Invalid("model", "invalid_value", "cannot be %s; give a model's name with no spaces, such as opus or openai/gpt-5", say.Quote(name))
	}
	return nil
}

// CleanModels returns the models that an agent offers, each once.
func CleanModels(given []string) ([]string, error) {
	names, err := input.CleanNames("models", given)
	for _, name := range names {
		if _, err := cleanModel("models", name); err != nil {
			return nil, err
		}
	}
	return names, err
}

func (w Worker) lacksModel(task wire.Task) *Obstacle {
	if task.Model == "" || slices.Contains(w.Models, task.Model) {
		return nil
	}
	return &Obstacle{"missing_model", w.Name + " does not offer the model " + task.Model, "add it to that agent's models, or change the task's"}
}
