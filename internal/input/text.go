// Package input checks the values that callers send, whatever they are for. Each fault names the field and the fix.
package input

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// The limits on names. A name is that of a plan, column, label, capability, assignee, person or token.
const (
	MaxNameChars = 200
	MaxNames     = 100 // in one list, such as a task's labels
)

// Storable returns a worker's output in a form that Postgres can hold.
func Storable(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "?"), "\x00", "?")
}

// CheckStorable refuses what Postgres cannot hold as text.
func CheckStorable(field, s string) error {
	if strings.ContainsRune(s, 0) {
		return fault.Invalid(field, "invalid_text", "contains a NUL character; remove it")
	}
	if !utf8.ValidString(s) {
		return fault.Invalid(field, "invalid_text", "is not valid UTF-8; send it in that encoding")
	}
	return nil
}

// CheckText accepts prose of up to maxBytes.
func CheckText(field, s string, maxBytes int) error {
	if len(s) > maxBytes {
		return fault.Invalid(field, "too_long", "has %d bytes; shorten it to %d kB", len(s), maxBytes>>10)
	}
	return CheckStorable(field, s)
}

// CheckFilled refuses text that is empty, or only spaces.
func CheckFilled(field, s string) error {
	if strings.TrimSpace(s) == "" {
		return fault.Invalid(field, "required", "is required; give it some text")
	}
	return nil
}

// CheckChars accepts text of up to maxChars characters.
func CheckChars(field, s string, maxChars int) error {
	if n := utf8.RuneCountInString(s); n > maxChars {
		return fault.Invalid(field, "too_long", "has %d characters; shorten it to %d", n, maxChars)
	}
	return CheckStorable(field, s)
}

// CleanName returns a required one-line name, without the spaces around it.
func CleanName(field, s string) (string, error) {
	if err := CheckFilled(field, s); err != nil {
		return "", err
	}
	return CleanOptionalName(field, s)
}

// CleanOptionalName is CleanName for a name that may be empty.
func CleanOptionalName(field, s string) (string, error) {
	s = strings.TrimSpace(s)
	if err := CheckChars(field, s, MaxNameChars); err != nil {
		return "", err
	}
	if strings.ContainsFunc(s, unicode.IsControl) {
		return "", fault.Invalid(field, "invalid_text", "contains a line break or control character; keep it to one line")
	}
	return s, nil
}

// CleanNames returns a list of names in their order, each once.
func CleanNames(field string, given []string) ([]string, error) {
	if len(given) > MaxNames {
		return nil, fault.Invalid(field, "too_many", "has %d entries; keep it to %d", len(given), MaxNames)
	}
	names := []string{}
	for i, s := range given {
		name, err := CleanName(fmt.Sprintf("%s[%d]", field, i), s)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, nil
}

// CheckChoice accepts one of a fixed set of words.
func CheckChoice[T ~string](field string, given T, choices []T) error {
	if slices.Contains(choices, given) {
		return nil
	}
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return fault.Invalid(field, "invalid_value", "cannot be %s; use one of: %s", say.Quote(string(given)), strings.Join(words, ", "))
}

// FieldName returns a name that a caller made up, as it should appear in a fault's field.
func FieldName(s string) string { return strings.Trim(say.Quote(s), `"`) }
