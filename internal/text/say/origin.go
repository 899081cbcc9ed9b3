package say

import "github.com/planboard-dev/planboard/wire"

// Reported says how often an intake has been told of a task, and whether the trouble is over.
func Reported(origin wire.Origin) string {
	text := "reported " + Count(origin.Count, "time")
	if origin.Resolved {
		return text + ", then resolved"
	}
	return text
}
