package formats

import (
	"maps"
	"slices"
	"testing"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// readsSoundly checks that a file is refused with a reason, or gives cards that the board would take.
func readsSoundly(t *testing.T, file string) {
	b, err := Read(file, wire.ImportOptions{})
	if err != nil {
		if fault.From(err).Kind == fault.KindInternal {
			t.Fatal(err)
		}
		return
	}
	columns, err := board.Columns{}.Arrange(board.Columns(b.Lanes).Specs())
	for _, c := range b.Cards {
		if err == nil && b.Own == nil {
			_, err = columns.Find("status", c.Status)
		}
		if err == nil {
			_, err = board.Edit(c.Task, wire.TaskFields{
				Title: wire.Set(c.Title), Description: wire.Set(c.Description), Assignee: wire.Set(c.Assignee), Labels: wire.Set(c.Labels),
				Metadata: wire.Set(c.Metadata), Effort: wire.Set(c.Effort), Priority: wire.Set(c.Priority),
			})
		}
	}
	if b.Summary(); err != nil {
		t.Fatal(err)
	}
}

const ownSeed = `{"format":"planboard","version":1,"plan":{"columns":[{"id":"aaaaaaaaaaaa","name":"a"}]},"events":[{"type":"a"}],"runs":[],` +
	`"tasks":[{"id":"bbbbbbbbbbbb","number":1,"version":1,"title":"A","column_id":"aaaaaaaaaaaa","status":"a","rank":"a0","state":"ready"}]}`

// fuzz starts from the other tests' files that are in one of the formats.
func fuzz(f *testing.F, formats ...string) {
	seeds := append(slices.Sorted(maps.Keys(files)), ownSeed)
	for _, c := range asSaved {
		seeds = append(seeds, c.file)
	}
	for _, file := range seeds {
		if b, _ := Read(file, wire.ImportOptions{}); slices.Contains(formats, b.Format) {
			f.Add(file)
		}
	}
	f.Fuzz(readsSoundly)
}

func FuzzTable(f *testing.F)      { fuzz(f, "csv", "xlsx", "") }
func FuzzDialects(f *testing.F)   { fuzz(f, "jira", "linear", "asana") }
func FuzzTrello(f *testing.F)     { fuzz(f, "trello") }
func FuzzGitHub(f *testing.F)     { fuzz(f, "github") }
func FuzzBeads(f *testing.F)      { fuzz(f, "beads") }
func FuzzTaskMaster(f *testing.F) { fuzz(f, "taskmaster") }
func FuzzMarkdown(f *testing.F)   { fuzz(f, "markdown") }
func FuzzOwn(f *testing.F)        { fuzz(f, "planboard") }

// FuzzSheet gets past a workbook's checksums.
func FuzzSheet(f *testing.F) {
	f.Add(sheetRows)
	f.Fuzz(func(t *testing.T, rows string) { readsSoundly(t, xlsx(rows)) })
}
