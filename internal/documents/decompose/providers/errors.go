package providers

import (
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
)

const (
	// maxErrorBytes is the most that is read of a refusal, and maxQuoted the most of its message that is shown.
	maxErrorBytes = 64 << 10
	maxQuoted     = 300
)

func errRefused() error {
	return fault.Upstream("model_refused", "the model declined to plan this; reword the goal")
}

func errCutOff() error {
	return fault.Upstream("model_cut_off", "the model ran out of tokens before it finished; ask for fewer tasks, or give it a larger context")
}

func errBroken() error {
	return fault.Upstream("model_unavailable", "the model's answer broke off, or was not in its provider's format; try again, and check any --model-url")
}

// errLost words a call that got no whole answer. The cause may hold the address, so it is left out.
func errLost(cause error) error {
	if _, ok := errors.AsType[net.Error](cause); ok {
		return fault.Upstream("model_unreachable", "the model's provider cannot be reached; an admin should check the network, and any --model-url")
	}
	return errBroken()
}

// errRejected words a provider's refusal of a call.
func (e endpoint) errRejected(res *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(res.Body, maxErrorBytes)) // without a body, the status says enough
	message, _ := errorMessage(body)
	quoted := e.quote(message)
	switch status := res.StatusCode; {
	case status == http.StatusUnauthorized:
		// The provider's message may hold a part of the key.
		return fault.Upstream("model_unauthorized", "the model's provider did not accept the server's key; an admin should check PLANBOARD_MODEL_KEY")
	case status == http.StatusPaymentRequired || status == http.StatusBadRequest && noCredit.MatchString(message):
		return fault.Upstream("model_rejected", "the account with the model's provider cannot pay for this%s; an admin should check its credit and its limits", quoted)
	case status == http.StatusForbidden:
		return fault.Upstream("model_unauthorized", "the provider does not let the server's key use %s%s; an admin should get it access, or set another --model", e.Name(), quoted)
	case status == http.StatusRequestEntityTooLarge || status != http.StatusTooManyRequests && tooLong.MatchString(message):
		return e.errTooLong(quoted)
	case status == http.StatusTooManyRequests:
		return fault.Upstream("model_rate_limited", "the model's provider is rate limiting this key, or its quota is spent%s; try again later", quoted)
	case status == http.StatusNotFound:
		return fault.Upstream("model_not_found", "the provider does not know %s%s; an admin should check --model and --model-url", e.Name(), quoted)
	case status >= http.StatusInternalServerError:
		return fault.Upstream("model_unavailable", "the model's provider failed with status %d%s; try again later", status, quoted)
	case status < http.StatusBadRequest:
		return fault.Upstream("model_unavailable", "the model's provider answered with a redirect, which is not followed; an admin should give the final address as --model-url")
	case aboutFormat.MatchString(message):
		return fault.Upstream("model_rejected", "the model's provider rejected the request%s; an admin should check that %s supports structured output", quoted, e.Name())
	}
	return fault.Upstream("model_rejected", "the model's provider rejected the request with status %d%s; an admin should look into it", res.StatusCode, quoted)
}

// Providers give these causes the status of any bad request, so only their words tell them apart.
var (
	noCredit    = regexp.MustCompile(`(?i)credit balance|usage limit|billing`)
	tooLong     = regexp.MustCompile(`(?i)(prompt|input) is too long|context.(length|window|size|limit)`)
	aboutFormat = regexp.MustCompile(`(?i)schema|format|structured|output_config|grammar`)
)

func (e endpoint) errTooLong(quoted string) error {
	return fault.Upstream("model_rejected", "the goal and the board are too long for the context of %s%s; shorten the goal, or use a model with a larger context", e.Name(), quoted)
}

// errInStream words an error that a provider sends once its answer has begun.
func (e endpoint) errInStream(message string) error {
	if tooLong.MatchString(message) {
		return e.errTooLong(e.quote(message))
	}
	return fault.Upstream("model_unavailable", "the model's provider failed in the middle of its answer%s; try again later", e.quote(message))
}

// errorMessage finds the error in a provider's JSON. That is an object with a message or, from Ollama, a string.
func errorMessage(data []byte) (message string, found bool) {
	var envelope struct {
		Error any `json:"error"`
	}
	if json.Unmarshal(data, &envelope) != nil || envelope.Error == nil {
		return "", false
	}
	if object, ok := envelope.Error.(map[string]any); ok {
		envelope.Error = object["message"]
	}
	message, _ = envelope.Error.(string)
	return message, true
}

// maskedKey matches a key of which a provider shows only the ends.
var maskedKey = regexp.MustCompile(`[\w-]*\*{3,}[\w-]*`)

// quote puts a provider's message in brackets for a sentence of ours, without the key.
func (e endpoint) quote(message string) string {
	if e.key != "" {
		message = strings.ReplaceAll(message, e.key, "[key]")
	}
	message = maskedKey.ReplaceAllString(message, "[key]")
	message = say.Cut(input.Storable(message), maxQuoted)
	if message == "" {
		return ""
	}
	return " (" + message + ")"
}
