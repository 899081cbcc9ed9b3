package workspace

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"hash/crc32"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/clone"
	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// maxZipBytes is the server's limit on an upload.
	maxZipBytes = 10 << 20
	// zipOverhead is more than what a zip spends on an entry, beside its name twice.
	zipOverhead = 128
	// A smaller entry is not worth the compressor's setting up.
	minCompressedBytes = 1 << 10

	generatedAttribute = "linguist-generated"
)

// Contents says which files some work has changed, in its repository and its submodules, so that they can be read.
type Contents []changedIn

// changedIn is the changed files of one repository.
type changedIn struct {
	repository *clone.Clone
	side
	changes []git.Change
}

type entry struct {
	name    string
	content []byte
}

// entries holds the smallest of those that it is given, within the limit on all of them.
type entries struct {
	all   []entry
	bytes int
	hide  func([]byte) []byte
}

func (e *entries) add(name string, content []byte) {
	if content = e.hide(content); len(content) > wire.MaxContentBytes {
		return
	}
	e.all = append(e.all, entry{string(e.hide([]byte(name))), content})
	if e.bytes += len(content); e.bytes > wire.MaxContentsBytes {
		e.sort()
	}
	for e.bytes > wire.MaxContentsBytes {
		last := len(e.all) - 1
		e.bytes -= len(e.all[last].content)
		e.all = slices.Delete(e.all, last, last+1)
	}
}

func (e *entries) sort() {
	slices.SortStableFunc(e.all, func(a, b entry) int { return len(a.content) - len(b.content) })
}

// Zip returns the files before and after, as the server takes them, or nil if there are none. It passes each through
// hide. Those that do not fit are left out, the largest first.
func (c Contents) Zip(hide func([]byte) []byte) ([]byte, error) {
	found, room := entries{hide: hide}, wire.MaxContentsFiles
	for _, in := range c {
		in.changes = in.changes[:min(len(in.changes), room)]
		room -= len(in.changes)
		if err := in.read(&found); err != nil {
			return nil, err
		}
	}
	if len(found.all) == 0 {
		return nil, nil
	}
	found.sort()
	return pack(found.all)
}

// read takes the files with one command, and the base's .gitattributes with them.
func (in changedIn) read(found *entries) error {
	var objects, names []string
	for _, change := range in.changes {
		for folder, object := range map[string]git.Object{wire.ContentsOld: change.Old, wire.ContentsNew: change.New} {
			if object.Exists() && !object.IsSubmodule() {
				objects, names = append(objects, object.ID), append(names, folder+path.Join(in.within, change.Path))
			}
		}
	}
	attributeFiles, marking := in.attributeFiles(), false
	for _, file := range attributeFiles {
		objects = append(objects, in.base+":"+file)
	}
	attributeIDs := map[string]string{}
	err := in.repository.EachBlob(objects, wire.MaxContentBytes, func(i int, blob git.Blob) {
		if i < len(names) {
			found.add(names[i], blob.Content)
			return
		}
		attributeIDs[attributeFiles[i-len(names)]] = blob.ID
		marking = marking || bytes.Contains(blob.Content, []byte(generatedAttribute))
	})
	if err != nil || !marking {
		return err
	}
	return in.readGenerated(attributeIDs, found)
}

// attributeFiles lists where the base could have a .gitattributes that speaks of a changed file.
func (in changedIn) attributeFiles() []string {
	files := map[string]bool{}
	for _, change := range in.changes {
		for dir := change.Path; dir != "." && in.base != ""; {
			if dir = path.Dir(dir); !strings.Contains(dir, "\n") {
				files[path.Join(dir, ".gitattributes")] = true
			}
		}
	}
	return slices.Collect(maps.Keys(files))
}

// readGenerated goes by the base's attributes, so that a worker cannot have its own change collapsed.
func (in changedIn) readGenerated(attributeIDs map[string]string, found *entries) error {
	paths := make([]string, len(in.changes))
	for i, change := range in.changes {
		paths[i] = change.Path
	}
	values, err := in.repository.Attribute(generatedAttribute, attributeIDs, paths)
	for file, value := range values {
		found.add(wire.ContentsGenerated+path.Join(in.within, file), []byte(strconv.FormatBool(value == "set" || value == "true")))
	}
	return err
}

// pack compresses each entry before it adds it, to know whether it fits.
func pack(all []entry) ([]byte, error) {
	var archive, compressed bytes.Buffer
	var compressor *flate.Writer
	w, room := zip.NewWriter(&archive), maxZipBytes-zipOverhead
	for _, e := range all {
		header := zip.FileHeader{Name: e.name, CRC32: crc32.ChecksumIEEE(e.content), UncompressedSize64: uint64(len(e.content))}
		stored := e.content
		if len(stored) >= minCompressedBytes {
			if compressor == nil {
				compressor, _ = flate.NewWriter(nil, flate.BestSpeed) // fails only for a level that there is not
			}
			compressed.Reset()
			compressor.Reset(&compressed)
			_, _ = compressor.Write(stored) // to memory
			_ = compressor.Close()
			header.Method, stored = zip.Deflate, compressed.Bytes()
		}
		needed := len(stored) + 2*len(e.name) + zipOverhead
		if needed > room {
			continue
		}
		room, header.CompressedSize64 = room-needed, uint64(len(stored))
		file, err := w.CreateRaw(&header)
		if err != nil {
			return nil, err
		}
		_, _ = file.Write(stored) // to memory
	}
	err := w.Close()
	return archive.Bytes(), err
}
