package command

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planboard-dev/planboard/internal/text/textfile"
)

// MaxInputBytes bounds text read from a file or a pipe. The server has a lower limit for each field.
const MaxInputBytes = 4 << 20

// ReadText returns a value as it is or, if it is -, standard input.
func (a *Action) ReadText(name, value string) (string, error) {
	if value != "-" {
		return value, nil
	}
	return ReadAll(name, a.Cmd.InOrStdin())
}

// ReadAll reads text to its end. An error calls it name.
func ReadAll(name string, from io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(from, MaxInputBytes+1))
	switch {
	case err != nil:
		return "", Usagef("cannot read %s: %w", name, err)
	case len(data) > MaxInputBytes:
		return "", Usagef("%s is over %d MB; send less", name, MaxInputBytes>>20)
	}
	text := asSaved(data)
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", Usagef("%s is not UTF-8 text; convert it", name)
	}
	return strings.TrimRight(text, "\r\n"), nil
}

// asSaved reads text as Windows may have saved it: with a byte order mark, in UTF-16, or with CRLF.
func asSaved(data []byte) string {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		data = decoded
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// ReadMetadata reads --metadata: a JSON object, @FILE, or - for standard input. It returns nil for "".
func (a *Action) ReadMetadata(value string) (json.RawMessage, error) {
	if value == "" {
		return nil, nil
	}
	text, err := a.ReadText("--metadata", value)
	if name, ok := strings.CutPrefix(value, "@"); ok {
		var file *os.File
		if file, err = os.Open(name); err != nil {
			return nil, Usagef("cannot read --metadata: %w", err)
		}
		defer file.Close()
		text, err = ReadAll("--metadata", file)
	}
	if err != nil {
		return nil, err
	}
	if !json.Valid([]byte(text)) || !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return nil, Usagef(`--metadata must be a JSON object, such as '{"changed_files": ["a.txt"]}'`)
	}
	return json.RawMessage(text), nil
}

// ReadFile returns the text of a file or, for -, of standard input.
func (a *Action) ReadFile(name string) (string, error) {
	from := a.Cmd.InOrStdin()
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return "", Usagef("cannot read FILE: %w", err)
		}
		defer file.Close()
		from = file
	}
	data, err := io.ReadAll(io.LimitReader(from, MaxInputBytes+1))
	if err != nil {
		return "", Usagef("cannot read FILE: %w", err)
	}
	if len(data) > MaxInputBytes {
		return "", Usagef("FILE is over %d MB; send less", MaxInputBytes>>20)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", Usagef("FILE %w", err)
	}
	return text, nil
}
