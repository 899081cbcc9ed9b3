package git

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Blob is a file's content as git has it.
type Blob struct {
	ID      string
	Content []byte
}

// EachBlob reads blobs with one command, and calls found with the index of each name that is one of up to maxBytes.
// A name is an id, or COMMIT:PATH, and has no newline.
func (g Git) EachBlob(names []string, maxBytes int, found func(index int, blob Blob)) error {
	if len(names) == 0 {
		return nil
	}
	return g.Reading(strings.Join(names, "\n")+"\n").Stream(func(out *bufio.Reader) error {
		for i, name := range names {
			heading, err := out.ReadString('\n')
			if err != nil {
				return err
			}
			if heading == name+" missing\n" {
				continue
			}
			fields := strings.Fields(heading)
			size, err := strconv.Atoi(fields[len(fields)-1])
			if err != nil || len(fields) != 3 {
				return fmt.Errorf("it says %q", strings.TrimSpace(heading))
			}
			if fields[1] != "blob" || size > maxBytes {
				if _, err := out.Discard(size + 1); err != nil {
					return err
				}
				continue
			}
			content := make([]byte, size+1)
			if _, err := io.ReadFull(out, content); err != nil {
				return err
			}
			found(i, Blob{fields[0], content[:size]})
		}
		return nil
	}, "cat-file", "--batch")
}

// Attribute returns an attribute's value for each path that has one, going by some .gitattributes files and by none in
// the folder. files has their blobs' ids by path. A value is "set", "unset" or a text.
func (g Git) Attribute(name string, files map[string]string, paths []string) (map[string]string, error) {
	dir, err := os.MkdirTemp("", "planboard-attributes-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	g = g.WithIndex(filepath.Join(dir, "index")).Setting("core.sparseCheckout=false")
	edits, anyID := Edits{}, ""
	for path, id := range files {
		edits[path], anyID = Object{"100644", id}, cmp.Or(anyID, id)
	}
	if err := g.Stage(edits, anyID); err != nil {
		return nil, err
	}
	records, err := g.Reading(strings.Join(paths, "\x00")+"\x00").Records("check-attr", "--cached", "-z", "--stdin", name)
	values := map[string]string{}
	for i := 0; i+2 < len(records); i += 3 {
		if value := records[i+2]; value != "unspecified" {
			values[records[i]] = value
		}
	}
	return values, err
}
