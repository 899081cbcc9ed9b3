// Package patch reads a diff, and answers questions about it: which files it changes, what their lines are, how it
// differs from an earlier one, and where a line has gone. It is pure.
package patch

import (
	"archive/zip"
	"fmt"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// The limits on what is shown. The diff's download has the rest.
const (
	MaxFiles     = 10_000
	MaxFileLines = 50_000
	MaxFileBytes = 2 << 20

	maxNotes     = 20
	maxNoteChars = 500
)

// Patch is a diff that has been indexed. Nothing changes it afterwards, so it can be shared.
type Patch struct {
	Files []*File
	// Notes has a sentence for each part of the change that is not in Files.
	Notes []string
	// Partial means that the change may have more files than these.
	Partial bool

	byPath map[string]*File
}

// File is one file of a Patch. Its hunks stay as text until they are asked for.
type File struct {
	wire.DiffFile

	hunkText     []string // of each entry that the diff has for the file
	oldID, newID string   // git's blobs, if the diff names them
	old, new     *zip.File
	// reversed means that hunkText says the opposite of what the file's change does.
	reversed bool
	// leftOut means that the runner sent the file's counts in place of its lines.
	leftOut bool
	// oldMarked and newMarked mean that the hunks show a generator's header on that side.
	oldMarked, newMarked bool
}

// Read indexes a diff. It takes any text: what it cannot read, it tells of in Notes. contents may be nil.
func Read(diff string, contents Contents) *Patch {
	p := &Patch{byPath: map[string]*File{}}
	strays := 0
	for c := (&cursor{plain(diff)}); c.rest != ""; {
		if c.atFile() {
			p.add(readHeader(c), c)
			continue
		}
		line := strings.TrimSpace(c.next())
		if note, isNote := strings.CutPrefix(line, wire.DiffNotePrefix); isNote {
			p.note("%s", readable(note))
			p.Partial = p.Partial || strings.HasPrefix(line, wire.DiffCutNote)
		} else if line != "" && !strings.HasPrefix(line, "diff -") {
			strays++
		}
	}
	if strays > 0 {
		p.note("The diff has %s outside any file's change. Download it to see all of it.", say.Count(strays, "line"))
	}
	for _, f := range p.Files {
		f.measure()
		f.attach(contents)
		f.collapse(contents)
	}
	return p
}

// add takes the hunks that follow a file's header.
func (p *Patch) add(f *File, c *cursor) {
	f.hunkText = []string{c.skipHunks()}
	switch earlier := p.byPath[f.Path]; {
	case earlier != nil:
		earlier.join(f)
	case len(p.Files) < MaxFiles:
		p.list(f)
	case !p.Partial:
		p.Partial = true
		p.note("Only the first %d files are listed. Download the diff to see the rest.", MaxFiles)
	}
}

func (p *Patch) list(f *File) {
	p.Files = append(p.Files, f)
	p.byPath[f.Path] = f
}

func (p *Patch) note(format string, args ...any) {
	switch {
	case len(p.Notes) < maxNotes:
		p.Notes = append(p.Notes, say.Cut(fmt.Sprintf(format, args...), maxNoteChars))
	case len(p.Notes) == maxNotes:
		p.Notes = append(p.Notes, "The diff has more notes like these. Download it to see them.")
	}
}

// File returns the file that has a path after the change, or had it if it was deleted. It is nil if there is none.
func (p *Patch) File(path string) *File { return p.byPath[path] }

// Named is File, but also finds a renamed file by its old name.
func (p *Patch) Named(path string) *File {
	if f := p.File(path); f != nil {
		return f
	}
	for _, f := range p.Files {
		if f.Status == wire.FileRenamed && f.OldPath == path {
			return f
		}
	}
	return nil
}

// Size is about how many bytes the patch keeps, beside the text and the contents that it was read from.
func (p *Patch) Size() int { return 1024 * (1 + len(p.Files)) }
