// Package ident makes and recognises the ids of plans, tasks and everything else that is stored.
package ident

import (
	"crypto/rand"
	"encoding/hex"
	"strings"
)

const length = 12

// New returns a random id.
func New() string {
	var raw [length / 2]byte
	_, _ = rand.Read(raw[:]) // never fails
	return hex.EncodeToString(raw[:])
}

// Valid reports whether s has the form of an id.
func Valid(s string) bool {
	return len(s) == length && strings.Trim(s, "0123456789abcdef") == ""
}
