// Package triage draws the page on which a plan's backlog is accepted, given out or closed.
package triage
