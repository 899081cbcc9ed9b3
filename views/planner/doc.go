// Package planner draws a plan's timeline, graph, team and messages, and the planner's previews.
package planner
