package providers

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"

	"github.com/planboard-dev/planboard/internal/fault"
)

// maxEventBytes has room for the longest answer in one event, with every character escaped.
const maxEventBytes = 4 << 20

// stream posts a request, and gives handle each event of the answer as it arrives.
func stream[Event any](ctx context.Context, e endpoint, request any, handle func(Event)) error {
	body, err := json.Marshal(request)
	if err != nil {
		return fmt.Errorf("encoding the request to %s: %w", e.Name(), err)
	}
	res, err := e.post(ctx, body)
	if err != nil {
		return errLost(err)
	}
	defer res.Body.Close()
	if res.StatusCode >= http.StatusMultipleChoices {
		return e.errRejected(res)
	}
	for data, err := range eventData(res.Body) {
		if err != nil {
			return err
		}
		if string(data) == "[DONE]" { // OpenAI's last event, which is not JSON
			return nil
		}
		if message, failed := errorMessage(data); failed {
			return e.errInStream(message)
		}
		var event Event
		if json.Unmarshal(data, &event) != nil {
			return errBroken()
		}
		handle(event)
	}
	return nil
}

// eventData yields the data of each server-sent event that has any. Both providers repeat an event's type there.
func eventData(body io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		lines := bufio.NewScanner(body)
		lines.Buffer(nil, maxEventBytes)
		var data []byte
		for len(data) <= maxEventBytes && lines.Scan() {
			if value, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
				data = append(data, value...)
				data = append(data, '\n')
			}
			if len(lines.Bytes()) > 0 {
				continue
			}
			whole := bytes.TrimSpace(data)
			data = nil
			if len(whole) > 0 && !yield(whole, nil) {
				return
			}
		}
		switch err := lines.Err(); {
		case len(data) > maxEventBytes || errors.Is(err, bufio.ErrTooLong):
			yield(nil, fault.Upstream("model_bad_answer", "one event of the model's answer ran past %d MB; check any --model-url", maxEventBytes>>20))
		case err != nil:
			yield(nil, errLost(err))
		}
	}
}
