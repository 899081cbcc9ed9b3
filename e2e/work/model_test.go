//go:build linux && presets

package work_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// toolCall is one turn of a scripted model.
type toolCall struct {
	namespace, name string
	input           string // a JSON object, or free text for a tool that takes that
}

// scriptedModel answers Anthropic's Messages API and OpenAI's Responses API. It makes the calls in order, one for
// each result that it has been sent, and then says that it has finished.
func scriptedModel(t *testing.T, calls []toolCall) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var request struct{ Tools []json.RawMessage }
		_ = json.Unmarshal(body, &request)
		turn := strings.Count(string(body), `"type":"tool_result"`) + strings.Count(string(body), `_call_output"`)
		var call toolCall
		if len(request.Tools) > 0 && turn < len(calls) { // a request with no tools asks for a title or the like
			call = calls[turn]
		}
		streamCall(w, r, turn, call)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// streamCall answers in the format of the API that was asked. A call with no name is a message.
func streamCall(w http.ResponseWriter, r *http.Request, turn int, call toolCall) {
	w.Header().Set("Content-Type", "text/event-stream")
	switch {
	case strings.HasSuffix(r.URL.Path, "/messages"):
		streamMessage(w, turn, call)
	case strings.HasSuffix(r.URL.Path, "/responses"):
		streamResponse(w, turn, call)
	case strings.HasSuffix(r.URL.Path, "/chat/completions"):
		streamCompletion(w, turn, call)
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		streamContent(w, call)
	default:
		http.NotFound(w, r)
	}
}

// refusingModel gives every request one answer.
func refusingModel(t *testing.T, status int, body string) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if status == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", "3000")
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func sendEvent(w io.Writer, kind, fields string, args ...any) {
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fmt.Sprintf(fields, args...))
}

func streamMessage(w io.Writer, turn int, call toolCall) {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"Finished."}`, "end_turn"
	if call.name != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, turn, call.name)
		delta, stop = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, call.input), "tool_use"
	}
	sendEvent(w, "message_start", `,"message":{"id":"msg_%d","type":"message","role":"assistant","model":"claude-sonnet-4-5",`+
		`"content":[],"usage":{"input_tokens":100,"output_tokens":1}}`, turn)
	sendEvent(w, "content_block_start", `,"index":0,"content_block":%s`, block)
	sendEvent(w, "content_block_delta", `,"index":0,"delta":%s`, delta)
	sendEvent(w, "content_block_stop", `,"index":0`)
	sendEvent(w, "message_delta", `,"delta":{"stop_reason":%q},"usage":{"output_tokens":10}`, stop)
	sendEvent(w, "message_stop", "")
}

func streamResponse(w io.Writer, turn int, call toolCall) {
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Finished."}]}`
	if call.name != "" {
		kind, field := "custom_tool_call", "input"
		if json.Valid([]byte(call.input)) {
			kind, field = "function_call", "arguments"
		}
		namespace := "null"
		if call.namespace != "" {
			namespace = fmt.Sprintf("%q", call.namespace)
		}
		item = fmt.Sprintf(`{"type":%q,"call_id":"call_%d","namespace":%s,"name":%q,%q:%q}`, kind, turn, namespace, call.name, field, call.input)
	}
	sendEvent(w, "response.created", `,"response":{"id":"resp_%d"}`, turn)
	sendEvent(w, "response.output_item.done", `,"item":%s`, item)
	sendEvent(w, "response.completed", `,"response":{"id":"resp_%d","usage":{"input_tokens":100,"output_tokens":10,"total_tokens":110}}`, turn)
}

func streamCompletion(w io.Writer, turn int, call toolCall) {
	delta, stop := `"content":"Finished."`, "stop"
	if call.name != "" {
		delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%q,"arguments":%q}}]`, turn, call.name, call.input)
		stop = "tool_calls"
	}
	const chunk = `data: {"id":"chat_%d","object":"chat.completion.chunk","created":1,"model":"scripted","choices":[{"index":0,%s}]%s}` + "\n\n"
	fmt.Fprintf(w, chunk, turn, `"delta":{"role":"assistant",`+delta+`}`, "")
	fmt.Fprintf(w, chunk, turn, `"delta":{},"finish_reason":"`+stop+`"`, `,"usage":{"prompt_tokens":100,"completion_tokens":10,"total_tokens":110}`)
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func streamContent(w io.Writer, call toolCall) {
	part := `{"text":"Finished."}`
	if call.name != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, call.name, call.input)
	}
	fmt.Fprintf(w, `data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],`+
		`"usageMetadata":{"promptTokenCount":100,"candidatesTokenCount":10,"totalTokenCount":110}}`+"\n\n", part)
}
