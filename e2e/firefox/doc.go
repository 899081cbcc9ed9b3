// Package firefox takes the board's main trip in Firefox. Its test needs the tag firefox, which scripts/try-firefox gives.
package firefox
