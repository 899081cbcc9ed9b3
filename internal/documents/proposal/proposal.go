// Package proposal holds the pure rules for a proposed set of cards: how they wait for each other, which
// existing card each one is, and what a later proposal changes. tasks.Propose applies a document's, and
// package imports a file's.
package proposal

import (
	"errors"
	"fmt"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Card is one proposed card. Its Deps and ParentID hold keys of other cards in the proposal, ids of tasks,
// or numbers of tasks such as #12. With no Status it is queued for agents.
type Card struct {
	wire.TaskFields
	// Key is what the proposal's other cards call it.
	Key string
	// Name, if any, is the same in each proposal from one source, however the title changes.
	Name string
	// Done puts it in the plan's done column.
	Done bool
	// Line is where a text proposed it, from 1, or 0.
	Line int
}

// Blame says which card a fault is about.
func Blame(card Card, index int, err error) error {
	f, ok := errors.AsType[*fault.Error](err)
	if !ok || f.Field == "" {
		return err
	}
	if card.Line == 0 {
		return fault.Within(fmt.Sprintf("tasks[%d]", index), err)
	}
	return AtLine(card.Line, f.Code, "%s", f.Message())
}

// AtLine is the fault of one line of a text.
func AtLine(line int, code, format string, args ...any) error {
	return fault.Invalid("content", code, "line %d: %s", line, fmt.Sprintf(format, args...))
}
