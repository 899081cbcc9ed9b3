package journal

import (
	"iter"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
)

// Round trips under a plan's lock bound its rate of writes. So the writes of a transaction share a Buffer: one statement
// reads for all of them, and one stores for all of them. No write can tell, since the buffer is emptied before any other
// statement but a Glance runs, and forgets what it has read when another statement changes something.

// Buffer holds rows that have been read ahead, and rows that are yet to be stored. A write must emit its event before it puts
// a row there to be stored.
type Buffer interface {
	// Drain takes the rows that are yet to be stored, as statements to be run in order.
	Drain() []db.Statement
	// Forget drops what has been read.
	Forget()
}

// BufferOf returns the transaction's buffer, which it makes with fresh the first time.
func BufferOf[B Buffer](tx *Tx, fresh func() B) B {
	if tx.buffer == nil {
		tx.buffer = fresh()
	}
	return tx.buffer.(B)
}

// Upcoming returns each Access.Reads that is a T, of the writes that will run after this one in its transaction.
func Upcoming[T any](tx *Tx) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, w := range tx.queued {
			if reads, ok := w.reads.(T); ok && !yield(reads) {
				return
			}
		}
	}
}

// Glance is Select without emptying the buffer. The caller must allow for the rows that wait there.
func (tx *Tx) Glance(dest any, query string, args ...any) error {
	err := tx.q.Select(tx.ctx, dest, query, args...)
	tx.dirty = tx.dirty || err != nil
	return err
}

// drainBuffer runs the buffer's statements but for the last, which it returns to go with others.
func (tx *Tx) drainBuffer() (last []db.Statement, err error) {
	if tx.buffer == nil {
		return nil, nil
	}
	for last = tx.buffer.Drain(); len(last) > 1; last = last[1:] {
		if err := tx.runBuffered(last[:1]); err != nil {
			return nil, err
		}
	}
	return last, nil
}

func (tx *Tx) emptyBuffer() error {
	last, err := tx.drainBuffer()
	if err != nil {
		return err
	}
	return tx.runBuffered(last)
}

// runBuffered makes the running write dirty only if it fails: the rows are an earlier write's, or it is dirty already.
func (tx *Tx) runBuffered(statements []db.Statement) error {
	err := tx.q.ExecTogether(tx.ctx, statements...)
	tx.dirty = tx.dirty || err != nil
	return fault.While("storing changed rows", err)
}
