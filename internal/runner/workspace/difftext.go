package workspace

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

const (
	// maxDiffBytes leaves room under an artifact's limit of 10 MB.
	maxDiffBytes = 8 << 20
	// leftOutBytes is at least the length of the note that stands for a file's lines.
	leftOutBytes = len(wire.DiffLeftOutNote) + 20
)

// diffText gathers a diff within a size. Past it, the largest files lose their lines and keep their counts, so that
// none hides another. It is cut only if the files' headers alone are too long.
type diffText struct {
	room  int
	files []*fileDiff
	cut   bool
	// hasMarker means that a line which starts a conflict is added.
	hasMarker bool
}

type fileDiff struct {
	header, hunks  []byte
	added, removed int
	leftOut        bool
}

func (f *fileDiff) inHunks() bool { return f.leftOut || len(f.hunks) > 0 }

// read takes in what git prints, however long its lines are.
func (d *diffText) read(out *bufio.Reader) error {
	for startsLine := true; ; {
		piece, err := out.ReadSlice('\n')
		if len(piece) > 0 {
			d.take(piece, startsLine)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if startsLine = err == nil; !startsLine && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func (d *diffText) take(piece []byte, startsLine bool) {
	starts := func(prefix string) bool { return startsLine && bytes.HasPrefix(piece, []byte(prefix)) }
	d.hasMarker = d.hasMarker || starts("+<<<<<<< ")
	if d.cut {
		return
	}
	if starts("diff --git ") || len(d.files) == 0 {
		d.files = append(d.files, &fileDiff{})
	}
	f := d.files[len(d.files)-1]
	switch {
	case !f.inHunks() && !starts("@@"):
		f.header = append(f.header, piece...)
		d.spend(len(piece))
		return
	case starts("+"):
		f.added++
	case starts("-"):
		f.removed++
	}
	if !f.leftOut {
		f.hunks = append(f.hunks, piece...)
		d.spend(len(piece))
	}
}

// note adds a line of the runner's own.
func (d *diffText) note(format string, args ...any) {
	if line := fmt.Appendf(nil, wire.DiffNotePrefix+format+"\n", args...); !d.cut {
		d.files = append(d.files, &fileDiff{header: line})
		d.spend(len(line))
	}
}

func (d *diffText) spend(bytes int) {
	for d.room -= bytes; d.room < 0 && !d.cut; {
		largest := slices.MaxFunc(d.files, func(a, b *fileDiff) int { return len(a.hunks) - len(b.hunks) })
		if len(largest.hunks) <= leftOutBytes {
			d.files, d.cut = d.files[:len(d.files)-1], true
			return
		}
		d.room += len(largest.hunks) - leftOutBytes
		largest.hunks, largest.leftOut = nil, true
	}
}

// bytes returns the diff, which is not nil even if it is empty.
func (d *diffText) bytes() []byte {
	text := []byte{}
	for _, f := range d.files {
		text = append(append(text, f.header...), f.hunks...)
		if f.leftOut {
			text = fmt.Appendf(text, wire.DiffLeftOutNote+"\n", f.added, f.removed)
		}
	}
	if d.cut {
		text = append(text, wire.DiffCutNote+"\n"...)
	}
	return text
}
