package panel

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/priority"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/panel"
	"github.com/planboard-dev/planboard/wire"
)

// taskField is one field of the panel's form: how its value becomes text, and its text a value.
type taskField struct {
	name string
	// stored is the field of wire.Task that the form starts from.
	stored string
	show   func(value json.RawMessage) (string, error)
	write  func(patch *wire.TaskPatch, text string, was json.RawMessage) error
}

type fields = wire.TaskFields

var taskFields = []taskField{
	field("title", "title", plain, door.ReadPlain, func(f *fields) *wire.Optional[string] { return &f.Title }),
	field("description", "description", plain, door.ReadPlain, func(f *fields) *wire.Optional[string] { return &f.Description }),
	// By id, so that a column can be renamed during an edit.
	field("status", "column_id", plain, door.ReadPlain, func(f *fields) *wire.Optional[string] { return &f.Status }),
	field("assignee", "assignee", plain, door.ReadPlain, func(f *fields) *wire.Optional[string] { return &f.Assignee }),
	field("reviewer", "reviewer", plain, door.ReadPlain, func(f *fields) *wire.Optional[string] { return &f.Reviewer }),
	field("due", "due", plain, door.ReadPlain, func(f *fields) *wire.Optional[string] { return &f.Due }),
	field("milestone_id", "milestone_id", plain, door.ReadPlain, func(f *fields) *wire.Optional[string] { return &f.MilestoneID }),
	field("priority", "priority", strconv.Itoa, priority.Read, func(f *fields) *wire.Optional[int] { return &f.Priority }),
	field("effort", "effort", decimal, door.ReadDecimal, func(f *fields) *wire.Optional[float64] { return &f.Effort }),
	field("labels", "labels", kit.CommaList, door.ReadCommaList, func(f *fields) *wire.Optional[[]string] { return &f.Labels }),
	field("capabilities", "capabilities", kit.CommaList, door.ReadCommaList, func(f *fields) *wire.Optional[[]string] { return &f.Capabilities }),
	field("metadata", "metadata", kit.Indented, readJSON, func(f *fields) *wire.Optional[json.RawMessage] { return &f.Metadata }),
	field("planning", "planning", strconv.FormatBool, door.ReadBool, func(f *fields) *wire.Optional[bool] { return &f.Planning }),
	field("resources", "resources", kit.CommaList, door.ReadCommaList, func(f *fields) *wire.Optional[[]string] { return &f.Resources }),
	field("workspace", "workspace", plain, door.ReadPlain, func(f *fields) *wire.Optional[string] { return &f.Workspace }),
	field("paths", "paths", kit.CommaList, door.ReadCommaList, func(f *fields) *wire.Optional[[]string] { return &f.Paths }),
	field("check", "check", plain, door.ReadPlain, func(f *fields) *wire.Optional[string] { return &f.Check }),
	field("needs_review", "needs_review", strconv.FormatBool, door.ReadBool, func(f *fields) *wire.Optional[bool] { return &f.NeedsReview }),
	field("max_retries", "max_retries", strconv.Itoa, door.ReadWholeNumber, func(f *fields) *wire.Optional[int] { return &f.MaxRetries }),
	field("max_runtime_s", "max_runtime_s", strconv.Itoa, door.ReadWholeNumber, func(f *fields) *wire.Optional[int] { return &f.MaxRuntimeS }),
	field("model", "model", plain, door.ReadPlain, func(f *fields) *wire.Optional[string] { return &f.Model }),
	field("budget_usd", "budget_usd", decimalOrNone, door.ReadDecimal, func(f *fields) *wire.Optional[float64] { return &f.BudgetUSD }),
}

func field[T any](name, stored string, show func(T) string, read func(name, text string) (T, error), in func(*fields) *wire.Optional[T]) taskField {
	return taskField{
		name:   name,
		stored: stored,
		show: func(raw json.RawMessage) (string, error) {
			var value T
			err := json.Unmarshal(raw, &value)
			return show(value), err
		},
		write: func(patch *wire.TaskPatch, text string, was json.RawMessage) error {
			if len(was) > 0 && json.Unmarshal(was, in(&patch.Was)) != nil {
				return door.ErrDamagedForm()
			}
			value, err := read(name, text)
			// An emptied field goes back to its default, except that an emptied check is none.
			*in(&patch.TaskFields) = wire.Optional[T]{Value: value, Given: true, Null: text == "" && name != "check"}
			return err
		},
	}
}

// storedFields returns the form of a task that nobody has typed in.
func storedFields(task wire.Task) (map[string]views.Field, error) {
	values, form := board.AllFields(task), map[string]views.Field{}
	for _, f := range taskFields {
		text, err := f.show(values[f.stored])
		if err != nil {
			return nil, err
		}
		form[f.name] = views.Field{Text: text, Was: string(values[f.stored])}
	}
	return form, nil
}

func plain(s string) string { return s }

func decimal(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func decimalOrNone(n float64) string {
	if n == 0 {
		return ""
	}
	return decimal(n)
}

func readJSON(_, text string) (json.RawMessage, error) {
	return json.RawMessage(strings.TrimSpace(text)), nil
}
