// Package transcript draws the steps of a run, and its requests for permission.
package transcript
