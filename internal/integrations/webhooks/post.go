package webhooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
)

const (
	answerWait   = 10 * time.Second
	firstBackoff = time.Second
	maxBackoff   = time.Hour
)

// Client returns a client that dials only what the guard permits. It uses no proxy, which would do the dialling out of the guard's sight.
func (g Guard) Client() *http.Client {
	return &http.Client{
		Timeout:       answerWait,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: (&net.Dialer{Timeout: answerWait, Control: g.control}).DialContext, TLSHandshakeTimeout: answerWait,
			IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: 64 << 10, DisableCompression: true,
		},
	}
}

// outcome is how one attempt went. problem is "" if it was delivered.
type outcome struct {
	status     int
	problem    string
	retryAfter time.Duration
}

// backoff returns how long to wait after an attempt that followed so many other failures.
func (o outcome) backoff(failures int) time.Duration {
	return min(max(firstBackoff<<min(failures, 12), o.retryAfter), maxBackoff)
}

func signed(ctx context.Context, h hook, m message) (*http.Request, error) {
	signer, err := standardwebhooks.NewWebhook(h.Secret)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := signer.Sign(m.MessageID, now, []byte(m.Body))
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, h.URL, strings.NewReader(m.Body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "planboard")
	req.Header.Set(standardwebhooks.HeaderWebhookID, m.MessageID)
	req.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	req.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return req, nil
}

// post keeps nothing of an answer but its status, so that a webhook is no way to read another server.
func (s *Service) post(ctx context.Context, h hook, m message) outcome {
	req, err := signed(ctx, h, m)
	if err != nil {
		return outcome{problem: Explain(err)}
	}
	res, err := s.http.Do(req)
	if err != nil {
		return outcome{problem: Explain(err)}
	}
	defer res.Body.Close()
	_, _ = io.CopyN(io.Discard, res.Body, 4<<10) // so that the connection can be used again
	o := outcome{status: res.StatusCode}
	switch res.StatusCode / 100 {
	case 2:
	case 3:
		o.problem = fmt.Sprintf("the receiver answered %d; redirects are not followed, so give the final address", o.status)
	default:
		seconds, _ := strconv.ParseUint(res.Header.Get("Retry-After"), 10, 32)
		o.problem, o.retryAfter = fmt.Sprint("the receiver answered ", o.status), time.Duration(seconds)*time.Second
	}
	return o
}

// Explain says why a request failed. It leaves out the URL, which may be a secret, and what a name resolved to.
func Explain(err error) string {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if err = failure.Err; failure.Timeout() {
			return fmt.Sprint("no answer came in ", answerWait)
		}
	}
	if failure, ok := errors.AsType[*net.DNSError](err); ok {
		return "the host's name cannot be resolved: " + failure.Name
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = failure.Err
	}
	return say.Cut(input.Storable(err.Error()), board.MaxNoteChars)
}
