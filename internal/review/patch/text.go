package patch

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Name returns a path as text. A byte that is not UTF-8 is written as git would, such as \351, so no two names become one.
func Name(path string) string {
	if utf8.ValidString(path) && !strings.Contains(path, "\x00") {
		return path
	}
	var name strings.Builder
	for path != "" {
		r, size := utf8.DecodeRuneInString(path)
		if r == 0 || r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&name, `\%03o`, path[0])
		} else {
			name.WriteRune(r)
		}
		path = path[size:]
	}
	return name.String()
}

// readable returns a line as text that JSON and Postgres can hold. One that is not UTF-8 is taken for Windows-1252.
func readable(line string) string {
	if !utf8.ValidString(line) {
		line, _ = charmap.Windows1252.NewDecoder().String(line) // it has a character for every byte
	}
	return strings.ReplaceAll(line, "\x00", "␀")
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

// plain returns a diff as git writes one to a file: with no byte order mark or colours, and with newlines.
func plain(diff string) string {
	if diff = strings.TrimPrefix(diff, "\ufeff"); strings.HasPrefix(diff, "\x1b[") {
		diff = colour.ReplaceAllString(diff, "")
	}
	// Git quotes a carriage return in a name, so one within the first line is the end of a line.
	if first := (&cursor{diff}).nextTrimmed(); strings.Contains(strings.TrimRight(first, "\r"), "\r") {
		diff = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(diff)
	}
	return diff
}
