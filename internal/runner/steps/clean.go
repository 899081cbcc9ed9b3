package steps

import (
	"encoding/json"
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

const (
	maxLineBytes = 500 // of a title, a path, an option's name or an item
	maxItems     = 100 // to-dos, or edits
	// maxChangeBytes bounds a change as JSON, in which a byte may take six. A text, a command and edits that
	// came in three changes must still fit in one report.
	maxChangeBytes = 300 << 10
	cutMark        = "… [cut]"
)

// clean returns a change with no secrets, and small enough to send.
func (r *Recorder) clean(change wire.StepChange) wire.StepChange {
	for shrink := 1; ; shrink *= 2 {
		cleaned := r.cleanTo(change, shrink)
		if encoded, _ := json.Marshal(cleaned); len(encoded) <= maxChangeBytes {
			return cleaned
		}
	}
}

// cleanTo divides each limit by shrink.
func (r *Recorder) cleanTo(change wire.StepChange, shrink int) wire.StepChange {
	line := func(text string) string { return r.cut(text, maxLineBytes/shrink) }
	room := wire.MaxStepActionBytes / shrink
	action := func(text string) string {
		text = r.cut(text, max(room, 0))
		room -= len(text)
		return text
	}
	change.Title, change.Tool = line(change.Title), line(change.Tool)
	change.Text = r.cut(change.Text, wire.MaxStepTextBytes/shrink)
	change.Command = action(change.Command)
	change.Status = knownStatus(change.Status, "")

	var edits []wire.StepEdit
	for i, edit := range change.Edits {
		if i == maxItems-1 && len(change.Edits) > maxItems {
			edits = append(edits, wire.StepEdit{Path: "more files" + cutMark})
			break
		}
		edits = append(edits, wire.StepEdit{Path: line(edit.Path), New: action(edit.New), Old: action(edit.Old)})
	}
	var items []wire.Todo
	for _, item := range change.Items[:min(len(change.Items), maxItems)] {
		items = append(items, wire.Todo{Text: line(item.Text), Status: knownStatus(item.Status, wire.StepPending)})
	}
	var options []wire.StepOption
	for _, option := range change.Options {
		option.Name = line(option.Name)
		options = append(options, option)
	}
	change.Edits, change.Items, change.Options = edits, items, options
	return change
}

// cut hides secrets first, since half of one would not be recognised.
func (r *Recorder) cut(text string, limit int) string {
	if kept := r.secrets.Text(text, limit+len(cutMark)); len(kept) <= limit {
		return kept
	}
	return r.secrets.Text(text, limit) + cutMark
}

func knownStatus(status, otherwise wire.StepStatus) wire.StepStatus {
	if slices.Contains(wire.StepStatuses, status) {
		return status
	}
	return otherwise
}
