// Package textfile reads text as editors and shells save it.
package textfile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// dosEnd is what DOS programs end a file with.
const dosEnd = "\x1a"

// Decode returns a file's text. A byte order mark says that it is UTF-8 or UTF-16. A file with none is UTF-8 if all of
// it is valid as that, and otherwise Windows-1252.
func Decode(file string) (text string, err error) {
	// The detectors (charset.DetermineEncoding, chardet) each take some valid UTF-8 for another encoding.
	if utf8.ValidString(file) {
		text = strings.TrimPrefix(file, "\ufeff") // with no copy, since an import may be 100 MB
	} else if text, _, err = transform.String(unicode.BOMOverride(charmap.Windows1252.NewDecoder()), file); err != nil {
		return "", fmt.Errorf("decoding the text: %w", err)
	}
	return strings.TrimSuffix(text, dosEnd), check(text)
}

// check refuses what cannot be stored as text.
func check(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.Contains(line, "\x00") {
			return fmt.Errorf("line %d has a NUL byte, so it is not text, or is UTF-16 with no byte order mark; save it as UTF-8", number)
		}
		if !utf8.ValidString(line) {
			return fmt.Errorf("line %d is not UTF-8, though the file starts with UTF-8's byte order mark; correct that line", number)
		}
	}
	return nil
}
