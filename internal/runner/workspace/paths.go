package workspace

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/text/pathpattern"
)

// Outside returns the files that no pattern allows. No patterns at all allow everything.
func Outside(patterns, files []string) []string {
	if len(patterns) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { return pathpattern.Covers(pattern, file) })
	})
}
