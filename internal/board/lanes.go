package board

import (
	"strconv"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Lanes is the field that splits a board into swimlanes, or "" for none.
type Lanes string

// The fields that swimlanes can be by.
const (
	ByAssignee  Lanes = "assignee"
	ByLabel     Lanes = "label"
	ByPriority  Lanes = "priority"
	ByParent    Lanes = "parent"
	ByMilestone Lanes = "milestone"
)

// LaneFields lists them.
var LaneFields = []Lanes{ByAssignee, ByLabel, ByPriority, ByParent, ByMilestone}

// Key names the lane of a task. One with several labels lies in the lane of its first.
func (l Lanes) Key(task wire.Task) string {
	switch {
	case l == ByAssignee:
		return task.Assignee
	case l == ByLabel && len(task.Labels) > 0:
		return task.Labels[0]
	case l == ByPriority:
		return strconv.Itoa(task.Priority)
	case l == ByParent && task.ParentID != nil:
		return *task.ParentID
	case l == ByMilestone && task.MilestoneID != nil:
		return *task.MilestoneID
	}
	return ""
}

// Into returns the edit that gives a task a key. A label's lane takes the place of its first label.
func (l Lanes) Into(task wire.Task, key string) (fields wire.TaskFields, err error) {
	value := wire.Optional[string]{Value: key, Given: true, Null: key == ""}
	switch l {
	case ByAssignee:
		fields.Assignee = value
	case ByParent:
		fields.ParentID = value
	case ByMilestone:
		fields.MilestoneID = value
	case ByPriority:
		priority, err := strconv.Atoi(key)
		if err != nil {
			return fields, fault.Invalid("lane", "invalid_value", "must be a whole number")
		}
		fields.Priority = wire.Set(priority)
	case ByLabel:
		if fields.Labels.Given = true; key != "" {
			fields.Labels.Value = append([]string{key}, task.Labels[min(1, len(task.Labels)):]...)
		}
	}
	return fields, nil
}
