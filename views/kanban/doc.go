// Package kanban draws a plan's cards as a board, a list or a replay, and the frames that keep a board live.
package kanban
