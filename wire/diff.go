package wire

// Diff is what a task's work changes.
type Diff struct {
	BaseCommit string     `json:"base_commit"`
	Commit     string     `json:"commit"`
	RunID      string     `json:"run_id" doc:"The attempt that reported the commit."`
	Since      string     `json:"since,omitempty" doc:"The earlier commit of the work that it is compared with, if not with its base."`
	Files      []DiffFile `json:"files"`
	Notes      []string   `json:"notes,omitempty" doc:"A sentence for each part of the change that is not here, with where to get it."`
	ArtifactID string     `json:"artifact_id,omitempty" doc:"The whole diff as git wrote it, to download."`
}

// DiffQuery asks for a part of a task's diff.
type DiffQuery struct {
	Path    string `query:"path" doc:"Give this file's hunks too."`
	Commit  string `query:"commit" doc:"A commit that one of the task's attempts reported; by default the one under review."`
	Since   string `query:"since" doc:"Only what is new since an earlier commit of the work, or with review, since the caller last reviewed it."`
	Context int    `query:"context" doc:"Unchanged lines around each change; 3 by default. More needs the file's contents."`
}

// SinceReview, as a DiffQuery's Since, stands for the commit that the caller last reviewed.
const SinceReview = "review"

// FileStatus is what a change does to a file.
type FileStatus string

// The statuses of a file.
const (
	FileAdded    FileStatus = "added"
	FileModified FileStatus = "modified"
	FileDeleted  FileStatus = "deleted"
	FileRenamed  FileStatus = "renamed"
)

// FileStatuses lists every status of a file.
var FileStatuses = []FileStatus{FileAdded, FileModified, FileDeleted, FileRenamed}

// DiffFile is one file of a Diff.
type DiffFile struct {
	Path         string     `json:"path"`
	OldPath      string     `json:"old_path" doc:"Its name before, if it was renamed."`
	Status       FileStatus `json:"status"`
	Added        int        `json:"added"`
	Removed      int        `json:"removed"`
	Collapsed    bool       `json:"collapsed" doc:"Few would read it, so a page starts with it closed."`
	WhyCollapsed string     `json:"why_collapsed,omitempty" doc:"Such as: a lock file."`
	OldMode      string     `json:"old_mode,omitempty" doc:"Git's mode, such as 100644."`
	Mode         string     `json:"mode,omitempty"`
	Binary       bool       `json:"binary,omitempty"`
	HasContents  bool       `json:"has_contents,omitempty" doc:"The server has the whole file, before and after."`
	Omitted      string     `json:"omitted,omitempty" doc:"Why its lines are not here, if they are not."`
	Hash         string     `json:"hash" doc:"Stays the same from one attempt to the next, until the file's change differs."`
	Viewed       bool       `json:"viewed,omitempty" doc:"The caller has marked it as viewed, with this hash."`
	Hunks        []Hunk     `json:"hunks,omitzero" doc:"Only for the file that was asked for."`
}

// Hunk is some changed lines of a file, with those around them.
type Hunk struct {
	OldStart int        `json:"old_start"`
	OldLines int        `json:"old_lines"`
	NewStart int        `json:"new_start"`
	NewLines int        `json:"new_lines"`
	Heading  string     `json:"heading,omitempty" doc:"The function or section that it is in."`
	Lines    []DiffLine `json:"lines"`
}

// LineKind is what a change does to a line.
type LineKind string

// The kinds of line.
const (
	LineSame    LineKind = "context"
	LineAdded   LineKind = "added"
	LineRemoved LineKind = "removed"
)

// LineKinds lists every kind of line.
var LineKinds = []LineKind{LineSame, LineAdded, LineRemoved}

// DiffLine is one line of a Hunk.
type DiffLine struct {
	Kind      LineKind `json:"kind"`
	Old       int      `json:"old,omitempty" doc:"Its number before, from 1."`
	New       int      `json:"new,omitempty" doc:"Its number after."`
	Text      string   `json:"text"`
	NoNewline bool     `json:"no_newline,omitempty" doc:"The file ends here, with no newline."`
}

// Side is a file before a change, or after it.
type Side string

// The sides of a change.
const (
	SideOld Side = "old"
	SideNew Side = "new"
)

// Sides lists both sides of a change.
var Sides = []Side{SideOld, SideNew}
