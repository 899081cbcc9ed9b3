// Package expect holds the checks that tests share. Each ends its test if it fails.
package expect

import (
	"reflect"
	"strings"
	"time"
)

// Patience is how long a test waits for something that should happen at once.
const Patience = 30 * time.Second

// T is the part of a test that a check reports to. Both testing and rapid have it.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Equal compares two values deeply. what names them in the failure.
func Equal[V any](t T, what string, got, want V) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// Same is Equal for values that need no name.
func Same[V comparable](t T, got, want V) {
	t.Helper()
	Equal(t, "the value", got, want)
}

// Contains checks that a text has each of the parts.
func Contains(t T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%.5000s", part, text)
		}
	}
}

// Eventually waits until something holds.
func Eventually(t T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}
