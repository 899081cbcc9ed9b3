// Package version says which planboard this is.
package version

import "runtime/debug"

// String returns the tag or pseudo-version that the Go tool stamped into the binary, or "(devel)".
func String() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
