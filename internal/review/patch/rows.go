package patch

import "strings"

// Rows returns about how many lines Hunks gives, counting a heading for each hunk, without reading them.
func (f *File) Rows() (rows int) {
	for _, text := range f.hunkText {
		rows += strings.Count(text, "\n")
	}
	return rows
}
