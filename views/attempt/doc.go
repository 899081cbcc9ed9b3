// Package attempt draws one run of an agent: its outcome, check, changes and log.
package attempt
