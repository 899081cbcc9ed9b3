package board

import (
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Clashes names the fields that someone else has changed since a patch began, other than to the value that it wants.
func Clashes(columns Columns, current wire.Task, patch wire.TaskPatch) (fields []string, err error) {
	wanted, err := Edit(current, patch.TaskFields)
	if err != nil {
		return nil, err
	}
	was, err := Edit(current, patch.Was)
	if err != nil {
		return nil, fault.Within("was", err)
	}
	// A column that no longer exists has no name, and so differs from the current one.
	if patch.Status.Given && patch.Was.Status.Given {
		from, _ := columns.ForStatus(patch.Was.Status.Value)
		to, _ := columns.ForStatus(patch.Status.Value)
		was.Status, wanted.Status = from.Name, to.Name
	}
	theirs, _ := Diff(was, current)
	ours, _ := Diff(current, wanted)
	for _, name := range taskFields {
		if theirs[name] != nil && ours[name] != nil {
			fields = append(fields, name)
		}
	}
	return fields, nil
}
