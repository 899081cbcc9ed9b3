package providers

import (
	"cmp"
	"context"
	"errors"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/planboard-dev/planboard/internal/documents/decompose"
)

// openAI uses Chat Completions, which Ollama and llama.cpp serve too.
type openAI struct{ endpoint }

func (m openAI) Answer(ctx context.Context, question decompose.Question, write func(string)) error {
	options := []option.RequestOption{option.WithEnvironmentProduction(), option.WithHTTPClient(direct), option.WithMaxRetries(retries)}
	if m.baseURL != "" {
		options = append(options, option.WithBaseURL(m.baseURL))
	}
	if m.key != "" {
		options = append(options, option.WithAPIKey(m.key))
	}
	messages := []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(question.Instructions)}
	for i, turn := range question.Turns {
		if i%2 == 0 {
			messages = append(messages, openai.UserMessage(turn))
		} else {
			messages = append(messages, openai.AssistantMessage(turn))
		}
	}
	service := openai.NewChatCompletionService(options...)
	stream := service.NewStreaming(ctx, openai.ChatCompletionNewParams{
		Model: m.model, Messages: messages,
		ResponseFormat: openai.ChatCompletionNewParamsResponseFormatUnion{OfJSONSchema: &openai.ResponseFormatJSONSchemaParam{
			JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{Name: "tasks", Strict: openai.Bool(true), Schema: question.Schema},
		}},
	})
	defer stream.Close()
	var finish string
	var refused bool
	for stream.Next() {
		for _, choice := range stream.Current().Choices {
			write(choice.Delta.Content)
			finish, refused = cmp.Or(choice.FinishReason, finish), refused || choice.Delta.Refusal != ""
		}
	}
	if rejection, ok := errors.AsType[*openai.Error](stream.Err()); ok {
		return m.rejected(rejection.StatusCode, rejection.Message)
	}
	switch {
	case stream.Err() != nil || finish == "":
		return lost(stream.Err())
	case refused || finish == "content_filter":
		return errRefused()
	case finish == "length":
		return errCutOff()
	}
	return nil
}
