// Package signin draws the pages for someone who has no session yet.
package signin
