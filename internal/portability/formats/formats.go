// Package formats reads other tools' files, and our own, as a proposed board. Each format is one reader;
// what they share, from limits to cycles, happens once, after it. It knows nothing of the database.
// docs/reference/import.md describes the formats.
package formats

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"time"

	"golang.org/x/text/encoding"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// The limits on a file. docs/reference/limits.md lists them.
const (
	MaxBytes     = 100 << 20
	MaxCards     = 100_000
	maxComments  = 500_000
	maxLinks     = 1_000_000
	maxTextBytes = 2 * MaxBytes // of all cards: a header, or a workbook's shared text, is repeated in each
	maxWarnings  = 1000
)

// Board is what a file proposes.
type Board struct {
	Format            string
	Name, Description string
	// Lanes are its columns, which have no ids unless the file is our own.
	Lanes []wire.Column
	// Cards are in the order of their columns' contents. None refers to an unknown card, or is in a cycle.
	Cards []*Card
	// Milestones are those that its cards name.
	Milestones []*Milestone
	// Lacks names the fields that the file says nothing about, which a later import must not clear.
	Lacks map[string]bool
	// Columns are a spreadsheet's.
	Columns []wire.SheetColumn
	// Own is the rest of a planboard export.
	Own      *Own
	Warnings Warnings
	// Assumed says what was guessed, and how to say otherwise.
	Assumed []string
	// LaneKeys holds the ids that the file has for its lanes, if any, by their names.
	LaneKeys map[string]string
	// Counted means that a table's ids only count its rows, as under a header such as No.
	Counted bool
	// Exported means that planboard wrote the file, so that it says all there is to say.
	Exported bool

	options    wire.ImportOptions
	encoding   encoding.Encoding // nil unless the options name one
	choices    []choice
	lanes      map[string]int        // by folded name
	milestones map[string]*Milestone // by folded name
	kinds      map[string]wire.Kind  // by name, as kindOf gave them
	// unordered means that the file gives statuses, in no order of its own.
	unordered bool
	unit      string // what a card's Line counts
	keys      map[string]int
	seen      map[string]int
	spent     struct{ bytes, comments, links int }
}

// Card is one proposed card. Status names its lane. The ids and derived fields of its Task are not set, unless
// the file is our own.
type Card struct {
	wire.Task
	// Key is the same in each export from one source.
	Key string
	// Needs and Parent are indexes of other cards. Parent is -1 for none.
	Needs    []int
	Parent   int
	Comments []wire.Comment
	// Milestone is one of the Board's, or nil.
	Milestone *Milestone
	// Dangling means that it has a link which names no card in the file. Untitled means that its title is not the file's.
	Dangling, Untitled bool
	// FinishedAt is when the file says that it was done. It counts only for a card in a done column.
	FinishedAt time.Time

	line    int
	aliases []string // other names by which cards refer to it
	done    bool
	// These are references, as the file wrote them.
	needs, blocks, children []string
	parent                  string
}

// Read tells a file's format from its content, and reads it. If it fails on a spreadsheet, the Board still
// has the Columns, so that a person can correct them.
func Read(file string, options wire.ImportOptions) (*Board, error) {
	b := &Board{
		options: options, unit: "line", Lacks: map[string]bool{}, LaneKeys: map[string]string{},
		lanes: map[string]int{}, kinds: map[string]wire.Kind{}, keys: map[string]int{}, seen: map[string]int{},
		milestones: map[string]*Milestone{},
	}
	if err := b.readOptions(); err != nil {
		return b, err
	}
	if err := b.read(file); err != nil {
		return b, err
	}
	if len(b.Cards) == 0 && b.Own == nil && (b.unordered || len(b.Lanes) == 0) {
		return b, fault.Invalid("file", "no_cards", "was read as %s to its last line, and holds no cards; export it again with some", b.Format)
	}
	if options.Columns != "" && b.Columns == nil {
		return b, fault.Invalid("columns", "invalid_value", "is for spreadsheets, and this file is %s; leave it out", b.Format)
	}
	if err := b.link(); err != nil {
		return b, err
	}
	b.settleLanes()
	b.settleMilestones()
	if !b.nest() || b.untangleNeeds() > maxLinks {
		return b, tooMany(maxLinks, "dependencies")
	}
	name := path.Base(strings.ReplaceAll("/"+options.Filename, `\`, "/"))
	b.Name = cmp.Or(oneLine(b.Name), oneLine(strings.TrimSuffix(strings.Trim(name, "/"), path.Ext(name))), "Imported board")
	if b.Description = input.Storable(b.Description); len(b.Description) > board.MaxPlanTextBytes {
		b.Description = cutBytes(b.Description, board.MaxPlanTextBytes)
		b.Warnings.Add("the board's description was cut to %d kB", board.MaxPlanTextBytes>>10)
	}
	b.keys, b.seen = nil, nil
	return b, nil
}

func (b *Board) readOptions() (err error) {
	if order := b.options.DateOrder; order != "" {
		if err := input.CheckChoice("date_order", order, []string{dayFirst, monthFirst}); err != nil {
			return err
		}
	}
	if choice := b.options.Headings; choice != "" {
		if err := input.CheckChoice("headings", choice, []string{headingsAsColumns, headingsAsSections}); err != nil {
			return err
		}
	}
	b.choices, err = readChoices(b.options.Columns)
	return cmp.Or(err, b.readEncoding())
}

// ListsLanes reports whether the file has its lanes for their own sake, and not only as its cards' statuses.
func (b *Board) ListsLanes() bool { return !b.unordered && b.Columns == nil }

// TooLarge is the fault of a file that is over MaxBytes.
func TooLarge() error {
	return fault.TooLarge("too_large", "the file is over %d MB; split it, and import each part into the same plan. If it is a planboard export, "+
		"export it again without its history and files (--no-history --no-files, or no_history=true&no_files=true)", MaxBytes>>20)
}

func tooMany(limit int, what string) error {
	return fault.TooLarge("too_many", "the file has over %d %s; split it, and import each part into the same plan", limit, what)
}

func unknownFormat(why string) error {
	return fault.Invalid("file", "unknown_format", "%s; planboard reads CSV, TSV and XLSX tables, Markdown task lists, "+
		"and the exports of Jira, Linear, Asana, Trello, GitHub, Beads, Task Master and planboard", why)
}

func damaged(line int, format string, args ...any) error {
	return fault.Invalid("file", "invalid_file", "line %d: %s", line, fmt.Sprintf(format, args...))
}
