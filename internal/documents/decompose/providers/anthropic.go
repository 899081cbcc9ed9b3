package providers

import (
	"context"
	"errors"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/planboard-dev/planboard/internal/documents/decompose"
)

// maxTokens is required by the Messages API. It has room for the most tasks that may be asked for.
const maxTokens = 32_000

// claude uses the Messages API.
type claude struct{ endpoint }

func (m claude) Answer(ctx context.Context, question decompose.Question, write func(string)) error {
	options := []option.RequestOption{
		option.WithEnvironmentProduction(), option.WithHTTPClient(direct), option.WithMaxRetries(retries), option.WithoutOpenTelemetry(),
		// As raw JSON it keeps its order, in which the model then writes each task's fields.
		option.WithJSONSet("output_config.format.type", "json_schema"), option.WithJSONSet("output_config.format.schema", question.Schema),
	}
	if m.baseURL != "" {
		options = append(options, option.WithBaseURL(strings.TrimSuffix(strings.TrimRight(m.baseURL, "/"), "/v1"))) // the library adds it
	}
	if m.key != "" {
		options = append(options, option.WithAPIKey(m.key))
	}
	params := anthropic.MessageNewParams{Model: m.model, MaxTokens: maxTokens, System: []anthropic.TextBlockParam{{Text: question.Instructions}}}
	for i, turn := range question.Turns {
		if i%2 == 0 {
			params.Messages = append(params.Messages, anthropic.NewUserMessage(anthropic.NewTextBlock(turn)))
		} else {
			params.Messages = append(params.Messages, anthropic.NewAssistantMessage(anthropic.NewTextBlock(turn)))
		}
	}
	service := anthropic.NewMessageService(options...)
	stream := service.NewStreaming(ctx, params)
	defer stream.Close()
	var stop anthropic.StopReason
	for stream.Next() {
		switch event := stream.Current(); event.Type {
		case "content_block_delta":
			write(event.Delta.Text)
		case "message_delta":
			stop = event.Delta.StopReason
		}
	}
	if rejection, ok := errors.AsType[*anthropic.Error](stream.Err()); ok {
		return m.rejected(rejection.StatusCode, rejection.Message)
	}
	switch {
	case stream.Err() != nil || stop == "":
		return lost(stream.Err())
	case stop == anthropic.StopReasonRefusal:
		return errRefused()
	case stop == anthropic.StopReasonMaxTokens || stop == anthropic.StopReasonModelContextWindowExceeded:
		return errCutOff()
	}
	return nil
}
