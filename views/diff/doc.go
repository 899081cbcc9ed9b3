// Package diff reads a unified diff, and draws as much of it as a page can take.
package diff
