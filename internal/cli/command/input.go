package command

import (
	"encoding/json"
	"io"
	"os"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/textfile"
)

// MaxInputBytes bounds text read from a file or a pipe. The server has a lower limit for each field.
const MaxInputBytes = 4 << 20

// ReadText returns a value as it is or, if it is -, standard input.
func (a *Action) ReadText(name, value string) (string, error) {
	if value != "-" {
		return value, nil
	}
	return ReadValue(name, a.Cmd.InOrStdin())
}

// ReadValue reads text for one field, with Unix line ends and none after the last line. An error calls it name.
func ReadValue(name string, from io.Reader) (string, error) {
	text, err := readAll(name, from)
	return strings.TrimRight(unixLineEnds.Replace(text), "\n"), err
}

var unixLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadFile returns the whole text of a file or, for -, of standard input. It says so if the encoding is a guess.
func (a *Action) ReadFile(path string) (string, error) {
	var seen strings.Builder
	from := a.Cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", Usagef("cannot read FILE: %w", err)
		}
		defer file.Close()
		from = file
	}
	text, err := readAll("FILE", io.TeeReader(from, &seen))
	if err == nil && textfile.Guesses(seen.String()) {
		a.Hint("Note: FILE is not UTF-8, so it was taken for Windows-1252. If its letters come out garbled, save it as UTF-8.")
	}
	return text, err
}

// ReadMetadata reads --metadata: a JSON object, @FILE, or - for standard input. It returns nil for "".
func (a *Action) ReadMetadata(value string) (json.RawMessage, error) {
	if value == "" {
		return nil, nil
	}
	text, err := a.readGiven("--metadata", value)
	if err != nil {
		return nil, err
	}
	const wanted = `--metadata must be a JSON object, such as '{"changed_files": ["a.txt"]}'`
	var object json.RawMessage
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		return nil, Usagef("%s: %w", wanted, err)
	}
	if object[0] != '{' {
		return nil, Usagef("%s", wanted)
	}
	return object, nil
}

// readGiven is ReadText for a flag that also takes @FILE.
func (a *Action) readGiven(flag, value string) (string, error) {
	if path, ok := strings.CutPrefix(value, "@"); ok {
		return ReadTextFile(flag, path)
	}
	return a.ReadText(flag, value)
}

// ReadTextFile returns the text of a file. name says which, in an error.
func ReadTextFile(name, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", Usagef("cannot read %s: %w", name, err)
	}
	defer file.Close()
	return readAll(name, file)
}

func readAll(name string, from io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(from, MaxInputBytes+1))
	if err != nil {
		return "", Usagef("cannot read %s: %w", name, err)
	}
	if len(data) > MaxInputBytes {
		return "", Usagef("%s is over %d MB; send less", name, MaxInputBytes>>20)
	}
	text, err := textfile.Decode(string(data))
	if err != nil {
		return "", Usagef("cannot read %s: %w", name, err)
	}
	return text, nil
}
