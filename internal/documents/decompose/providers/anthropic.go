package providers

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/planboard-dev/planboard/internal/documents/decompose"
)

const (
	anthropicURL     = "https://api.anthropic.com"
	anthropicVersion = "2026-10-21"
	// maxTokens is required by the Messages API. It has room for the most tasks that may be asked for.
	maxTokens = 32_000
)

// anthropic uses the Messages API.
type anthropic struct{ endpoint }

func newAnthropic(e endpoint) anthropic {
	// A base URL works with or without the /v1 that the path adds.
	e.url.Path = strings.TrimSuffix(strings.TrimRight(e.url.Path, "/"), "/v1")
	e.url = e.url.JoinPath("v1/messages")
	e.header.Set("Anthropic-Version", anthropicVersion)
	return anthropic{e}
}

type messagesRequest struct {
	Model        string                 `json:"model"`
	MaxTokens    int                    `json:"max_tokens"`
	System       []textBlock            `json:"system"`
	Messages     []message[[]textBlock] `json:"messages"`
	OutputConfig outputConfig           `json:"output_config"`
	Stream       bool                   `json:"stream"`
}

type textBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type outputConfig struct {
	Format outputFormat `json:"format"`
}

type outputFormat struct {
	Type string `json:"type"`
	// Schema stays raw JSON to keep its order, in which the model then writes each task's fields.
	Schema json.RawMessage `json:"schema"`
}

type messagesEvent struct {
	Type  string `json:"type"`
	Delta struct {
		Text       string `json:"text"`
		StopReason string `json:"stop_reason"`
	} `json:"delta"`
}

func (m anthropic) Answer(ctx context.Context, question decompose.Question, write func(string)) error {
	request := messagesRequest{
		Model:        m.model,
		MaxTokens:    maxTokens,
		System:       textBlocks(question.Instructions),
		Messages:     conversation(question.Turns, textBlocks),
		OutputConfig: outputConfig{outputFormat{Type: "json_schema", Schema: question.Schema}},
		Stream:       true,
	}
	var stopReason string
	err := stream(ctx, m.endpoint, request, func(event messagesEvent) {
		switch event.Type {
		case "content_block_delta":
			write(event.Delta.Text)
		case "message_delta":
			stopReason = cmp.Or(event.Delta.StopReason, stopReason)
		}
	})
	if err != nil {
		return err
	}
	switch stopReason {
	case "":
		return errBroken()
	case "refusal":
		return errRefused()
	case "max_tokens", "model_context_window_exceeded":
		return errCutOff()
	}
	return nil
}

func textBlocks(text string) []textBlock { return []textBlock{{Type: "text", Text: text}} }
