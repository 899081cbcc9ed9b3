package git

import (
	"fmt"
	"strings"
)

// Object is what a tree or an index has at a path. The zero Object is nothing.
type Object struct{ Mode, ID string }

const submoduleMode = "160000"

// Submodule returns the entry that points a submodule at a commit.
func Submodule(commit string) Object { return Object{submoduleMode, commit} }

// IsSubmodule reports whether ID is a commit of another repository.
func (o Object) IsSubmodule() bool { return o.Mode == submoduleMode }

// IsFile reports whether it is a plain file, and not a link.
func (o Object) IsFile() bool { return strings.HasPrefix(o.Mode, "100") }

// Exists reports whether there is anything.
func (o Object) Exists() bool { return o != Object{} }

func objectOf(mode, id string) Object {
	if mode == "000000" {
		return Object{}
	}
	return Object{mode, id}
}

// SubmoduleAt returns the commit at which a tree has the submodule at path, or "" if it has none there.
func (g Git) SubmoduleAt(tree, path string) string {
	entry, _ := g.With("GIT_LITERAL_PATHSPECS=1").Words("ls-tree", "--full-tree", tree, "--", path)
	if len(entry) < 3 || entry[0] != submoduleMode {
		return ""
	}
	return entry[2]
}

// Change is a path at which two trees differ.
type Change struct {
	Path     string
	Old, New Object
}

// Changes compares two trees or commits, in order of path.
func (g Git) Changes(from, to string) (changes []Change, err error) {
	if from == to {
		return nil, nil
	}
	records, err := g.Records("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to, "--")
	for i := 0; i+1 < len(records) && err == nil; i += 2 {
		var oldMode, newMode, oldID, newID string
		_, err = fmt.Sscanf(records[i], ":%s %s %s %s", &oldMode, &newMode, &oldID, &newID)
		changes = append(changes, Change{records[i+1], objectOf(oldMode, oldID), objectOf(newMode, newID)})
	}
	return changes, err
}

// ByPath indexes changes.
func ByPath(changes []Change) map[string]Change {
	byPath := make(map[string]Change, len(changes))
	for _, change := range changes {
		byPath[change.Path] = change
	}
	return byPath
}

// Stage says which side of a conflict an entry is.
type Stage byte

// The stages that matter here.
const (
	Merged Stage = '0'
	Ours   Stage = '2'
)

// Entry is a line of an index.
type Entry struct {
	Object
	Path  string
	Stage Stage
	// Skipped means that git does not look for it in the folder, as in a sparse checkout.
	Skipped bool
}

// Index lists the index, in order of path.
func (g Git) Index() ([]Entry, error) {
	records, err := g.Records("ls-files", "-z", "-t", "--stage")
	entries := make([]Entry, 0, len(records))
	for _, record := range records {
		about, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(about); len(fields) == 4 {
			entries = append(entries, Entry{Object{fields[1], fields[2]}, path, Stage(fields[3][0]), fields[0] == "S"})
		}
	}
	return entries, err
}

// Edits say what to put at some paths. The zero Object removes what is there.
type Edits map[string]Object

// Stage makes edits to the index. anyID is an id of the length that the repository uses.
func (g Git) Stage(edits Edits, anyID string) error {
	if len(edits) == 0 {
		return nil
	}
	var removals, additions strings.Builder
	for path, object := range edits {
		if object.Exists() {
			fmt.Fprintf(&additions, "%s %s\t%s\x00", object.Mode, object.ID, path)
		} else {
			fmt.Fprintf(&removals, "0 %s\t%s\x00", anyID, path)
		}
	}
	return g.Reading(removals.String()+additions.String()).Run("update-index", "-z", "--index-info")
}

// Settings returns what git config lists with these options. Of a key that is set twice, it gives the last value.
func (g Git) Settings(options ...string) (map[string]string, error) {
	records, err := g.Records(append([]string{"config", "-z", "--list"}, options...)...)
	return settingsIn(records), err
}

func settingsIn(records []string) map[string]string {
	settings := map[string]string{}
	for _, record := range records {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		settings[key] = value
	}
	return settings
}

// StoredSettings returns those of Settings that are in a file, without the ones that this package gives every command.
func (g Git) StoredSettings() (map[string]string, error) {
	records, err := g.Records("config", "-z", "--list", "--show-scope")
	var stored []string
	for i := 0; i+1 < len(records); i += 2 {
		if records[i] != "command" {
			stored = append(stored, records[i+1])
		}
	}
	return settingsIn(stored), err
}

// Quote returns a value as a settings file has it.
func Quote(value string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(value) + `"`
}
