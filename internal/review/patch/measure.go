package patch

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"unicode/utf8"

	"github.com/planboard-dev/planboard/wire"
)

// HashChars is the length of a file's Hash.
const HashChars = 32

// measure counts a file's lines, and gives it its hash. That leaves out the lines' numbers, which the base may shift.
func (f *File) measure() {
	digest := sha256.New()
	hashed := bufio.NewWriterSize(digest, 512)
	fmt.Fprintf(hashed, "%q %q %s %s %s\n", f.Path, f.OldPath, f.Status, f.OldMode, f.Mode)
	if f.Binary || f.leftOut {
		fmt.Fprintln(hashed, f.oldID, f.newID, f.Added, f.Removed)
	}
	lines := 0
	f.eachHunk(func(head hunkHead) { fmt.Fprintln(hashed, "@", head.heading) }, func(line wire.DiffLine) {
		lines++
		f.count(line)
		f.noteMark(line)
		_, _ = hashed.WriteString(string(line.Kind)) // a hash takes any bytes
		_, _ = hashed.WriteString(line.Text)
		_ = hashed.WriteByte('\n')
		if line.NoNewline {
			_ = hashed.WriteByte('\\')
		}
	})
	_ = hashed.Flush()
	f.Hash = hex.EncodeToString(digest.Sum(nil))[:HashChars]
	for _, text := range f.hunkText {
		f.NotUTF8 = f.NotUTF8 || !utf8.ValidString(text)
	}

	switch {
	case f.leftOut:
		f.Omitted = "Its lines did not fit in the diff. Download the file, or check out the branch."
	case lines > MaxFileLines:
		f.Omitted = fmt.Sprintf("Its diff has over %d lines. Download the diff to read it.", MaxFileLines)
	case f.hunkBytes() > MaxFileBytes:
		f.Omitted = fmt.Sprintf("Its diff is over %d MB. Download the diff to read it.", MaxFileBytes>>20)
	}
}

func (f *File) count(line wire.DiffLine) {
	switch line.Kind {
	case wire.LineAdded:
		f.Added++
	case wire.LineRemoved:
		f.Removed++
	}
}

func (f *File) eachHunk(start func(hunkHead), each func(wire.DiffLine)) {
	for _, text := range f.hunkText {
		(&cursor{text}).eachHunk(start, each)
	}
}

func (f *File) hunkBytes() (bytes int) {
	for _, text := range f.hunkText {
		bytes += len(text)
	}
	return bytes
}
