// Package planfile is planboard's own JSON format, which exports write and imports read. Its field names are
// kept for ever: a later version may add to them, and must read every earlier one.
package planfile

import (
	"encoding/json"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// Name and Version begin every file.
const (
	Name    = "planboard"
	Version = 1
)

// Head is the start of a file. The lists follow it: tasks, comments, those of Records, and events.
type Head struct {
	Format     string    `json:"format"`
	Version    int       `json:"version"`
	ExportedAt time.Time `json:"exported_at"`
	Plan       wire.Plan `json:"plan"`
}

// Task is a card as the API shows it, and when it became done.
type Task struct {
	wire.Task
	DoneAt *time.Time `json:"done_at,omitempty"`
}

// Key is what an import calls a card that planboard exported. The prefix keeps a spreadsheet from taking an
// id such as 123456e78901 for a number.
func Key(taskID string) string { return KeyPrefix + taskID }

// KeyPrefix starts every Key.
const KeyPrefix = "pb-"

// Raw is JSON that is stored as it is written.
type Raw string

// MarshalJSON implements json.Marshaler.
func (r Raw) MarshalJSON() ([]byte, error) { return []byte(r), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (r *Raw) UnmarshalJSON(data []byte) error {
	compact, err := wire.Encode(json.RawMessage(data))
	*r = Raw(compact)
	return err
}
