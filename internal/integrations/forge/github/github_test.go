package github

import (
	"net/url"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestTheAPIsAreFoundFromTheSitesAddress(t *testing.T) {
	for typed, want := range map[string]string{
		"https://github.com":             "https://api.github.com https://api.github.com/graphql",
		"http://www.GitHub.com":          "https://api.github.com https://api.github.com/graphql",
		"https://api.github.com":         "https://api.github.com https://api.github.com/graphql",
		"https://acme.ghe.com":           "https://api.acme.ghe.com https://api.acme.ghe.com/graphql",
		"https://ghe.example.com":        "https://ghe.example.com/api/v3 https://ghe.example.com/api/graphql",
		"https://api.example.com/api/v3": "https://api.example.com/api/v3 https://api.example.com/api/graphql",
	} {
		site, _ := url.Parse(typed)
		api, graph := addresses(site)
		expect.Equal(t, typed, api+" "+graph, want)
	}
}
