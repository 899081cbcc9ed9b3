package say

// Span returns a number of seconds in the largest unit that it is a whole number of, such as "4 hours".
func Span(seconds int) string {
	const minute, hour, day = 60, 3600, 24 * 3600
	switch {
	case seconds%day == 0:
		return Count(seconds/day, "day")
	case seconds%hour == 0:
		return Count(seconds/hour, "hour")
	case seconds%minute == 0:
		return Count(seconds/minute, "minute")
	}
	return Count(seconds, "second")
}
