package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

const (
	apiRoot   = "/api/v1"
	keyHeader = "Idempotency-Key"

	maxAnswerBytes = 256 << 20
	// A try may take answerTimeout, plus its wait, plus the time to send its body at slowestUpload.
	answerTimeout = time.Minute
	slowestUpload = 50_000 // bytes a second
)

// request is one call, however many tries it takes.
type request struct {
	method string
	path   string
	query  url.Values
	header http.Header
	body   any
	// file is sent as it is, in place of a body in JSON.
	file *io.SectionReader
	// wait is how long the server may hold it on purpose.
	wait time.Duration
	// rpc means that it goes to the MCP door, whose own errors are answers like any other.
	rpc bool
}

// path fills each %s of a route with one escaped segment.
func path(route string, segments ...string) string {
	escaped := make([]any, len(segments))
	for i, segment := range segments {
		escaped[i] = url.PathEscape(segment)
	}
	return fmt.Sprintf(route, escaped...)
}

// query leaves out the empty values, so that the server's defaults apply.
func query(values map[string]string) url.Values {
	q := url.Values{}
	for name, value := range values {
		if value != "" {
			q.Set(name, value)
		}
	}
	return q
}

// positive writes a number for query, which then leaves out 0.
func positive(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func seconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) }

func get(path string, query url.Values) request {
	return request{method: http.MethodGet, path: path, query: query}
}

func write(method, path string, body any, options ...WriteOption) request {
	header := http.Header{keyHeader: {rand.Text()}}
	for _, option := range options {
		option(header)
	}
	return request{method: method, path: path, header: header, body: body}
}

// call makes a request, and decodes its answer. A 204 gives the zero value.
func call[T any](ctx context.Context, c *Client, r request) (T, error) {
	var value T
	data, err := c.send(ctx, r)
	if err != nil || data == nil {
		return value, err
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, &Unreachable{c.baseURL, fmt.Errorf("the answer is not the API's JSON: %w", err)}
	}
	return value, nil
}

// send makes a request, and returns the body of its answer, or nil for a 204.
func (c *Client) send(ctx context.Context, r request) (answer []byte, err error) {
	var body []byte
	if r.body != nil {
		if body, err = wire.Encode(r.body); err != nil {
			return nil, fmt.Errorf("encode the request: %w", err)
		}
	}
	err = c.persist(ctx, func() error {
		answer, err = c.try(ctx, r, body)
		return err
	})
	return answer, err
}

func (c *Client) try(ctx context.Context, r request, body []byte) ([]byte, error) {
	content, size := io.Reader(bytes.NewReader(body)), int64(len(body))
	if r.file != nil && r.file.Size() > 0 {
		content, size = io.NewSectionReader(r.file, 0, r.file.Size()), r.file.Size()
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout+max(r.wait, 0)+time.Duration(size/slowestUpload)*time.Second)
	defer cancel()
	address, err := c.address(r.path, r.query)
	if err != nil {
		return nil, err
	}
	if r.rpc {
		address.Path, address.RawPath = strings.TrimSuffix(address.Path, apiRoot)+mcpPath, ""
	}
	out, err := http.NewRequestWithContext(ctx, r.method, address.String(), content)
	if err != nil {
		return nil, err
	}
	out.ContentLength = size
	if r.header != nil {
		out.Header = r.header.Clone()
	}
	out.Header.Set("Authorization", "Bearer "+c.token)
	if body != nil {
		out.Header.Set("Content-Type", "application/json")
	}
	answer, err := c.http.Do(out)
	if err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err // Unreachable names the address already
		}
		return nil, c.lost(err)
	}
	defer answer.Body.Close()
	switch {
	case answer.StatusCode == http.StatusNoContent:
		return nil, nil
	case r.rpc && answer.StatusCode/100 == 4 && answer.Header.Get("Content-Type") == "application/json":
	case answer.StatusCode >= http.StatusMultipleChoices:
		return nil, c.refused(answer)
	}
	data, err := io.ReadAll(io.LimitReader(answer.Body, maxAnswerBytes+1))
	if err != nil {
		return nil, c.lost(err)
	}
	if len(data) > maxAnswerBytes {
		return nil, fmt.Errorf("the answer is over %d MB; ask for less", maxAnswerBytes>>20)
	}
	return data, nil
}

func (c *Client) address(path string, query url.Values) (*url.URL, error) {
	address, err := url.Parse(c.baseURL + apiRoot + path)
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return nil, fmt.Errorf("the server's URL must be like http://127.0.0.1:8766, not %q", c.baseURL)
	}
	address.RawQuery = query.Encode()
	return address, nil
}
