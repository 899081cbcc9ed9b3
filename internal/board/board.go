// Package board holds the rules about cards as pure functions: columns, ranks, the dependency graph, and Transition,
// which decides what every action makes of a card. It knows nothing of the database or of any door.
package board
