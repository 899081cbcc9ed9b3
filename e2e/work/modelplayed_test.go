//go:build linux && presets

package work_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
)

// The calls of a playedModel that are no tool's.
var (
	endTurn = toolCall{}
	stall   = toolCall{input: "stall"} // it thinks until the request is broken off
)

// playedModel makes its calls in order, whatever it is sent. It puts a folder in place of WORKSPACE.
type playedModel struct {
	url     string
	stalled chan struct{}

	mu     sync.Mutex
	calls  []toolCall
	played int
	last   string // the last request that it played to
}

func playModel(s *site, workspace string) *playedModel {
	m := &playedModel{stalled: make(chan struct{}, 1)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") != "" { // Codex tries a websocket first
			w.WriteHeader(http.StatusUpgradeRequired)
			return
		}
		body, _ := io.ReadAll(r.Body)
		turn, call := m.next(body)
		if call == stall {
			m.stalled <- struct{}{}
			<-r.Context().Done()
			return
		}
		call.input = strings.ReplaceAll(call.input, "WORKSPACE", workspace)
		streamCall(w, r, turn, call)
	}))
	s.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *playedModel) next(body []byte) (turn int, call toolCall) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var request struct{ Tools []json.RawMessage }
	m.played++
	if _ = json.Unmarshal(body, &request); len(request.Tools) == 0 || len(m.calls) == 0 { // it asks for a title or the like
		return m.played, endTurn
	}
	call, m.calls, m.last = m.calls[0], m.calls[1:], string(body)
	return m.played, call
}

func (m *playedModel) play(calls ...toolCall) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls = calls
}

func (m *playedModel) lastRequest() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.last
}
