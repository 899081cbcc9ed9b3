package planfile

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/wire"
)

// Renamer gives a file's records new ids, since the plan that they came from may be on the same server. It
// flips the same random bits in each, so references still match, and none can be aimed at another plan.
type Renamer struct{ mask uint64 }

// NewRenamer returns a Renamer with bits of its own.
func NewRenamer() Renamer {
	mask, _ := strconv.ParseUint(ident.New(), 16, 64) // an id is hex
	return Renamer{mask}
}

// ID returns the new id for an old one. What is not an id stays.
func (r Renamer) ID(old string) string {
	if !ident.Valid(old) {
		return old
	}
	n, _ := strconv.ParseUint(old, 16, 64)
	return fmt.Sprintf("%012x", n^r.mask)
}

// Ref is ID for a reference that may be absent.
func (r Renamer) Ref(old *string) *string {
	if old == nil {
		return nil
	}
	return new(r.ID(*old))
}

// Stack returns a stack whose tasks have their new ids.
func (r Renamer) Stack(old *wire.Stack) *wire.Stack {
	if old == nil {
		return nil
	}
	stack := *old
	stack.On, stack.Next = slices.Clone(old.On), slices.Clone(old.Next)
	for _, list := range [][]wire.Below{stack.On, stack.Next} {
		for i := range list {
			list[i].ID = r.ID(list[i].ID)
		}
	}
	return &stack
}

// idFields are the fields of events that hold ids and no user's text, and objectFields those that hold objects
// with an id.
var (
	idFields     = []string{"id", "task_id", "run_id", "doc_id", "negotiation_id", "column_id", "parent_id", "deps", "made_by_run", "collides_with", "milestone_id", "carried_to"}
	objectFields = []string{"waiting_for", "run", "columns", "stack", "collisions", "duplicate_of"}
	anyID        = regexp.MustCompile(`"[0-9a-f]{12}"`)
	namedID      = regexp.MustCompile(`"id":\s*"[0-9a-f]{12}"`)
)

// Fields renames the ids in some fields of a task, or in an event's data.
func (r Renamer) Fields(fields wire.Fields, planID string) {
	rename := func(names []string, pattern *regexp.Regexp) {
		for _, name := range names {
			if value := fields[name]; len(value) > len(planID) {
				fields[name] = pattern.ReplaceAllFunc(value, func(found []byte) []byte {
					start := len(found) - len(planID) - 1
					return fmt.Appendf(nil, `%s%s"`, found[:start], r.ID(string(found[start:len(found)-1])))
				})
			}
		}
	}
	rename(idFields, anyID)
	rename(objectFields, namedID)
	if fields["plan_id"] != nil {
		fields["plan_id"] = json.RawMessage(strconv.Quote(planID))
	}
}
