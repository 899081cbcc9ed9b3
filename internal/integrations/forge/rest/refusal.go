package rest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/text/terminal"
)

const (
	maxRefusal = 64 << 10 // bytes that are read of one
	maxMessage = 500      // characters
	// MaxRateWait is the longest that a forge's word makes the board wait. No forge counts over more than an hour.
	MaxRateWait = time.Hour
)

// Errorf makes an error that is fit to show and to store: one short line, without the token.
func (c *Client) Errorf(cause forge.Cause, format string, args ...any) *forge.Error {
	message := strings.Join(strings.Fields(c.clean(fmt.Sprintf(format, args...))), " ")
	if letters := []rune(message); len(letters) > maxMessage {
		message = string(letters[:maxMessage-1]) + "…"
	}
	return &forge.Error{Cause: cause, Message: message}
}

func (c *Client) clean(text string) string {
	return strings.ReplaceAll(terminal.Text(strings.ToValidUTF8(text, "")), c.token, "[token]")
}

func (c *Client) refusal(response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusal)) // the status says enough without it
	words := cmp.Or(wordsOf(body), http.StatusText(response.StatusCode))
	if to, err := response.Location(); err == nil {
		words = fmt.Sprintf("it redirects to %s://%s%s; check the address", to.Scheme, to.Host, to.Path)
	}
	failure := c.Errorf(causeOf(response, words), "%s answered %d: %s", c.name, response.StatusCode, words)
	failure.Status = response.StatusCode
	if failure.Cause == forge.RateLimited {
		failure.RetryAt = RetryAt(response.Header)
	}
	return failure
}

func causeOf(response *http.Response, words string) forge.Cause {
	switch status := response.StatusCode; {
	case status == http.StatusTooManyRequests, status == http.StatusForbidden && isLimit(response.Header, words):
		return forge.RateLimited
	case status == http.StatusUnauthorized:
		return forge.BadToken
	case status == http.StatusForbidden:
		return forge.Forbidden
	case status == http.StatusNotFound, status == http.StatusGone:
		return forge.NotFound
	case status < 400, status >= 500, status == http.StatusRequestTimeout:
		return forge.Unreachable
	}
	return forge.Refused
}

// isLimit tells GitHub's rate limits from its other 403s. A secondary limit may have no header.
func isLimit(header http.Header, words string) bool {
	return header.Get("X-RateLimit-Remaining") == "0" || header.Get("Retry-After") != "" ||
		strings.Contains(strings.ToLower(words), "rate limit")
}

// RetryAt says when to ask again, by this machine's clock, after an answer that the rate is too high.
func RetryAt(header http.Header) time.Time {
	return time.Now().Add(min(max(rateWait(header), time.Second), MaxRateWait))
}

func rateWait(header http.Header) time.Duration {
	theirNow, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		theirNow = time.Now()
	}
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return at.Sub(theirNow)
	}
	for _, prefix := range []string{"X-RateLimit-", "RateLimit-"} {
		reset, err := strconv.ParseInt(header.Get(prefix+"Reset"), 10, 64)
		if err == nil && header.Get(prefix+"Remaining") == "0" {
			return time.Unix(reset, 0).Sub(theirNow)
		}
	}
	return time.Minute
}

// wordsOf gathers the sentences of an error's JSON, from wherever the three forges put them.
func wordsOf(body []byte) string {
	if !gjson.ValidBytes(body) {
		return ""
	}
	var words []string
	for _, found := range gjson.GetManyBytes(body, "message", "errors.#.message", "error", "error_description") {
		parts := found.Array()
		if found.IsObject() {
			parts = nil
			found.ForEach(func(field, complaints gjson.Result) bool {
				words = append(words, field.String()+" "+strings.Join(Map(complaints.Array(), gjson.Result.String), ", "))
				return true
			})
		}
		words = append(words, Map(parts, gjson.Result.String)...)
	}
	return strings.Join(words, ": ")
}
