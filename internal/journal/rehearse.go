package journal

import (
	"context"
	"errors"
)

// rehearsal carries the answer of a change out of the transaction that it fails.
type rehearsal[T any] struct{ answer T }

func (*rehearsal[T]) Error() string { return "only a rehearsal" }

// Rehearse runs change as Write would, and rolls it back. A preview made this way cannot differ from the
// real thing. If the context's idempotency key is known, it returns the stored answer; it stores none.
func Rehearse[T any](ctx context.Context, j *Journal, access Access, change func(tx *Tx) (T, error)) (T, error) {
	access.Long = true // its rollback would take any write before it along
	answer, err := Write(ctx, j, access, func(tx *Tx) (T, error) {
		answer, err := change(tx)
		if err == nil {
			err = &rehearsal[T]{answer}
		}
		return answer, err
	})
	if done, ok := errors.AsType[*rehearsal[T]](err); ok {
		return done.answer, nil
	}
	return answer, err
}
