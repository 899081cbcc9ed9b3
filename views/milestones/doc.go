// Package milestones draws a plan's milestones, and the page of each.
package milestones
