package patch

import (
	"cmp"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/planboard-dev/planboard/wire"
)

const (
	gitHeading = "diff --git "
	noFile     = "/dev/null"
)

var (
	aboutFile = []string{
		"old mode ", "new mode ", "deleted file mode ", "new file mode ", "copy from ", "copy to ", "rename from ", "rename to ",
		"similarity index ", "dissimilarity index ", "index ",
	}
	// treePrefix is a/ or b/, or what git's diff.mnemonicPrefix puts there.
	treePrefix = regexp.MustCompile(`^"?[abciow12]/`)
)

// atFile reports whether a file's header comes next.
func (c *cursor) atFile() bool { return c.at(gitHeading) || c.atNames() }

// atNames reports whether the two lines that name a file's sides come next.
func (c cursor) atNames() bool {
	return strings.HasPrefix(c.next(), "--- ") && c.at("+++ ")
}

// readHeader reads all that comes before a file's hunks.
func readHeader(c *cursor) *File {
	var heading string
	var about, names []string
	if c.at(gitHeading) {
		heading = strings.TrimPrefix(c.nextTrimmed(), gitHeading)
	}
	for slices.ContainsFunc(aboutFile, c.at) {
		about = append(about, c.nextTrimmed())
	}
	if c.atNames() {
		names = []string{withTreePrefix(c.nextTrimmed()), withTreePrefix(c.nextTrimmed())}
	}
	if isPadded(heading, about, names) {
		heading, about, names = unpadded(heading), allUnpadded(about), allUnpadded(names)
	}
	f := fileOf(parseHeader(heading, about, names))
	switch {
	case c.at("Binary files "):
		f.Binary = true
		c.next()
	case c.at("GIT binary patch"):
		f.Binary = true
		for c.rest != "" && !c.atFile() && !c.at(wire.DiffNotePrefix) {
			c.next()
		}
	case c.at(wire.DiffNotePrefix):
		ahead := *c
		if _, err := fmt.Sscanf(ahead.next(), wire.DiffLeftOutNote, &f.Added, &f.Removed); err == nil {
			f.leftOut, *c = true, ahead
		}
	}
	return f
}

// isPadded reports whether a header has a space at the end of a line where git would write none. Git does write one
// for a name that ends in a space, and then the other lines agree.
func isPadded(heading string, about, names []string) bool {
	for _, line := range slices.Concat(about, names) {
		_, from, isFrom := strings.Cut(line, " from ")
		_, to, isTo := strings.Cut(line, " to ")
		inHeading := isFrom && strings.Contains(heading, from+" ") || isTo && strings.HasSuffix(heading, to)
		if line != unpadded(line) && !inHeading {
			return true
		}
	}
	if heading == unpadded(heading) {
		return false
	}
	header := parseLines(slices.Concat([]string{gitHeading + heading}, about, names))
	return header == nil || !strings.HasSuffix(cmp.Or(header.NewName, header.OldName), " ")
}

func unpadded(line string) string { return strings.TrimRight(line, " ") }

func allUnpadded(lines []string) (trimmed []string) {
	for _, line := range lines {
		trimmed = append(trimmed, unpadded(line))
	}
	return trimmed
}

// withTreePrefix makes a line such as "+++ src/x.go" as git writes it, since gitdiff drops a name's first folder.
func withTreePrefix(line string) string {
	mark, name := line[:4], line[4:]
	if treePrefix.MatchString(name) || strings.HasPrefix(name, noFile) {
		return line
	}
	if rest, quoted := strings.CutPrefix(name, `"`); quoted {
		return mark + `"a/` + rest
	}
	return mark + "a/" + strings.TrimPrefix(name, "./")
}

// parseHeader makes do with less of a header whose lines disagree, so that every file is listed.
func parseHeader(heading string, about, names []string) *gitdiff.File {
	trusted := heading
	if !treePrefix.MatchString(heading) && names != nil {
		trusted = ""
	}
	for _, lines := range [][]string{slices.Concat([]string{gitHeading + trusted}, about, names), slices.Concat([]string{gitHeading}, names), {gitHeading + heading}} {
		if header := parseLines(lines); header != nil {
			return header
		}
	}
	name := cmp.Or(heading, strings.Join(names, " "))
	return &gitdiff.File{OldName: name, NewName: name}
}

// parseLines returns nil for lines that are not one file's header.
func parseLines(lines []string) *gitdiff.File {
	// gitdiff takes the quote after an escaped backslash for an escaped quote.
	header := strings.ReplaceAll(strings.Join(lines, "\n")+"\n", `\\`, `\134`)
	if files, _, err := gitdiff.Parse(strings.NewReader(header)); err == nil && len(files) == 1 {
		return files[0]
	}
	return nil
}

func fileOf(header *gitdiff.File) *File {
	f := &File{oldID: header.OldOIDPrefix, newID: header.NewOIDPrefix}
	f.Path, f.Status = Name(header.NewName), wire.FileModified
	f.OldMode, f.Mode = modeOf(header.OldMode), modeOf(cmp.Or(header.NewMode, header.OldMode))
	switch {
	case header.IsDelete || header.NewName == noFile:
		f.Path, f.Status, f.Mode = Name(header.OldName), wire.FileDeleted, ""
	case header.IsNew || header.OldName == noFile:
		f.Status, f.OldMode = wire.FileAdded, ""
	case header.IsRename:
		f.Status, f.OldPath = wire.FileRenamed, Name(header.OldName)
	case header.IsCopy:
		f.Status, f.OldPath = wire.FileAdded, Name(header.OldName)
	}
	f.Path = cmp.Or(f.Path, "(no name)")
	return f
}

func modeOf(mode fs.FileMode) string {
	if mode == 0 {
		return ""
	}
	return fmt.Sprintf("%06o", uint32(mode))
}

// join takes in a second entry for the same path. Git writes a change of type, such as from a file to a link, as the
// deletion of the one and the addition of the other.
func (f *File) join(later *File) {
	if f.Status == wire.FileDeleted && later.Status == wire.FileAdded {
		f.Status = wire.FileModified
	}
	f.Mode, f.newID = later.Mode, later.newID
	f.Binary, f.leftOut = f.Binary || later.Binary, f.leftOut || later.leftOut
	f.Added, f.Removed = f.Added+later.Added, f.Removed+later.Removed
	f.hunkText = append(f.hunkText, later.hunkText...)
}

// oldName is the file's path before the change.
func (f *File) oldName() string { return cmp.Or(f.OldPath, f.Path) }
