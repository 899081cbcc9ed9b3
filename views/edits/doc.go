// Package edits draws what a document, a file or an undo changes in each card.
package edits
