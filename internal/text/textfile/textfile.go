// Package textfile reads text as editors and shells save it.
package textfile

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Decode returns a file's text, without a byte order mark. It tells UTF-8, UTF-16 and Windows-1252 apart.
func Decode(data []byte) (string, error) {
	from := unicode.UTF8BOM
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")), len(data) > 1 && data[0] != 0 && data[1] == 0:
		from = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")), len(data) > 1 && data[0] == 0 && data[1] != 0:
		from = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case !utf8.Valid(data):
		data = mend(data)
	}
	text, err := from.NewDecoder().Bytes(data)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return "", errors.New("is not text; save it as UTF-8")
	}
	return strings.TrimSuffix(string(text), "\x1a"), nil // DOS ends a file with it
}

// DecodeString is Decode for a large file. Text that is UTF-8 already is not copied.
func DecodeString(file string) (string, error) {
	if utf8.ValidString(file) && !strings.Contains(file, "\x00") {
		return strings.TrimSuffix(strings.TrimPrefix(file, "\ufeff"), "\x1a"), nil
	}
	return Decode([]byte(file))
}

// mend returns text that is not UTF-8 as UTF-8. It is Windows-1252 throughout, unless most of what is not ASCII is
// UTF-8: then only the stray bytes are, as when one program has added to another's file.
func mend(data []byte) []byte {
	balance := 0
	for rest := data; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if rest = rest[size:]; size > 1 {
			balance++
		} else if r == utf8.RuneError {
			balance--
		}
	}
	mixed := balance >= 0 || bytes.HasPrefix(data, []byte("\ufeff"))
	text := make([]byte, 0, len(data)+len(data)/16)
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size == 1 || !mixed {
			r, size = charmap.Windows1252.DecodeByte(data[0]), 1
		}
		text, data = utf8.AppendRune(text, r), data[size:]
	}
	return text
}
