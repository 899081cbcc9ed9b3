package providers_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/documents/decompose"
	"github.com/planboard-dev/planboard/internal/documents/decompose/providers"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/testkit/modeltest"
)

// ask puts a short conversation to the model at baseURL, and returns the text of its answer.
func ask(t *testing.T, name, baseURL string) (string, error) {
	t.Helper()
	model, err := providers.Open(name, baseURL, key)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	question := decompose.Question{Instructions: "i", Turns: []string{"a", "b", "c"}, Schema: []byte(`{"type": "object"}`)}
	var text strings.Builder
	err = model.Answer(ctx, question, func(piece string) { text.WriteString(piece) })
	return text.String(), err
}

// The bodies are what each provider's own Go library sends for the same question.
func TestARequestIsInItsProvidersFormat(t *testing.T) {
	t.Parallel()
	const chat = `{"model": "m", "stream": true,
		"messages": [{"role": "system", "content": "i"}, {"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}, {"role": "user", "content": "c"}],
		"response_format": {"type": "json_schema", "json_schema": {"name": "tasks", "strict": true, "schema": {"type": "object"}}}}`
	const messages = `{"model": "m", "stream": true, "max_tokens": 32000, "system": [{"type": "text", "text": "i"}],
		"messages": [{"role": "user", "content": [{"type": "text", "text": "a"}]}, {"role": "assistant", "content": [{"type": "text", "text": "b"}]},
			{"role": "user", "content": [{"type": "text", "text": "c"}]}],
		"output_config": {"format": {"type": "json_schema", "schema": {"type": "object"}}}}`
	stand := modeltest.Start(t)
	for _, c := range []struct{ name, base, version, body string }{
		{"openai/m", "/v1", "", chat},
		{"openai/m", "/v1/", "", chat},
		{"anthropic/m", "", "2026-10-21", messages},
		{"anthropic/m", "/v1/", "2026-10-21", messages},
	} {
		stand.Will(reply{Text: "an answer"})
		if text, err := ask(t, c.name, stand.URL+c.base); err != nil || text != "an answer" {
			t.Fatalf("%s at %q answered %q, %v", c.name, c.base, text, err)
		}
		call := <-stand.Calls
		var got, want any
		if json.Unmarshal([]byte(call.Body), &got) != nil || json.Unmarshal([]byte(c.body), &want) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s sent %s", c.name, call.Body)
		}
		if call.Header.Get("Authorization") != "Bearer "+key || call.Header.Get("Anthropic-Version") != c.version {
			t.Errorf("%s sent %v", c.name, call.Header)
		}
	}
}

const lastChunk = `data: {"choices": [{"delta": {"content": "end"}, "finish_reason": "stop"}]}` + "\n\n"

func TestAFailedCallIsRepeatedOnceWhenTheProviderAllows(t *testing.T) {
	t.Parallel()
	const dropped = 0
	tomorrow := time.Now().Add(24 * time.Hour).UTC().Format(http.TimeFormat)
	for name, c := range map[string]struct {
		status        int
		header, value string
		pause         time.Duration
		failure       string
	}{
		"no answer":          {status: dropped, pause: 375 * time.Millisecond},
		"overloaded":         {status: 529, pause: 375 * time.Millisecond},
		"seconds":            {status: 429, header: "Retry-After", value: "1", pause: time.Second},
		"milliseconds":       {status: 408, header: "Retry-After-Ms", value: "700.5", pause: 700 * time.Millisecond},
		"advised":            {status: 400, header: "X-Should-Retry", value: "true"},
		"advised against":    {status: 503, header: "X-Should-Retry", value: "false", failure: "status 503 (not now)"},
		"past the deadline":  {status: 429, header: "Retry-After", value: "3600", failure: "quota is spent (not now)"},
		"a date that is far": {status: 429, header: "Retry-After", value: tomorrow, failure: "quota is spent (not now)"},
		"a bad request":      {status: 400, failure: "rejected the request with status 400 (not now)"},
		"a redirect":         {status: 307, header: "Location", value: "/elsewhere", failure: "redirect"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var calls atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				if calls.Add(1) > 1 {
					fmt.Fprint(w, lastChunk)
					return
				}
				if c.status == dropped {
					panic(http.ErrAbortHandler)
				}
				if c.header != "" {
					w.Header().Set(c.header, c.value)
				}
				w.WriteHeader(c.status)
				fmt.Fprint(w, `{"error": {"message": "not now"}}`)
			}))
			defer server.Close()
			began := time.Now()
			text, err := ask(t, "openai/m", server.URL)
			if c.failure != "" {
				expect.Contains(t, fmt.Sprintf("calls=%d, %v", calls.Load(), err), "calls=1,", c.failure)
			} else if waited := time.Since(began); err != nil || text != "end" || waited < c.pause {
				t.Errorf("after %v it answered %q, %v", waited, text, err)
			}
		})
	}
}

func TestAStreamIsReadEventByEvent(t *testing.T) {
	t.Parallel()
	megabyte := strings.Repeat("x", 1<<20)
	for name, c := range map[string]struct{ stream, want string }{
		"comments and CRLF":    {": waiting\r\n\r\n" + strings.ReplaceAll(lastChunk, "\n", "\r\n"), `"end" <nil>`},
		"data on two lines":    {"data:{\"choices\":\ndata: [{\"delta\": {\"content\": \"the \"}}]}\n\n" + lastChunk, `"the end" <nil>`},
		"a long event":         {`data: {"padding": "` + megabyte + "\"}\n\n" + lastChunk, `"end" <nil>`},
		"an error":             {"event: error\ndata: {\"error\": {\"message\": \"Overloaded for " + key + "\"}}\n\n", "in the middle of its answer (Overloaded for [key])"},
		"an error as a string": {"data: {\"error\": \"out of memory\"}\n\n" + lastChunk, "in the middle of its answer (out of memory)"},
		"a web page":           {"<html>Welcome</html>", "not in its provider's format"},
		"not JSON":             {"data: hello\n\n" + lastChunk, "not in its provider's format"},
		"too long a line":      {"data: " + strings.Repeat(megabyte, 5), "ran past 4 MB"},
		"too many lines":       {strings.Repeat("data: "+megabyte+"\n", 5), "ran past 4 MB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				_, _ = io.WriteString(w, c.stream) // the caller may leave first
			}))
			defer server.Close()
			text, err := ask(t, "openai/m", server.URL)
			expect.Contains(t, fmt.Sprintf("%q %v", text, err), c.want)
		})
	}
}
