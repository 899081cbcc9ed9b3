package providers

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/planboard-dev/planboard/internal/documents/decompose"
)

const openAIURL = "https://api.openai.com/v1"

// openAI uses Chat Completions, which Ollama and llama.cpp serve too.
type openAI struct{ endpoint }

func newOpenAI(e endpoint) openAI {
	e.url = e.url.JoinPath("chat/completions")
	return openAI{e}
}

type chatRequest struct {
	Model          string            `json:"model"`
	Messages       []message[string] `json:"messages"`
	ResponseFormat responseFormat    `json:"response_format"`
	Stream         bool              `json:"stream"`
}

type responseFormat struct {
	Type       string      `json:"type"`
	JSONSchema namedSchema `json:"json_schema"`
}

type namedSchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

type chatChunk struct {
	Choices []struct {
		Delta struct {
			Content string `json:"content"`
			Refusal string `json:"refusal"`
		} `json:"delta"`
		FinishReason string `json:"finish_reason"`
	} `json:"choices"`
}

func (m openAI) Answer(ctx context.Context, question decompose.Question, write func(string)) error {
	instructions := message[string]{Role: "system", Content: question.Instructions}
	turns := conversation(question.Turns, func(text string) string { return text })
	request := chatRequest{
		Model:          m.model,
		Messages:       slices.Insert(turns, 0, instructions),
		ResponseFormat: responseFormat{Type: "json_schema", JSONSchema: namedSchema{Name: "tasks", Strict: true, Schema: question.Schema}},
		Stream:         true,
	}
	var finishReason string
	var refused bool
	err := stream(ctx, m.endpoint, request, func(chunk chatChunk) {
		for _, choice := range chunk.Choices {
			write(choice.Delta.Content)
			finishReason = cmp.Or(choice.FinishReason, finishReason)
			refused = refused || choice.Delta.Refusal != ""
		}
	})
	switch {
	case err != nil:
		return err
	case finishReason == "":
		return errBroken()
	case refused || finishReason == "content_filter":
		return errRefused()
	case finishReason == "length":
		return errCutOff()
	}
	return nil
}
