package webtest

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

// Files are the contents of some files, by path.
type Files map[string]string

// SendChange stores what a runner would for a run that changes some files: git's own diff, and their contents.
func (c *Client) SendChange(t testing.TB, runID string, before, after Files) {
	t.Helper()
	repository := t.TempDir()
	git := func(tree string, args ...string) []byte {
		cmd := exec.CommandContext(t.Context(), "git", args...)
		cmd.Dir, cmd.Env = tree, []string{"PATH=" + os.Getenv("PATH"), "GIT_DIR=" + repository, "GIT_WORK_TREE=" + tree}
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %v: %v", args, err)
		}
		return out
	}
	var contents bytes.Buffer
	archive := zip.NewWriter(&contents)
	store := func(folder string, files Files) (treeID string) {
		tree := t.TempDir()
		for path, content := range files {
			name := filepath.Join(tree, path)
			entry, err := archive.Create(folder + path)
			if err != nil || os.MkdirAll(filepath.Dir(name), 0o700) != nil || os.WriteFile(name, []byte(content), 0o600) != nil {
				t.Fatalf("%s could not be written", path)
			}
			_, _ = entry.Write([]byte(content)) // to memory
		}
		git(tree, "init", "--quiet")
		git(tree, "add", "--all", "--force")
		return string(bytes.TrimSpace(git(tree, "write-tree")))
	}
	diff := git(repository, "diff", "--find-renames", store(wire.ContentsOld, before), store(wire.ContentsNew, after))
	_ = archive.Close() // to memory
	OK[wire.Artifact](c.Do("POST /runs/"+runID+"/artifacts", wire.NewArtifact{Name: wire.DiffArtifact, Content: diff}))
	OK[wire.StoredContents](c.Do("POST /runs/"+runID+"/contents", contents.String(), "Content-Type", "application/octet-stream"))
}
