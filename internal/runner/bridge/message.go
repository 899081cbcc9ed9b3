package bridge

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

// message is the little that the bridge reads of what it carries.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		Name      string          `json:"name"`
		URI       string          `json:"uri"`
		RequestID json.RawMessage `json:"requestId"`
		Arguments struct {
			WaitS float64 `json:"wait_s"`
		} `json:"arguments"`
		Meta struct {
			ProtocolVersion string `json:"io.modelcontextprotocol/protocolVersion"`
		} `json:"_meta"`
	} `json:"params"`
	Result struct {
		ProtocolVersion string `json:"protocolVersion"`
	} `json:"result"`
}

// peek reads what it can. What is wrong with the rest is for the server to say.
func peek(line []byte) (m message) {
	_ = json.Unmarshal(line, &m)
	m.ID = wire.Salvage(line, "id")
	return m
}

func (m message) waits() bool {
	return m.Params.Arguments.WaitS > 0 || m.Params.Name == "kanban_wait"
}

// header returns what HTTP wants said outside the message. Since 2026-07-28 a message names its own
// version; before that, it has the one that was agreed.
func (m message) header(agreed string) http.Header {
	header := http.Header{}
	for name, value := range map[string]string{
		"Mcp-Protocol-Version": cmp.Or(m.Params.Meta.ProtocolVersion, agreed),
		"Mcp-Method":           m.Method,
		"Mcp-Name":             cmp.Or(m.Params.Name, m.Params.URI),
	} {
		if strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) {
			value = "=?base64?" + base64.StdEncoding.EncodeToString([]byte(value)) + "?="
		}
		if value != "" {
			header.Set(name, value)
		}
	}
	return header
}

// messagesIn returns the messages of an answer, which is empty, or JSON, or a stream of events.
func messagesIn(body []byte) (messages [][]byte) {
	var compact bytes.Buffer
	if json.Compact(&compact, body) == nil {
		return [][]byte{compact.Bytes()}
	}
	for line := range bytes.Lines(body) {
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok && json.Valid(data) {
			messages = append(messages, bytes.TrimSpace(data))
		}
	}
	return messages
}
