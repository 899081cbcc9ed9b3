package patch

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Contents are the changed files, before and after: the entries of the zip that a runner sends, by name.
type Contents map[string]*zip.File

var folders = []string{wire.ContentsOld, wire.ContentsNew, wire.ContentsGenerated}

// ReadContents indexes a zip, and refuses one that is past the limits.
func ReadContents(archive []byte) (Contents, error) {
	const field = "content"
	r, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, fault.Invalid(field, "invalid_file", "is not a zip; send one with the folders %s", strings.Join(folders, ", "))
	}
	if len(r.File) > len(folders)*wire.MaxContentsFiles {
		return nil, fault.Invalid(field, "too_many", "has %d entries; send those of %d files at most", len(r.File), wire.MaxContentsFiles)
	}
	contents, total := make(Contents, len(r.File)), uint64(0)
	for _, entry := range r.File {
		inFolder := func(folder string) bool { return strings.HasPrefix(entry.Name, folder) }
		if !slices.ContainsFunc(folders, inFolder) {
			return nil, fault.Invalid(field, "invalid_file", "has the entry %s; put each in one of %s", say.Quote(entry.Name), strings.Join(folders, ", "))
		}
		if entry.UncompressedSize64 > wire.MaxContentBytes {
			return nil, fault.Invalid(field, "too_long", "has %s, which is over %d MB; leave it out", say.Quote(entry.Name), wire.MaxContentBytes>>20)
		}
		if total += entry.UncompressedSize64; total > wire.MaxContentsBytes {
			return nil, fault.Invalid(field, "too_long", "is over %d MB once it is unpacked; leave out the largest files", wire.MaxContentsBytes>>20)
		}
		contents[Name(entry.Name)] = entry
	}
	return contents, nil
}

// attribute returns what the base's linguist-generated says of a path, if it says anything.
func (c Contents) attribute(path string) (generated, said bool) {
	entry := c[wire.ContentsGenerated+path]
	if entry == nil {
		return false, false
	}
	value, _ := unpack(entry, len("true\n")) // what cannot be read closes no file
	return string(bytes.TrimSpace(value)) == "true", true
}

func unpack(entry *zip.File, limit int) ([]byte, error) {
	r, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(io.LimitReader(r, int64(limit)))
}

// has reports whether the file exists on a side of the change.
func (f *File) has(side wire.Side) bool {
	if side == wire.SideOld {
		return f.Status != wire.FileAdded || f.OldPath != ""
	}
	return f.Status != wire.FileDeleted
}

func (f *File) attach(contents Contents) {
	f.old, f.new = contents[wire.ContentsOld+f.oldName()], contents[wire.ContentsNew+f.Path]
	f.HasContents = (f.old != nil || !f.has(wire.SideOld)) && (f.new != nil || !f.has(wire.SideNew))
}

// Content returns one side of the file, byte for byte.
func (f *File) Content(side wire.Side) ([]byte, error) {
	entry := f.new
	if side == wire.SideOld {
		entry = f.old
	}
	if !f.has(side) {
		return nil, missing("%s has no %s side, since it was %s; ask for the other", say.Quote(f.Path), side, f.Status)
	}
	if entry == nil {
		return nil, missing("the server does not have the whole of %s; check out the branch to see it", say.Quote(f.Path))
	}
	content, err := unpack(entry, wire.MaxContentBytes+1)
	if err != nil {
		return nil, missing("the runner's copy of %s is damaged; check out the branch to see it", say.Quote(f.Path))
	}
	return content, nil
}

func missing(format string, args ...any) error {
	return &fault.Error{Kind: fault.KindNotFound, Code: "no_contents", Detail: fmt.Sprintf(format, args...)}
}

// text returns one side of the file, if it is at hand and small enough to show. A side that does not exist is empty.
func (f *File) text(side wire.Side) (text string, known bool) {
	if !f.has(side) {
		return "", true
	}
	content, err := f.Content(side)
	if err != nil || f.Binary || len(content) > MaxFileBytes || bytes.Count(content, []byte("\n")) > MaxFileLines {
		return "", false
	}
	return string(content), true
}
