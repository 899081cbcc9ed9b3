// Package modeltest is a stand-in for a model's provider, on loopback. It streams scripted answers in the
// formats of OpenAI's Chat Completions and Anthropic's Messages.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
)

// Ending is how a reply ends.
type Ending int

// The endings.
const (
	Finished Ending = iota
	Refused
	CutOff
	// Dropped ends the stream with no last event.
	Dropped
	// Silent sends the text, and then nothing until the caller goes.
	Silent
	// Failed sends an error as an event, with the text as its message.
	Failed
)

// Reply is the answer to one call.
type Reply struct {
	Text   string
	Ending Ending
	// Status, if not 0, refuses the call, with Text as the message.
	Status int
}

// Call is a request that was received.
type Call struct {
	Path   string
	Header http.Header
	Body   string
}

// Provider serves both formats. Its base URL is URL + "/v1".
type Provider struct {
	URL string
	// Calls gets each request, and Gone a value for each caller that left a Silent reply.
	Calls chan Call
	Gone  chan struct{}

	replies chan Reply
}

// Start returns a Provider that stops when the test ends.
func Start(t testing.TB) *Provider {
	const room = 100
	p := &Provider{Calls: make(chan Call, room), Gone: make(chan struct{}, room), replies: make(chan Reply, room)}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", p.serve(t, openAI))
	routes.HandleFunc("POST /v1/messages", p.serve(t, anthropic))
	server := httptest.NewServer(routes)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	p.URL = server.URL
	return p
}

// Will queues the replies to the next calls.
func (p *Provider) Will(replies ...Reply) {
	for _, reply := range replies {
		p.replies <- reply
	}
}

// format holds a provider's messages. Each %s takes a JSON string.
type format struct {
	refusal, start, piece, end string
	// reasons are by Ending.
	reasons  []string
	declined string
}

const chunk = `data: {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [{"index": 0, `

var openAI = format{
	refusal:  `{"error": {"message": %s, "type": "invalid_request_error", "param": null, "code": null}}`,
	start:    chunk + `"delta": {"role": "assistant", "content": "", "refusal": null}, "finish_reason": null}]}` + "\n\n",
	piece:    chunk + `"delta": {"content": %s}, "finish_reason": null}]}` + "\n\n",
	declined: chunk + `"delta": {"refusal": "I cannot help with that."}, "finish_reason": null}]}` + "\n\n",
	end:      chunk + `"delta": {}, "finish_reason": %q}]}` + "\n\ndata: [DONE]\n\n",
	reasons:  []string{"stop", "stop", "length"},
}

func event(kind, fields string) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\": %[1]q%s}\n\n", kind, fields)
}

var anthropic = format{
	refusal: `{"type": "error", "error": {"type": "invalid_request_error", "message": %s}}`,
	start: event("message_start", `, "message": {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": [], `+
		`"stop_reason": null, "stop_sequence": null, "usage": {"input_tokens": 1, "output_tokens": 1}}`) +
		event("content_block_start", `, "index": 0, "content_block": {"type": "text", "text": ""}`) + event("ping", ""),
	piece: event("content_block_delta", `, "index": 0, "delta": {"type": "text_delta", "text": %s}`),
	end: event("content_block_stop", `, "index": 0`) +
		event("message_delta", `, "delta": {"stop_reason": %q, "stop_sequence": null}, "usage": {"output_tokens": 9}`) + event("message_stop", ""),
	reasons: []string{"end_turn", "refusal", "max_tokens"},
}

func (p *Provider) serve(t testing.TB, f format) http.HandlerFunc {
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text) // a string always encodes
		return quoted
	}
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		p.Calls <- Call{r.URL.Path, r.Header, string(body)}
		var reply Reply
		select {
		case reply = <-p.replies:
		default:
			t.Errorf("the model was called once too often: %.200s", body)
		}
		if reply.Status != 0 {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Retry-After-Ms", "1")
			w.WriteHeader(reply.Status)
			fmt.Fprintf(w, f.refusal, quote(reply.Text))
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, f.start)
		if reply.Ending == Failed {
			fmt.Fprintf(w, "data: "+f.refusal+"\n\n", quote(reply.Text))
			return
		}
		for piece := range slices.Chunk([]rune(reply.Text), 5+len(reply.Text)/100) {
			fmt.Fprintf(w, f.piece, quote(string(piece)))
		}
		switch reply.Ending {
		case Dropped:
		case Silent:
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
			p.Gone <- struct{}{}
		case Refused:
			fmt.Fprint(w, f.declined)
			fallthrough
		default:
			fmt.Fprintf(w, f.end, f.reasons[reply.Ending])
		}
	}
}
