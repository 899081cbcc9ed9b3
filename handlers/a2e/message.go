package a2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/handlers/decode"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const version = "1.0"

// envelope is what every message has.
type envelope struct {
	Type    string  `json:"type"`
	ID      string  `json:"id"`
	Version string  `json:"version"`
	TS      float64 `json:"ts"`
}

// request is a message whose envelope has been read.
type request struct {
	envelope
	http    *http.Request
	session *session
	body    []byte
}

// handler answers one type of message, with a reply of another, or with none.
type handler struct {
	replyType string
	handle    func(*door, request) (any, error)
}

// MessageTypes returns every type of message that the door takes.
func MessageTypes() []string { return slices.Sorted(maps.Keys(handlers)) }

var handlers = map[string]handler{
	"handshake/req":        {"handshake/resp", (*door).shakeHands},
	"ping":                 {"pong", (*door).ping},
	"shutdown":             {"", (*door).shutDown},
	"planning/plan/create": {"planning/plan/create/resp", planning((*door).createPlan)},
	"planning/plan/list":   {"planning/plan/list/resp", planning((*door).listPlans)},
	"planning/plan/board":  {"planning/plan/board/resp", planning((*door).boards)},
	"planning/task/add":    {"planning/task/add/resp", planning((*door).addTask)},
	"planning/task/update": {"planning/task/update/resp", planning((*door).updateTask)},
	"planning/task/list":   {"planning/task/list/resp", planning((*door).listTasks)},
}

// answer acts on a message, and returns its reply as an event, or nil if it has none.
func (d *door) answer(r *http.Request, s *session, body []byte, limit int) []byte {
	req := request{http: r, session: s, body: body}
	h, err := req.read(limit)
	var fields any
	if err == nil {
		fields, err = h.handle(d, req)
	}
	if err != nil {
		h.replyType, fields = "error", errorOf(d.gate.Explain(r, err))
	}
	if h.replyType == "" {
		return nil
	}
	// The id is looked for afresh, since the client of a broken message waits for its reply too.
	var id string
	_ = json.Unmarshal(wire.Salvage(body, "id"), &id)
	return event(h.replyType, id, fields)
}

func (req *request) read(limit int) (handler, error) {
	if len(req.body) > limit {
		return handler{}, fault.TooLarge("too_large", "the message is over %d kB; send up to %d MB in each, and shake hands first", limit>>10, maxMessageBytes>>20)
	}
	if err := decode.Known(req.body, &req.envelope); err != nil {
		return handler{}, err
	}
	if major, _, _ := strings.Cut(req.Version, "."); major != "" && major != "1" {
		return handler{}, fault.Invalid("version", "version_mismatch", "cannot be %s; this server speaks %s", say.Quote(req.Version), version)
	}
	h, known := handlers[req.Type]
	if !known {
		return h, fault.Invalid("type", "invalid_message", "cannot be %s; use one of: %s",
			say.Quote(req.Type), strings.Join(slices.Sorted(maps.Keys(handlers)), ", "))
	}
	return h, nil
}

// event returns a reply as the stream carries it: one line, with the envelope's fields and then its own.
func event(replyType, requestID string, fields any) []byte {
	head, _ := wire.Encode(struct { // replies hold only text, numbers and lists of them
		envelope
		RequestID string `json:"req_id"`
	}{envelope{replyType, ident.New(), version, float64(time.Now().UnixMicro()) / 1e6}, requestID})
	rest, _ := wire.Encode(fields)
	line := fmt.Appendf(nil, "data: %s,%s\n\n", head[:len(head)-1], rest[1:])
	// Python ends a line here too. encoding/json has escaped its other line breaks.
	return bytes.ReplaceAll(line, []byte("\u0085"), []byte(`\u0085`))
}

type errorReply struct {
	Code      string       `json:"code"`
	Message   string       `json:"message"`
	Detail    wire.Problem `json:"detail"`
	Retryable bool         `json:"retryable"`
}

// errorOf gives a problem the nearest of the protocol's codes. The detail keeps the API's own.
func errorOf(problem wire.Problem) errorReply {
	reply := errorReply{Code: "runtime_error", Message: problem.Detail, Detail: problem}
	switch problem.Status {
	case http.StatusBadRequest:
		reply.Code = "parse_error"
	case http.StatusUnauthorized, http.StatusForbidden:
		reply.Code = "unauthorized"
	case http.StatusRequestEntityTooLarge, http.StatusNotFound:
		reply.Code = "invalid_message"
	case http.StatusUnprocessableEntity:
		reply.Code = "schema_violation"
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		reply.Retryable = true
	}
	if problem.Code == "version_mismatch" || problem.Code == "invalid_message" {
		reply.Code = problem.Code
	}
	return reply
}
