// Package providers speaks to models through OpenAI's and Anthropic's own libraries. Those are large, so
// only the command imports it.
package providers

import (
	"cmp"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/planboard-dev/planboard/internal/documents/decompose"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// retries is how often a library repeats a call that got a 429, a 5xx or no answer.
const retries = 1

// endpoint is a model, and the way to it. Nothing else in the environment has a say.
type endpoint struct {
	provider, model, baseURL, key string
}

// Open returns the model that a name such as openai/NAME stands for. With no baseURL it is at its provider,
// and with no key it takes that provider's usual variable. That key is never sent to another address.
func Open(name, baseURL, key string) (decompose.Model, error) {
	e := endpoint{baseURL: baseURL, key: strings.TrimSpace(key)}
	e.provider, e.model, _ = strings.Cut(name, "/")
	if _, err := input.CleanName("", name); err != nil || e.model == "" || e.provider != "openai" && e.provider != "anthropic" {
		return nil, errors.New("--model must look like anthropic/NAME or openai/NAME; Ollama and llama.cpp are openai/NAME, with --model-url")
	}
	if baseURL == "" {
		variable := strings.ToUpper(e.provider) + "_API_KEY"
		if e.key = cmp.Or(e.key, strings.TrimSpace(os.Getenv(variable))); e.key == "" {
			return nil, errors.New("--model needs a key in PLANBOARD_MODEL_KEY or " + variable + ", or else a --model-url")
		}
	} else if at, err := url.Parse(baseURL); err != nil || at.Host == "" || at.User != nil || at.Scheme != "http" && at.Scheme != "https" {
		return nil, errors.New("--model-url must look like http://127.0.0.1:11434/v1, with any key in PLANBOARD_MODEL_KEY")
	}
	if e.provider == "openai" {
		return openAI{e}, nil
	}
	return claude{e}, nil
}

func (e endpoint) Name() string { return e.provider + "/" + e.model }

// direct follows no redirect, which could take the key elsewhere.
var direct = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func errRefused() error {
	return fault.Upstream("model_refused", "the model declined to plan this; reword the goal")
}

func errCutOff() error {
	return fault.Upstream("model_cut_off", "the model ran out of tokens before it finished; ask for fewer tasks, or give it a larger context")
}

func errBroken() error {
	return fault.Upstream("model_unavailable", "the model's answer broke off, or was not in its provider's format; try again, and check any --model-url")
}

// rejected words a provider's refusal of a call. What it says of a key may quote it, so that is left out.
func (e endpoint) rejected(status int, said string) error {
	if e.key != "" {
		said = strings.ReplaceAll(said, e.key, "[key]")
	}
	if said = say.Cut(input.Storable(said), 300); said != "" {
		said = " (" + said + ")"
	}
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fault.Upstream("model_unauthorized", "the model's provider did not accept the server's key; an admin should check PLANBOARD_MODEL_KEY")
	case status == http.StatusTooManyRequests:
		return fault.Upstream("model_rate_limited", "the model's provider is rate limiting this key, or its quota is spent; try again later")
	case status == http.StatusNotFound:
		return fault.Upstream("model_not_found", "the provider does not know %s%s; an admin should check --model and --model-url", e.Name(), said)
	case status >= http.StatusInternalServerError:
		return fault.Upstream("model_unavailable", "the model's provider failed with status %d%s; try again later", status, said)
	case status < http.StatusBadRequest: // an error within the stream
		return errBroken()
	}
	return fault.Upstream("model_rejected", "the model's provider rejected the request%s; an admin should check that %s supports structured output", said, e.Name())
}

// lost words a call that got no whole answer. The library's own words may hold the address, so they are left out.
func lost(err error) error {
	if _, ok := errors.AsType[net.Error](err); ok {
		return fault.Upstream("model_unreachable", "the model's provider cannot be reached; an admin should check the network, and any --model-url")
	}
	return errBroken()
}
