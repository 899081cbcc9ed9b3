package a2e

import (
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
)

func TestEndlessSessionsAndUnreadRepliesTakeBoundedMemory(t *testing.T) {
	all := newSessions(nil)
	regular := all.keep(newSessionID(time.Now()), &auth.Handshake{})
	for range 3 * maxWaiting {
		stranger := all.keep(newSessionID(time.Now()), nil)
		for range 3 {
			all.post(stranger, make([]byte, 10<<10))
		}
	}
	if held := all.held.Load(); all.waiting.Len() != maxWaiting || held != maxWaiting*10<<10 || !all.known.Contains(regular.id) {
		t.Fatalf("strangers hold %d sessions and %d bytes", all.waiting.Len(), held)
	}
	large := make([]byte, 3<<20)
	for range maxKnown + 100 {
		all.post(all.keep(newSessionID(time.Now()), &auth.Handshake{}), large)
		if held := all.held.Load(); held > maxHeldBytes || all.known.Len() > maxKnown {
			t.Fatalf("%d sessions hold %d bytes", all.known.Len(), held)
		}
	}
}
