// Package recurring draws a plan's recurring cards.
package recurring
