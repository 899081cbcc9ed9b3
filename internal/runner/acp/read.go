package acp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	sdk "github.com/coder/acp-go-sdk"
)

const (
	// A line over maxLineBytes is left out, and one over endlessLineBytes ends the connection.
	maxLineBytes     = 8 << 20
	endlessLineBytes = 64 << 20
	// maxStrayLines is how many lines in a row may be something other than the protocol.
	maxStrayLines = 1000
	// maxOpenRequests is how many of the agent's requests may wait for answers. No more is read until one has its answer.
	maxOpenRequests = 64
)

// read handles the agent's updates, and forwards its requests and answers to the SDK. The SDK would queue updates, and
// close the connection when 1,024 wait. Here an agent that is faster than the runner just waits.
func (a *Agent) read(stdout io.Reader, forward io.Writer) error {
	lines := bufio.NewReaderSize(stdout, 64<<10)
	var line []byte
	for stray := 0; stray < maxStrayLines; {
		var size int
		var err error
		line, size, err = readLine(lines, line[:0])
		switch {
		case size > endlessLineBytes:
			return Nonsense(fmt.Sprintf("sent a line of over %d MB", endlessLineBytes>>20))
		case size > maxLineBytes:
			stray++
			fmt.Fprintf(a.client.Stray, "[planboard] A line of over %d MB is left out.\n", maxLineBytes>>20)
		case a.dispatch(line, forward):
			stray = 0
			a.hear()
		default:
			stray++
			_, _ = a.client.Stray.Write(line)
		}
		if err != nil {
			return nil //nolint:nilerr // however the output ended, the process's exit says more
		}
	}
	return Nonsense(fmt.Sprintf("sent %d lines in a row that are not of the Agent Client Protocol", maxStrayLines))
}

// readLine returns a line, and its size. The line is whole only if that is at most maxLineBytes.
func readLine(from *bufio.Reader, line []byte) (_ []byte, size int, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull) && size <= endlessLineBytes; {
		var piece []byte
		piece, err = from.ReadSlice('\n')
		if size += len(piece); size <= maxLineBytes {
			line = append(line, piece...)
		}
	}
	return line, size, err
}

// dispatch reports whether the line is a message of the protocol.
func (a *Agent) dispatch(line []byte, forward io.Writer) bool {
	var message struct {
		JSONRPC, Method string
		ID, Params      json.RawMessage
	}
	if json.Unmarshal(line, &message) != nil || message.JSONRPC != "2.0" {
		return false
	}
	hasID := message.ID != nil && string(message.ID) != "null"
	switch {
	case !hasID && message.Method == sdk.ClientMethodSessionUpdate:
		var news sdk.SessionNotification
		if json.Unmarshal(message.Params, &news) == nil { // later versions have more kinds
			a.update(news.Update)
		}
		return true
	case !hasID && message.Method != "$/cancel_request":
		return message.Method != ""
	case hasID && message.Method != "":
		a.requests <- struct{}{}
	}
	_, _ = forward.Write(append(bytes.TrimSpace(line), '\n'))
	return true
}

// input is the agent's standard input. Each message that the agent takes makes room for one more of its requests.
type input struct {
	stdin    io.Writer
	requests chan struct{}
}

// Write has no error: an agent that has gone is known by the end of its output, which may first say why.
func (in input) Write(message []byte) (int, error) {
	_, _ = in.stdin.Write(message)
	select {
	case <-in.requests:
	default:
	}
	return len(message), nil
}
