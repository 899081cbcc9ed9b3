package webtest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// Patience is how long a test waits for an answer that should come at once.
const Patience = expect.Patience

// T is the part of a test that a Client reports to.
type T = expect.T

// Client calls the JSON API, and fails its test if a call cannot be made.
type Client struct {
	t     T
	http  *http.Client
	url   string
	Token string
	// Session, if not empty, is sent as the cookie.
	Session string
}

// NewClient returns a Client for the server at url.
func NewClient(t T, url, token string) *Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	return &Client{t: t, http: &http.Client{Transport: transport, Timeout: Patience}, url: url + "/api/v1", Token: token}
}

// As returns a Client with another token.
func (c *Client) As(token string) *Client {
	return &Client{t: c.t, http: c.http, url: c.url, Token: token}
}

// Under returns a Client whose routes start with another URL than the API's.
func (c *Client) Under(url string) *Client {
	moved := c.In(c.t)
	moved.url = url
	return moved
}

// In returns a Client that reports to a subtest.
func (c *Client) In(t T) *Client {
	return &Client{t: t, http: c.http, url: c.url, Token: c.Token, Session: c.Session}
}

// Header returns the client's credential, and more headers, which come as name, value, name, value.
func (c *Client) Header(more ...string) http.Header {
	header := http.Header{}
	if c.Token != "" {
		header.Set("Authorization", "Bearer "+c.Token)
	}
	if c.Session != "" {
		header.Set("Cookie", "planboard_session="+c.Session)
	}
	for i := 0; i < len(more); i += 2 {
		header.Set(more[i], more[i+1])
	}
	return header
}

// Response is an answer that has been read whole.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	t      T
	route  string
}

// Try sends a request such as "POST /plans". The body is nil, a string to send as it is, or a value to
// encode. Headers come as name, value, name, value. It is safe to call from any goroutine.
func (c *Client) Try(route string, body any, headers ...string) (Response, error) {
	var data []byte
	switch body := body.(type) {
	case nil:
	case string:
		data = []byte(body)
	default:
		var err error
		if data, err = json.Marshal(body); err != nil {
			return Response{}, err
		}
	}
	method, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequest(method, c.url+path, bytes.NewReader(data))
	if err != nil {
		return Response{}, err
	}
	req.Header = c.Header(headers...)
	res, err := c.http.Do(req)
	if err != nil {
		return Response{}, err
	}
	defer res.Body.Close()
	data, err = io.ReadAll(res.Body)
	return Response{Status: res.StatusCode, Header: res.Header, Body: data, t: c.t, route: route}, err
}

// Do is Try, failing the test if no answer comes.
func (c *Client) Do(route string, body any, headers ...string) Response {
	c.t.Helper()
	res, err := c.Try(route, body, headers...)
	if err != nil {
		c.t.Fatalf("%s: %v", route, err)
	}
	return res
}

// OK returns the body of an answer, failing the test unless it is a success.
func OK[V any](res Response) (value V) {
	res.t.Helper()
	if res.Status/100 != 2 {
		res.t.Fatalf("%s: status %d: %.500s", res.route, res.Status, res.Body)
	}
	if err := json.Unmarshal(res.Body, &value); err != nil {
		res.t.Fatalf("%s: %v in %.500s", res.route, err, res.Body)
	}
	return value
}

// Refused returns the problem in an answer, failing the test unless it has that status and code.
func (res Response) Refused(status int, code string) (problem wire.Problem) {
	res.t.Helper()
	err := json.Unmarshal(res.Body, &problem)
	if err != nil || res.Status != status || problem.Status != status || problem.Code != code || problem.Detail == "" ||
		res.Header.Get("Content-Type") != "application/problem+json" {
		res.t.Fatalf("%.200s: got %d %.500s, want a problem with %d %s", res.route, res.Status, res.Body, status, code)
	}
	return problem
}
