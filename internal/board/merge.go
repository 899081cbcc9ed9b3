package board

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/threeway"
	"github.com/planboard-dev/planboard/wire"
)

// Rebase returns a patch that starts from the task as it is now, and keeps what others have changed since the given one
// began. The description merges by lines, and lists of names as sets. What cannot be merged is left for Clashes to find.
func Rebase(current wire.Task, patch wire.TaskPatch) (wire.TaskPatch, error) {
	wanted, err := Edit(current, patch.TaskFields)
	if err != nil {
		return patch, err
	}
	base, err := Edit(current, patch.Was)
	if err != nil {
		return patch, fault.Within("was", err)
	}
	if patch.Description.Given {
		if text, clash := threeway.Text(base.Description, current.Description, wanted.Description); clash == nil {
			patch.Description, patch.Was.Description = wire.Set(text), wire.Set(current.Description)
		}
	}
	rebaseSet(&patch.Labels, &patch.Was.Labels, base.Labels, current.Labels, wanted.Labels)
	rebaseSet(&patch.Capabilities, &patch.Was.Capabilities, base.Capabilities, current.Capabilities, wanted.Capabilities)
	rebaseSet(&patch.Resources, &patch.Was.Resources, base.Resources, current.Resources, wanted.Resources)
	rebaseSet(&patch.Paths, &patch.Was.Paths, base.Paths, current.Paths, wanted.Paths)
	return patch, nil
}

// rebaseSet leaves a list that nobody else has changed in the order in which it was given.
func rebaseSet(field, was *wire.Optional[[]string], base, current, wanted []string) {
	if field.Given && !slices.Equal(base, current) {
		*field, *was = wire.Set(threeway.Set(base, current, wanted)), wire.Set(current)
	}
}
