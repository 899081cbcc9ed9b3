// Package charts draws a plan's charts, and the overview of all plans.
package charts
