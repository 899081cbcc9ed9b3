// Package providers asks a model for a streamed answer, through OpenAI's Chat Completions or Anthropic's Messages API.
package providers

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/planboard-dev/planboard/internal/documents/decompose"
	"github.com/planboard-dev/planboard/internal/input"
)

// endpoint is a model, and the way to it. Nothing else in the environment has a say.
type endpoint struct {
	provider, model, key string
	url                  *url.URL
	header               http.Header
}

// defaultURLs holds each provider's own address.
var defaultURLs = map[string]string{"openai": openAIURL, "anthropic": anthropicURL}

// Open returns the model that a name such as openai/NAME stands for. With no baseURL it is at its provider,
// and with no key it takes that provider's usual variable. That key is never sent to another address.
func Open(name, baseURL, key string) (decompose.Model, error) {
	provider, model, _ := strings.Cut(name, "/")
	if _, err := input.CleanName("", name); err != nil || model == "" || defaultURLs[provider] == "" {
		return nil, errors.New("--model must look like anthropic/NAME or openai/NAME; Ollama and llama.cpp are openai/NAME, with --model-url")
	}
	key = strings.TrimSpace(key)
	if baseURL == "" {
		variable := strings.ToUpper(provider) + "_API_KEY"
		key = cmp.Or(key, strings.TrimSpace(os.Getenv(variable)))
		if key == "" {
			return nil, errors.New("--model needs a key in PLANBOARD_MODEL_KEY or " + variable + ", or else a --model-url")
		}
		baseURL = defaultURLs[provider]
	}
	base, err := url.Parse(baseURL)
	if err != nil || !isPlainHTTP(base) {
		return nil, errors.New("--model-url must look like http://127.0.0.1:11434/v1, with any key in PLANBOARD_MODEL_KEY")
	}
	e := endpoint{provider: provider, model: model, key: key, url: base, header: commonHeader(key)}
	if provider == "openai" {
		return newOpenAI(e), nil
	}
	return newAnthropic(e), nil
}

// isPlainHTTP reports whether an address is a web server's, with no password in it.
func isPlainHTTP(address *url.URL) bool {
	isWeb := address.Scheme == "http" || address.Scheme == "https"
	return isWeb && address.Host != "" && address.User == nil
}

func commonHeader(key string) http.Header {
	header := http.Header{}
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "application/json")
	header.Set("User-Agent", "planboard")
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
	return header
}

func (e endpoint) Name() string { return e.provider + "/" + e.model }

// message is one turn of a conversation. The providers differ in how they hold its text.
type message[Content any] struct {
	Role    string  `json:"role"`
	Content Content `json:"content"`
}

// conversation gives the turns to the user and the model by turns.
func conversation[Content any](turns []string, content func(text string) Content) []message[Content] {
	roles := [2]string{"user", "assistant"}
	messages := make([]message[Content], len(turns))
	for i, turn := range turns {
		messages[i] = message[Content]{Role: roles[i%2], Content: content(turn)}
	}
	return messages
}
