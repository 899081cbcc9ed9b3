package wire

// CardEdit is what a document, a file or an undo does to one card, in words for people.
type CardEdit struct {
	TaskID string      `json:"task_id"`
	Number int         `json:"number"`
	Title  string      `json:"title"`
	New    bool        `json:"new,omitempty" doc:"The card is made. It then lists no fields."`
	Fields []FieldEdit `json:"fields"`
}

// FieldEdit is a change to one field, or one that was not made.
type FieldEdit struct {
	Field string `json:"field" doc:"A task's field, or comment."`
	Old   string `json:"old" doc:"The board's value before."`
	New   string `json:"new"`
	Kept  Kept   `json:"kept,omitempty" doc:"If the old value stays, why: clash, started or refused."`
	Cut   bool   `json:"cut,omitempty" doc:"A value is over 1,000 characters, so both show only the start of where they differ."`
}

// Kept is why a card keeps its value.
type Kept string

// The reasons.
const (
	// KeptClash means that the board has changed the same thing in another way.
	KeptClash Kept = "clash"
	// KeptStarted means that a document leaves the card alone, since it has started or is archived.
	KeptStarted Kept = "started"
	// KeptRefused means that the rules do not let a file make this change.
	KeptRefused Kept = "refused"
)
