package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/planboard-dev/planboard/views/kanban"
)

var boardSeq = regexp.MustCompile(`id="board"[^>]* data-seq="(\d+)"`)

// A browser asks of the server what a board's page does, and draws nothing.
type browser struct {
	page    string
	session *http.Cookie
	http    *http.Client
	// frames counts those that had cards.
	frames int
}

// watch loads the page and follows its socket, and starts again whenever it is told to, until ctx ends.
func (b *browser) watch(ctx context.Context) error {
	for {
		seq, err := b.load(ctx)
		if err != nil {
			return err
		}
		if err := b.follow(ctx, seq); err != nil {
			return fmt.Errorf("a browser's socket: %w", err)
		}
	}
}

func (b *browser) header() http.Header {
	return http.Header{"Cookie": {b.session.Name + "=" + b.session.Value}}
}

func (b *browser) load(ctx context.Context) (seq string, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, b.page, nil)
	if err != nil {
		return "", err
	}
	req.Header = b.header()
	res, err := b.http.Do(req)
	if err != nil {
		return "", err
	}
	defer res.Body.Close()
	page, err := io.ReadAll(res.Body)
	found := boardSeq.FindSubmatch(page)
	if found == nil {
		return "", errors.Join(fmt.Errorf("GET %s: %s, and no board", b.page, res.Status), err)
	}
	return string(found[1]), err
}

func (b *browser) follow(ctx context.Context, seq string) error {
	socket, res, err := websocket.DefaultDialer.DialContext(ctx, "ws"+strings.TrimPrefix(b.page, "http")+"/live?since="+seq, b.header())
	if err != nil {
		return err
	}
	_ = res.Body.Close()
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	var frame bytes.Buffer
	for {
		_, message, err := socket.NextReader()
		if err != nil {
			return err
		}
		frame.Reset()
		if _, err := frame.ReadFrom(message); err != nil {
			return err
		}
		if bytes.HasPrefix(frame.Bytes(), []byte(kanban.FrameRefresh)) {
			return nil
		}
		if bytes.HasPrefix(frame.Bytes(), []byte(`<div data-frame="cards"`)) {
			b.frames++
		}
	}
}

func checkBrowsers(browsers []browser) error {
	if slices.ContainsFunc(browsers, func(b browser) bool { return b.frames == 0 }) {
		return errors.New("a browser was sent no cards")
	}
	return nil
}
