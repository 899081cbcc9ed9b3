// Package board holds the rules of a board as pure functions: what input is acceptable, columns, ranks,
// the dependency graph and derived state. It knows nothing of the database or of any door.
package board
