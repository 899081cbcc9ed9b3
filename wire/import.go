package wire

import "time"

// The events of importing and purging.
const (
	// PlanImported ends an import. Its data is an ImportEvent.
	PlanImported EventType = "plan.imported"
	// PlanImportUndone ends the undoing of an import. Its data is an ImportEvent, of the cards archived and restored.
	PlanImportUndone EventType = "plan.import_undone"
	// TaskPurged says that its task is gone for good. Readers drop what they hold of it.
	TaskPurged EventType = "task.purged"
	// TaskBlanked is what each earlier event of a purged task has become.
	TaskBlanked EventType = "task.blanked"
)

// ImportOptions say how to read a file, and where its cards go. All may be left out.
type ImportOptions struct {
	Filename     string `query:"filename" doc:"Names the plan if nothing else does. The format is told from the content."`
	Name         string `query:"name" doc:"Of the new plan."`
	PlanID       string `query:"plan_id" doc:"Import into this plan. Cards that an earlier import made are updated."`
	Source       string `query:"source" doc:"A name that keeps this file's ids apart from those of another file in the same format and plan."`
	DryRun       bool   `query:"dry_run" doc:"Change nothing, and give the answer that the import would."`
	DateOrder    string `query:"date_order" doc:"dmy or mdy, for dates such as 01/02/2027."`
	Columns      string `query:"columns" doc:"What a spreadsheet's columns mean, by header or position, such as Owner=assignee,#3=due."`
	Sheet        string `query:"sheet" doc:"A workbook's sheet. By default, the first that holds a table of cards."`
	Encoding     string `query:"encoding" doc:"A WHATWG label, such as windows-1251. By default, a file that is not UTF-8 and has no byte order mark is read as windows-1252, with a warning."`
	Headings     string `query:"headings" doc:"columns or sections: what a Markdown list's headings are. By default, those that name lanes are columns."`
	KeepCommands bool   `query:"keep_commands" doc:"Keep the checks and workspaces of a planboard export. For admins of the server."`
}

// Imported is what an import did, or would do.
type Imported struct {
	ID           string         `json:"id,omitempty" doc:"For undoing it. There is none in a dry run, or if nothing changed."`
	Plan         Plan           `json:"plan" doc:"In a dry run, a new plan has no id."`
	Format       string         `json:"format" doc:"csv, xlsx, jira, linear, asana, trello, github, beads, taskmaster, markdown or planboard."`
	Tasks        int            `json:"tasks" doc:"How many cards were made, archived ones included."`
	Updated      int            `json:"updated"`
	Unchanged    int            `json:"unchanged"`
	Milestones   []string       `json:"milestones,omitempty" doc:"The names of those that it adds."`
	Edits        []CardEdit     `json:"edits" doc:"In a plan that exists: the cards that change or clash, with old and new values, and then the new ones. The first 1,000."`
	EditsLeftOut int            `json:"edits_left_out" doc:"How many more there are."`
	Warnings     []string       `json:"warnings"`
	Assumed      []string       `json:"assumed,omitempty" doc:"What was guessed about the file's headings, and the option that says otherwise."`
	Board        []ImportedLane `json:"board" doc:"Where the file puts its cards."`
	Columns      []SheetColumn  `json:"columns" doc:"A spreadsheet's columns, as they were read."`
	DryRun       bool           `json:"dry_run"`
}

// PastImport is an import that changed a plan.
type PastImport struct {
	ID       string    `json:"id"`
	Format   string    `json:"format"`
	Filename string    `json:"filename"`
	By       string    `json:"by"`
	ByID     string    `json:"by_id"`
	At       time.Time `json:"at"`
	MadePlan bool      `json:"made_plan"`
	Tasks    int       `json:"tasks" doc:"How many cards it made."`
	Updated  int       `json:"updated"`
	Undone   bool      `json:"undone"`
}

// ImportUndo takes an import back.
type ImportUndo struct {
	DryRun      bool `json:"dry_run,omitempty" doc:"Change nothing, and say what can go back and what cannot."`
	SkipChanged bool `json:"skip_changed,omitempty" doc:"Leave the cards that cannot go back, and undo the rest. Without it, such a card makes the answer 409 undo_conflict."`
}

// UndoneImport is what undoing an import did, or would do.
type UndoneImport struct {
	Import       PastImport `json:"import"`
	PlanArchived bool       `json:"plan_archived" doc:"The import made the plan, and nothing has happened in it since. Its cards are then left as they are."`
	Archived     int        `json:"archived" doc:"How many of the cards that it made."`
	Restored     int        `json:"restored" doc:"How many cards have their old values again."`
	Edits        []CardEdit `json:"edits" doc:"The first 1,000."`
	EditsLeftOut int        `json:"edits_left_out"`
	Kept         []KeptCard `json:"kept" doc:"The cards that cannot go back. The first 1,000."`
	KeptLeftOut  int        `json:"kept_left_out"`
	Warnings     []string   `json:"warnings"`
	DryRun       bool       `json:"dry_run"`
}

// KeptCard is a card that an undo leaves as it is.
type KeptCard struct {
	TaskID string `json:"task_id"`
	Number int    `json:"number"`
	Title  string `json:"title"`
	Reason string `json:"reason"`
}

// ImportedLane is one column of the board that a file describes.
type ImportedLane struct {
	Name     string   `json:"name"`
	Kind     Kind     `json:"kind"`
	Count    int      `json:"count" doc:"Without the archived."`
	Archived int      `json:"archived"`
	Titles   []string `json:"titles" doc:"The first 5."`
}

// SheetColumn is a column of a spreadsheet.
type SheetColumn struct {
	Header  string `json:"header"`
	Meaning string `json:"meaning" doc:"A card's field, or metadata, or ignore."`
	Example string `json:"example" doc:"The start of its first value."`
}

// ImportEvent is the data of plan.imported.
type ImportEvent struct {
	Format  string `json:"format"`
	Tasks   int    `json:"tasks"`
	Updated int    `json:"updated"`
}

// ImportProgress says how far an import is.
type ImportProgress struct {
	Done  int `json:"done" doc:"Cards, comments and other records that have been written."`
	Total int `json:"total" doc:"0 while the file is being read."`
}

// ImportUpdate is one line of an import's stream. It has one field, and only the last has no progress.
type ImportUpdate struct {
	Progress *ImportProgress `json:"progress,omitempty"`
	Imported *Imported       `json:"imported,omitempty"`
	Problem  *Problem        `json:"problem,omitempty"`
}

// ExportOptions say what an export holds.
type ExportOptions struct {
	Format    string `query:"format" default:"json" enum:"json,csv,markdown"`
	NoHistory bool   `query:"no_history" doc:"Leave the events out of JSON, which about halves it."`
	NoFiles   bool   `query:"no_files" doc:"Leave attachments, and runs' logs and artifacts, out of JSON."`
}
