// Package output makes what a worker prints fit to store: valid text, without secrets, and of bounded size.
package output

import (
	"bytes"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	mask = "[redacted]"
	// minSecretBytes keeps values such as "1" and "true" from being hidden wherever they occur.
	minSecretBytes = 8
)

var secretName = regexp.MustCompile(`(?i)TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|KEY(_|$)|(^|_)(AUTH|PASS|PAT|DSN|COOKIE|HEADERS)(_|$)`)

// Secrets are values to hide, longest first.
type Secrets [][]byte

// SecretsIn returns the values of the variables whose names look secret, and the passwords in any URLs.
func SecretsIn(environ []string) (secrets Secrets) {
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		if secretName.MatchString(name) && !isPath(value) {
			secrets = secrets.With(value)
		}
		if address, err := url.Parse(value); err == nil && address.User != nil {
			password, _ := address.User.Password()
			_, escaped, _ := strings.Cut(address.User.String(), ":")
			secrets = secrets.With(password, escaped)
		}
	}
	return secrets
}

func isPath(value string) bool {
	if !filepath.IsAbs(value) {
		return false
	}
	_, err := os.Stat(value)
	return err == nil
}

// With returns these secrets and more.
func (s Secrets) With(values ...string) Secrets {
	s = slices.Clone(s)
	for _, value := range values {
		if value = strings.TrimSpace(value); len(value) >= minSecretBytes {
			for _, spelling := range spellings(value) {
				s = append(s, []byte(spelling))
			}
		}
	}
	slices.SortFunc(s, func(a, b []byte) int { return len(b) - len(a) })
	return s
}

// spellings returns a value as it is, and as JSON has it, since a tool's input and output may be shown as that.
func spellings(value string) []string {
	all := []string{value}
	for _, escapeHTML := range []bool{false, true} {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(escapeHTML)
		_ = encoder.Encode(value) // a string always encodes
		all = append(all, strings.TrimSuffix(quoted.String()[1:], "\"\n"))
	}
	return slices.Compact(all)
}

// Hide returns data with each secret masked.
func (s Secrets) Hide(data []byte) []byte {
	hidden, _ := s.hide(nil, data, false)
	return hidden
}

// Text returns text as a Filter would pass it on, cut to its first limit bytes.
func (s Secrets) Text(text string, limit int) string {
	valid := validText(s.Hide([]byte(text)))
	return string(valid[:runeStart(valid, limit)])
}

// SoFar hides the secrets in a text that is still growing, and leaves off an end that may be the start of one.
func (s Secrets) SoFar(text string) string {
	hidden, _ := s.hide(nil, []byte(text), true)
	return string(hidden)
}

// hide appends data to out with each secret masked. If more is to come, it leaves as rest the end of data that
// may be the start of a secret.
func (s Secrets) hide(out, data []byte, more bool) (hidden, rest []byte) {
	next := make([]int, len(s)) // where each secret next occurs, so that no byte is searched twice
	for i := range next {
		next[i] = -1
	}
	for at, safe := 0, -1; ; {
		if safe < at {
			if safe = len(data); more {
				safe -= s.unfinished(data[at:])
			}
		}
		first, length := safe, 0
		for i, secret := range s {
			if next[i] < at {
				next[i] = len(data)
				if found := bytes.Index(data[at:], secret); found >= 0 {
					next[i] = at + found
				}
			}
			if next[i] < first {
				first, length = next[i], len(secret)
			}
		}
		if out = append(out, data[at:first]...); length == 0 {
			return out, data[safe:]
		}
		out, at = append(out, mask...), first+length
	}
}

// unfinished returns the length of the longest end of data with which some longer secret starts.
func (s Secrets) unfinished(data []byte) (longest int) {
	for _, secret := range s {
		for n := min(len(secret)-1, len(data)); n > longest; n-- {
			if bytes.HasSuffix(data, secret[:n]) {
				longest = n
			}
		}
	}
	return longest
}
