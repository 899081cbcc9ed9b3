// Package decompose has a model break a goal or a task down, checks what it answers, and stores that as
// a draft document. Package providers speaks to the models.
package decompose

import (
	"context"
	"encoding/json"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
)

// Model answers a conversation with JSON that follows a schema.
type Model interface {
	// Name is how people know it, such as openai/NAME.
	Name() string
	// Answer gives each piece of the answer to write as it arrives. An error that is a fault is for the
	// user, and holds no key.
	Answer(ctx context.Context, question Question, write func(piece string)) error
}

// Question is a conversation for a model to go on with.
type Question struct {
	Instructions string
	// Turns alternate between the user and the model, and both start and end with the user.
	Turns  []string
	Schema json.RawMessage
}

// Settings say which model to ask, if any, and for how long in all.
type Settings struct {
	Model   Model
	Timeout time.Duration
}

// HowToSetAModel is what someone is told when there is none.
const HowToSetAModel = "start the server with --model anthropic/NAME or --model openai/NAME and the key in PLANBOARD_MODEL_KEY; " +
	"for Ollama or llama.cpp, use openai/NAME with --model-url"

func errNoModel() error {
	return fault.Conflict("no_model", "no model is set; %s. Or have an agent write the plan: add a card with planning set", HowToSetAModel)
}
