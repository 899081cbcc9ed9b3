package command

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

var onLine = regexp.MustCompile(`(?s)^(.+?):(?:(\d{1,9})-)?(\d{1,9}):\s*(.*)$`)

// ParseLineComments reads the values of a flag, each as PATH:LINE: TEXT or PATH:FIRST-LAST: TEXT.
func ParseLineComments(flag string, values []string) (comments []wire.LineComment, _ error) {
	for _, value := range values {
		parts := onLine.FindStringSubmatch(value)
		if parts == nil {
			return nil, Usagef("%s must be PATH:LINE: TEXT or PATH:FIRST-LAST: TEXT, such as 'main.go:12: Check the error', not %q", flag, value)
		}
		first, _ := strconv.Atoi(parts[2]) // 0 if there is none
		last, _ := strconv.Atoi(parts[3])
		comments = append(comments, wire.LineComment{Path: parts[1], StartLine: first, Line: last, Body: parts[4]})
	}
	return comments, nil
}

// ReadList reads a flag that takes a JSON list, @FILE, or - for standard input. It returns nil for "".
func ReadList[T any](a *Action, flag, value, example string) (list []T, _ error) {
	if value == "" {
		return nil, nil
	}
	text, err := a.readGiven(flag, value)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&list); err != nil {
		return nil, Usagef("%s must be a JSON list, such as '%s': %w", flag, example, err)
	}
	if strings.TrimSpace(text[decoder.InputOffset():]) != "" {
		return nil, Usagef("%s has more after its list; give one list, such as '%s'", flag, example)
	}
	return list, nil
}
