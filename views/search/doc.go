// Package search draws cards from across plans: search results, and those assigned to the reader.
package search
