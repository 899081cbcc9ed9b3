package apptest

import (
	"sync"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

// Answer is what an operation returned.
type Answer[V any] struct {
	Value V
	Err   error
}

// Try wraps an operation's two results, so that one line can check them: Try(w.Plans.Get(…)).OK(t).
func Try[V any](value V, err error) Answer[V] { return Answer[V]{value, err} }

// Done is Try for an operation that returns only an error.
func Done(err error) Answer[struct{}] { return Answer[struct{}]{Err: err} }

// OK returns the value, or ends the test if the operation failed.
func (a Answer[V]) OK(t expect.T) V {
	t.Helper()
	if a.Err != nil {
		t.Fatalf("refused with %s: %v", Code(a.Err), a.Err)
	}
	return a.Value
}

// Refused returns the fault, or ends the test unless it has that code.
func (a Answer[V]) Refused(t expect.T, code string) fault.Error {
	t.Helper()
	if Code(a.Err) != code {
		t.Fatalf("got %s (%v), want the refusal %s", Code(a.Err), a.Err, code)
	}
	return *fault.From(a.Err)
}

// Code returns the code of a fault, or "ok" for nil.
func Code(err error) string {
	if err == nil {
		return "ok"
	}
	return fault.From(err).Code
}

// AtOnce makes n calls together, and counts their results by Code.
func AtOnce(n int, call func(i int) error) map[string]int {
	errs := make([]error, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { errs[i] = call(i) })
	}
	calls.Wait()
	counts := map[string]int{}
	for _, err := range errs {
		counts[Code(err)]++
	}
	return counts
}

// Meanwhile starts a call that waits, such as a long poll. The function that it returns waits for the answer.
func Meanwhile[V any](call func() (V, error)) func() Answer[V] {
	answer := make(chan Answer[V], 1)
	go func() { answer <- Try(call()) }()
	return func() Answer[V] { return <-answer }
}
