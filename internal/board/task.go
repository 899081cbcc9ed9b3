package board

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const defaultEffort = 1

// BlankTask returns a task with every field at its default.
func BlankTask() wire.Task {
	return wire.Task{
		Deps:         []string{},
		WaitingFor:   []wire.Wait{},
		CollidesWith: []string{},
		Collisions:   []wire.Collision{},
		Labels:       []string{},
		Effort:       defaultEffort,
		Capabilities: []string{},
		Metadata:     json.RawMessage(`{}`),
		Resources:    []string{},
		Paths:        []string{},
		Workspace:    defaultWorkspace,
		MaxRetries:   defaultMaxRetries,
		MaxRuntimeS:  defaultTaskRuntimeS,
	}
}

// Edit returns the task with the given fields checked and written. It leaves the status alone, and does
// not know whether the deps, the parent and the milestone exist.
func Edit(task wire.Task, in wire.TaskFields) (wire.Task, error) {
	var err error
	edit(&err, &task.Title, in.Title, "", cleanTitle)
	edit(&err, &task.Description, in.Description, "", func(s string) (string, error) {
		return s, input.CheckText("description", s, MaxTextBytes)
	})
	edit(&err, &task.Assignee, in.Assignee, "", func(s string) (string, error) {
		return input.CleanOptionalName("assignee", s)
	})
	edit(&err, &task.Deps, in.Deps, nil, cleanDeps)
	edit(&err, &task.ParentID, in.ParentID, "", cleanParent)
	edit(&err, &task.Labels, in.Labels, nil, func(names []string) ([]string, error) {
		return input.CleanNames("labels", names)
	})
	edit(&err, &task.Due, in.Due, "", func(s string) (*string, error) { return CleanDate("due", s) })
	edit(&err, &task.MilestoneID, in.MilestoneID, "", cleanMilestone)
	edit(&err, &task.Priority, in.Priority, 0, func(n int) (int, error) {
		return n, checkRange("priority", n, -MaxMagnitude)
	})
	edit(&err, &task.Effort, in.Effort, defaultEffort, func(n float64) (float64, error) {
		return max(n, 0), checkRange("effort", n, 0) // max turns -0 into 0
	})
	edit(&err, &task.Capabilities, in.Capabilities, nil, func(names []string) ([]string, error) {
		return input.CleanNames("capabilities", names)
	})
	edit(&err, &task.Planning, in.Planning, false, asGiven)
	edit(&err, &task.Metadata, in.Metadata, nil, cleanMetadata)
	edit(&err, &task.Resources, in.Resources, nil, func(names []string) ([]string, error) {
		return input.CleanNames("resources", names)
	})
	editOrders(&err, &task, in)
	if err == nil {
		err = input.CheckFilled("title", task.Title)
	}
	return task, err
}

// edit writes one field, if it is given and no field before it has failed. Null stands for cleared.
func edit[In, Out any](err *error, field *Out, in wire.Optional[In], cleared In, clean func(In) (Out, error)) {
	if *err == nil && in.Given {
		*field, *err = clean(in.Or(cleared))
	}
}

func asGiven[T any](value T) (T, error) { return value, nil }

func cleanTitle(s string) (string, error) {
	return s, input.CheckChars("title", s, MaxTitleChars)
}

func cleanDeps(given []string) ([]string, error) {
	if len(given) > MaxDeps {
		return nil, fault.Invalid("deps", "too_many", "has %d entries; keep it to %d", len(given), MaxDeps)
	}
	deps := []string{}
	for _, id := range given {
		if !ident.Valid(id) {
			return nil, UnknownTask("deps", id)
		}
		if !slices.Contains(deps, id) {
			deps = append(deps, id)
		}
	}
	return deps, nil
}

func cleanParent(id string) (*string, error) {
	if id == "" {
		return nil, nil
	}
	if !ident.Valid(id) {
		return nil, UnknownTask("parent_id", id)
	}
	return &id, nil
}

// CleanDate returns nil for an empty one.
func CleanDate(field, s string) (*string, error) {
	if s == "" {
		return nil, nil
	}
	if day, err := time.Parse(time.DateOnly, s); err != nil || day.Year() < 1 {
		return nil, fault.Invalid(field, "invalid_value", "%s is not a date; write it as YYYY-MM-DD, such as 2027-01-31", say.Quote(s))
	}
	return &s, nil
}

func checkRange[N int | float64](field string, n, least N) error {
	_, err := input.Within(field, least, MaxMagnitude)(n)
	return err
}

// UnknownTask is the fault of a field that names a task which is not in the plan.
func UnknownTask(field, ref string) error {
	return fault.Invalid(field, "unknown_task", "this plan has no task %s; name one of its tasks", say.Quote(ref))
}

// Ref is how a task is named in a message.
func Ref(number int) string { return fmt.Sprintf("#%d", number) }
