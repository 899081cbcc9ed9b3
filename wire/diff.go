package wire

// Diff is what a task's work changes.
type Diff struct {
	BaseCommit   string     `json:"base_commit"`
	Commit       string     `json:"commit"`
	RunID        string     `json:"run_id" doc:"The attempt that reported the commit."`
	Since        string     `json:"since,omitempty" doc:"The earlier commit of the work that it is compared with, if not with its base."`
	LastReviewed string     `json:"last_reviewed,omitempty" doc:"The earlier commit that since=review would compare it with, if there is one."`
	Files        []DiffFile `json:"files"`
	Notes        []string   `json:"notes,omitempty" doc:"A sentence for each part of the change that is not here, with where to get it."`
	ArtifactID   string     `json:"artifact_id,omitempty" doc:"The whole diff as git wrote it, to download."`
}

// DiffQuery asks for a part of a task's diff.
type DiffQuery struct {
	Path    string `query:"path" doc:"Give this file's hunks too."`
	Commit  string `query:"commit" doc:"A commit that one of the task's attempts reported, or the merge of a whole that it has; by default the one under review."`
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
	NotUTF8      bool       `json:"not_utf8,omitempty" doc:"Some of its lines are not UTF-8, and are shown as if they were Windows-1252."`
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
	Text      string   `json:"text" doc:"Without its newline. A carriage return before that stays."`
	NoNewline bool     `json:"no_newline,omitempty" doc:"The file ends here, with no newline."`
}

// On returns the line's number on one side, or 0 if it is not there.
func (l DiffLine) On(side Side) int {
	if side == SideOld {
		return l.Old
	}
	return l.New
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

// ContentQuery names one side of a changed file.
type ContentQuery struct {
	Path   string `query:"path" doc:"A path from the task's diff."`
	Side   Side   `query:"side" doc:"new by default. old is the file in the commit's base."`
	Commit string `query:"commit" doc:"A commit that one of the task's attempts reported; by default the one under review."`
}

// ViewedFile marks a changed file as viewed by the caller, or takes the mark off.
type ViewedFile struct {
	Path   string `json:"path,omitempty" doc:"Required, unless there is a hash."`
	Hash   string `json:"hash,omitempty" doc:"That of the file as the caller saw it; by default the one that it has now."`
	Viewed bool   `json:"viewed"`
}

// The lines that a runner adds to a diff.
const (
	// DiffNotePrefix starts each of them.
	DiffNotePrefix = "[planboard] "
	// DiffLeftOutNote follows a file's header, in place of its hunks.
	DiffLeftOutNote = DiffNotePrefix + "The lines of this file are left out for their size: %d added, %d removed."
	// DiffCutNote ends a diff that does not list every file.
	DiffCutNote = DiffNotePrefix + "The diff is cut here. The branch has all of it."
)

// The folders of the zip that holds a run's contents. In each, a file has its own path.
const (
	ContentsOld = "old/"
	ContentsNew = "new/"
	// ContentsGenerated has true or false for each file of which the base's linguist-generated attribute says so.
	ContentsGenerated = "linguist-generated/"
)

// The limits on a run's contents, once they are unpacked.
const (
	MaxContentsFiles = 3000
	MaxContentBytes  = 8 << 20
	MaxContentsBytes = 64 << 20
)

// StoredContents says what a run's contents hold.
type StoredContents struct {
	Entries int `json:"entries"`
	Bytes   int `json:"bytes"`
}
