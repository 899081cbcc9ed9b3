package door

import (
	"encoding/csv"
	"math"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// ReadWholeNumber reads a field in which nothing means 0.
func ReadWholeNumber(field, text string) (int, error) {
	if text = strings.TrimSpace(text); text == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		return 0, fault.Invalid(field, "invalid_value", "must be a whole number")
	}
	return n, nil
}

func ErrDamagedForm() error {
	return fault.Unreadable("unreadable_form", "the form is damaged; reload the page, and try again")
}

func ReadPlain(_, text string) (string, error) { return text, nil }

func ReadDecimal(name, text string) (float64, error) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if text != "" && (err != nil || math.IsNaN(n)) {
		return 0, fault.Invalid(name, "invalid_value", "must be a number, such as 2 or 0.5")
	}
	return n, nil
}

func ReadCommaList(name, text string) (names []string, err error) {
	reader := csv.NewReader(strings.NewReader(strings.TrimSpace(text)))
	reader.TrimLeadingSpace, reader.LazyQuotes, reader.FieldsPerRecord = true, true, -1
	lines, err := reader.ReadAll()
	if err != nil {
		return nil, fault.Invalid(name, "invalid_value", "must be names with commas between them")
	}
	for _, line := range lines {
		for _, item := range line {
			if strings.TrimSpace(item) != "" {
				names = append(names, item)
			}
		}
	}
	return names, nil
}

func ReadBool(name, text string) (bool, error) {
	if text != "" && text != "true" && text != "false" {
		return false, fault.Invalid(name, "invalid_value", "must be true or false")
	}
	return text == "true", nil
}

// ReadEdited reads a field if it was changed. An emptied one goes back to its default.
func ReadEdited[T any](r *Request, name string, read func(name, text string) (T, error), into *wire.Optional[T]) error {
	text := r.Edited(name)
	if !text.Given {
		return nil
	}
	value, err := read(name, text.Value)
	*into = wire.Optional[T]{Value: value, Given: true, Null: text.Value == ""}
	return err
}
