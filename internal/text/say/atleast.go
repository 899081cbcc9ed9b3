package say

// AtLeast marks a figure that may be too low.
func AtLeast(figure string, incomplete bool) string {
	switch {
	case !incomplete:
		return figure
	case figure == underACent:
		return "over $0"
	}
	return "at least " + figure
}
