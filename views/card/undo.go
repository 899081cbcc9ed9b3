package card

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

// Undoing names the changes that made the tasks as they are, for a script to take back.
func Undoing(changed ...wire.Task) string {
	changes := make([]string, len(changed))
	for i, task := range changed {
		changes[i] = fmt.Sprint(task.ID, ":", task.Version)
	}
	return strings.Join(slices.Compact(changes), " ")
}
