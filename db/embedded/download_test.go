//go:build unix

package embedded

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestARefusedDownloadSaysWhatToInstall(t *testing.T) {
	t.Parallel()
	from := mirrored(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	refuse(t, Options{Dir: closedDir(t)}, from, "403", "apt install postgresql", "--database-url")
}

func TestADownloadShowsProgressAndMustMatchItsChecksum(t *testing.T) {
	t.Parallel()
	from := mirrored(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(1<<20))
		_, _ = w.Write(make([]byte, 1<<20))
	})
	var progress strings.Builder
	refuse(t, Options{Dir: closedDir(t), Progress: &progress}, from, "SHA-256 mismatch")
	if got := progress.String(); !strings.Contains(got, "Downloading Postgres") || !strings.Contains(got, "100%") {
		t.Errorf("the progress was %q", got)
	}
	for _, entry := range must(os.ReadDir(from.cache)) {
		if filepath.Ext(entry.Name()) != ".lock" {
			t.Errorf("%s was kept", entry.Name())
		}
	}
}

// No made-up archive can match a pinned checksum, so this lays out the cache as a finished download leaves it.
func TestAnEarlierDownloadIsUsedOffline(t *testing.T) {
	t.Parallel()
	from := mirrored(t, http.NotFound)
	for archive, sum := range pinnedChecksums(t) {
		name := strings.TrimSuffix(archive, ".tar.gz")
		if !strings.HasPrefix(name, "postgresql-"+string(releases[NewestVersion])) {
			continue
		}
		entry := filepath.Join(from.cache, name+"-"+sum.SHA256[:16])
		bin := filepath.Join(entry, name, "bin")
		check(t, os.MkdirAll(bin, 0o700))
		check(t, os.WriteFile(filepath.Join(entry, ".complete"), []byte(sum.SHA256), 0o600))
		writeBinaries(t, bin, runReal(t, "postgres"), runReal(t, "initdb"))
	}
	s := runWith(t, Options{Dir: closedDir(t)}, from)
	expectAnswer(t, s.URL(), "SELECT 1", "1")
	if !strings.HasPrefix(s.BinDir(), from.cache) {
		t.Errorf("the binaries are in %s", s.BinDir())
	}
}

type checksum struct{ SHA256 string }

func pinnedChecksums(t *testing.T) (sums map[string]checksum) {
	t.Helper()
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/fergusstrange/embedded-postgres/v2").Output()
	check(t, err)
	manifest := filepath.Join(strings.TrimSpace(string(module)), "internal", "binaries", "manifest.json")
	check(t, json.Unmarshal(must(os.ReadFile(manifest)), &sums))
	return sums
}
