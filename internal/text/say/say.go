// Package say words numbers alike in pages, the CLI and messages.
package say

import (
	"fmt"
	"strconv"
)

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

// Amount is Dollars for a sum that someone has set, which keeps any part of a cent.
func Amount(usd float64) string {
	if cents := fmt.Sprintf("%.2f", usd); len(cents) >= len(Decimal(usd)) {
		return "$" + cents
	}
	return "$" + Decimal(usd)
}

// Decimal writes a number with all its digits, and no exponent.
func Decimal(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

const underACent = "under $0.01"
