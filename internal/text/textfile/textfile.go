// Package textfile reads text as editors and shells save it.
package textfile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// dosEnd is what DOS programs end a file with.
const dosEnd = "\x1a"

// Decode returns a file's text. A byte order mark says that it is UTF-8 or UTF-16. A file with none is UTF-8 if all of
// it is valid as that, and otherwise Windows-1252.
func Decode(file string) (string, error) {
	// The detectors (charset.DetermineEncoding, chardet) each take some valid UTF-8 for another encoding.
	if utf8.ValidString(file) {
		return DecodeAs(file, unicode.UTF8)
	}
	return decode(file, charmap.Windows1252)
}

// Guesses reports whether Decode takes a file for Windows-1252, for want of anything that says otherwise.
func Guesses(file string) bool { return !hasMark(file) && !utf8.ValidString(file) }

func hasMark(file string) bool {
	return strings.HasPrefix(file, "\ufeff") || strings.HasPrefix(file, "\xff\xfe") || strings.HasPrefix(file, "\xfe\xff")
}

// DecodeAs is Decode for a file whose encoding someone has named. A byte order mark still comes first.
func DecodeAs(file string, named encoding.Encoding) (string, error) {
	if named == unicode.UTF8 && utf8.ValidString(file) {
		return finish(strings.TrimPrefix(file, "\ufeff")) // with no copy, since an import may be 100 MB
	}
	text, err := decode(file, named)
	if at := strings.IndexRune(text, utf8.RuneError); err == nil && at >= 0 && !hasMark(file) {
		return "", fmt.Errorf("line %d is not in that encoding", strings.Count(text[:at], "\n")+1)
	}
	return text, err
}

func decode(file string, unmarked encoding.Encoding) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(unmarked.NewDecoder()), file)
	if err != nil {
		return "", fmt.Errorf("decoding the text: %w", err)
	}
	return finish(text)
}

// finish refuses what cannot be stored as text.
func finish(text string) (string, error) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.Contains(line, "\x00") {
			return "", fmt.Errorf("line %d has a NUL byte, so it is not text, or is UTF-16 with no byte order mark; save it as UTF-8", number)
		}
		if !utf8.ValidString(line) {
			return "", fmt.Errorf("line %d is not UTF-8, though the file starts with UTF-8's byte order mark; correct that line", number)
		}
	}
	return strings.TrimSuffix(text, dosEnd), nil
}
