// Package say words numbers alike in pages, the CLI and messages.
package say

import "fmt"

// Count gives a number with its noun, whose plural must be regular.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Dollars never rounds a cost down to nothing.
func Dollars(usd float64) string {
	if usd > 0 && usd < 0.01 {
		return underACent
	}
	return fmt.Sprintf("$%.2f", usd)
}

const underACent = "under $0.01"
