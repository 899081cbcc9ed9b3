// Package rest is what the clients of the forges share: requests with a token, conditional reads, paging, and
// refusals as a *forge.Error.
package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

// The limits of one request.
const (
	Timeout      = 30 * time.Second
	MaxAnswer    = 16 << 20
	maxRedirects = 5
)

// Client calls one forge's API with one token. It is safe for concurrent use.
type Client struct {
	name   string // such as "GitHub", for messages
	base   string
	token  string
	header http.Header
	cache  *cache
}

// New returns a client for the API at base, which has no slash at its end. Every request carries header.
func New(name, base, token string, header http.Header) *Client {
	return &Client{name: name, base: base, token: token, header: header, cache: newCache(MaxCached)}
}

// Get reads a path's JSON into out. If it has read that path before, it asks only whether it has changed.
func (c *Client) Get(ctx context.Context, path string, out any) error {
	answer, err := c.get(ctx, path)
	if err != nil {
		return err
	}
	return c.Decode(answer.body, out)
}

// Send sends in as JSON, and reads the answer into out. Either may be nil.
func (c *Client) Send(ctx context.Context, method, path string, in, out any) error {
	_, err := c.Exchange(ctx, method, path, in, out)
	return err
}

// Exchange is Send for a caller that needs the answer's header.
func (c *Client) Exchange(ctx context.Context, method, path string, in, out any) (http.Header, error) {
	request, err := c.request(ctx, method, path, in)
	if err != nil {
		return nil, err
	}
	response, body, err := c.do(request)
	if err != nil {
		return nil, err
	}
	if out != nil {
		err = c.Decode(body, out)
	}
	return response.Header, err
}

func (c *Client) get(ctx context.Context, path string) (answer, error) {
	request, err := c.request(ctx, http.MethodGet, path, nil)
	if err != nil {
		return answer{}, err
	}
	known, isKnown := c.cache.get(path)
	if isKnown {
		request.Header.Set("If-None-Match", known.etag)
	}
	response, body, err := c.do(request)
	if err != nil {
		return answer{}, err
	}
	if response.StatusCode == http.StatusNotModified {
		return known, nil
	}
	fresh := answer{body: body, etag: response.Header.Get("ETag"), paging: pagingOf(response.Header)}
	c.cache.put(path, fresh)
	return fresh, nil
}

func (c *Client) request(ctx context.Context, method, path string, in any) (*http.Request, error) {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return nil, fmt.Errorf("encode a request to %s: %w", c.name, err)
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, &body)
	if err != nil {
		return nil, fmt.Errorf("make a request to %s: %w", c.name, err)
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("User-Agent", "planboard")
	if in != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	for name := range c.header {
		request.Header.Set(name, c.header.Get(name))
	}
	return request, nil
}

// do returns the response with its body read and closed.
func (c *Client) do(request *http.Request) (head, []byte, error) {
	response, err := apiClient.Do(request)
	if err != nil {
		return head{}, nil, c.silence(request.Context(), err)
	}
	defer response.Body.Close()
	if response.StatusCode >= 300 && response.StatusCode != http.StatusNotModified {
		return head{}, nil, c.refusal(response)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxAnswer+1))
	if err != nil {
		return head{}, nil, c.silence(request.Context(), err)
	}
	if len(body) > MaxAnswer {
		return head{}, nil, c.Errorf(forge.Unreachable, "%s sent an answer of more than %d MiB", c.name, MaxAnswer>>20)
	}
	return head{response.StatusCode, response.Header}, body, nil
}

// A head is a response without its body.
type head struct {
	StatusCode int
	Header     http.Header
}

// Decode reads an answer's JSON into out.
func (c *Client) Decode(body []byte, out any) error {
	if err := json.Unmarshal(body, out); err != nil {
		return c.Errorf(forge.Unreachable, "the answer from %s is not that of %s's API; check the address (%v)", c.base, c.name, err)
	}
	return nil
}

// apiClient follows a redirect, as for a repository that was renamed, only if it keeps the host and the method.
var apiClient = &http.Client{Timeout: Timeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects || !sameOrigin(next.URL, via[0].URL) || next.Method != via[0].Method {
		return http.ErrUseLastResponse
	}
	return nil
}}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && a.Host == b.Host }

// silence explains a request that got no answer. A caller that gave up gets its own error back.
func (c *Client) silence(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if failure.Timeout() {
			return c.Errorf(forge.Unreachable, "%s did not answer in time", c.name)
		}
		err = failure.Err // without the URL, which for a log is signed
	}
	return c.Errorf(forge.Unreachable, "%s did not answer: %v", c.name, err)
}
