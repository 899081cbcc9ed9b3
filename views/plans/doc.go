// Package plans draws the list of plans, and the pages that make, copy or import one.
package plans
