// Package documents draws a plan's documents, with their editor, history and review.
package documents
