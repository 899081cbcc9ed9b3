package rest

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

// logClient follows a redirect to wherever the logs are stored, and leaves the token behind.
var logClient = &http.Client{Timeout: Timeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	if !sameOrigin(next.URL, via[0].URL) {
		next.Header.Del("Authorization")
	}
	return nil
}}

// Tail returns the end of the log at path as plain text, or "" if there is none. It drops what matches noise.
// However long the log is, it holds only its end.
func (c *Client) Tail(ctx context.Context, path string, noise *regexp.Regexp) (string, error) {
	request, err := c.request(ctx, http.MethodGet, path, nil)
	if err != nil {
		return "", err
	}
	response, err := logClient.Do(request)
	if err != nil {
		return "", c.silence(ctx, err)
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNotFound, response.StatusCode == http.StatusGone:
		return "", nil
	case response.StatusCode >= 300 && !sameOrigin(response.Request.URL, request.URL):
		return "", c.Errorf(forge.Unreachable, "%s's store of logs answered %d", c.name, response.StatusCode)
	case response.StatusCode >= 300:
		return "", c.refusal(response)
	}
	var end tail
	if _, err := io.Copy(&end, response.Body); err != nil {
		return "", c.silence(ctx, err)
	}
	text := noise.ReplaceAllString(lastLines(string(end), tailKept-1), "")
	return lastLines(strings.TrimSpace(c.clean(text)), forge.MaxLogTail), nil
}

// tailKept is more than is returned, since colours and noise will go.
const tailKept = 8 * forge.MaxLogTail

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(more []byte) (int, error) {
	*t = append(*t, more...)
	if extra := len(*t) - tailKept; extra > 0 {
		*t = append((*t)[:0], (*t)[extra:]...)
	}
	return len(more), nil
}

// lastLines cuts text to a number of bytes, at the start of a line if there is one.
func lastLines(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	text = text[len(text)-limit:]
	if _, whole, _ := strings.Cut(text, "\n"); whole != "" {
		return whole
	}
	return strings.ToValidUTF8(text, "")
}
