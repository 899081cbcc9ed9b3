package providers

import (
	"bytes"
	"context"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

// usualPause is about how long a call waits to be repeated, when the provider does not say.
const usualPause = 500 * time.Millisecond

// noRedirects follows no redirect, which could take the key elsewhere.
var noRedirects = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// post sends a call, and repeats it once if the failure may pass. Only ctx limits how long that takes.
func (e endpoint) post(ctx context.Context, body []byte) (*http.Response, error) {
	res, err := e.postOnce(ctx, body)
	pause := usualPause - rand.N(usualPause/4)
	if err == nil {
		if asked, ok := retryAfter(res.Header); ok {
			pause = asked
		}
		// When the pause would outlast the call, the provider's refusal says more than a timeout would.
		if !mayPass(res) || !hasTime(ctx, pause) {
			return res, nil
		}
		res.Body.Close()
	}
	select {
	case <-time.After(pause):
		return e.postOnce(ctx, body)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (e endpoint) postOnce(ctx context.Context, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = e.header.Clone()
	return noRedirects.Do(req)
}

// mayPass reports whether a response is a failure that a second call may not meet.
func mayPass(res *http.Response) bool {
	if res.StatusCode < http.StatusBadRequest {
		return false
	}
	if advice, err := strconv.ParseBool(res.Header.Get("X-Should-Retry")); err == nil {
		return advice
	}
	switch res.StatusCode {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	}
	return res.StatusCode >= http.StatusInternalServerError
}

// retryAfter is the pause that a provider asks for: in milliseconds, in seconds, or until a date.
func retryAfter(header http.Header) (time.Duration, bool) {
	if pause, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return pause, true
	}
	if pause, err := time.ParseDuration(header.Get("Retry-After") + "s"); err == nil {
		return pause, true
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date), true
	}
	return 0, false
}

func hasTime(ctx context.Context, pause time.Duration) bool {
	deadline, limited := ctx.Deadline()
	return !limited || pause < time.Until(deadline)
}
