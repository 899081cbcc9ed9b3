package webtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

// binaryVariable names the binary that scripts/test has built for all packages.
const binaryVariable = "PLANBOARD_TEST_BINARY"

// Install returns the path of the binary. Under scripts/test it is built already. Under a bare go test, call Install
// before t.Parallel: every test then holds the binary before any lets go, and the package links it once.
func Install(t testing.TB) (binary string) {
	t.Helper()
	binary = os.Getenv(binaryVariable)
	if binary == "" {
		return holdOwnBinary(t)
	}
	if _, err := exec.LookPath(binary); err != nil {
		t.Fatalf("%s does not name a program: %v", binaryVariable, err)
	}
	return binary
}

// Build returns the path of a binary for this test alone, made with extra flags for the Go tool.
func Build(t testing.TB, flags ...string) (binary string) {
	t.Helper()
	binary, err := installIn(t.TempDir(), flags...)
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

// own is the binary that a package has built for itself. The last test to end removes it.
var own struct {
	sync.Mutex
	binary string
	users  int
}

func holdOwnBinary(t testing.TB) (binary string) {
	t.Helper()
	own.Lock()
	defer own.Unlock()
	if own.users == 0 {
		dir, err := os.MkdirTemp("", "planboard-bin-") //nolint:usetesting // it outlives this test
		if err != nil {
			t.Fatal(err)
		}
		if own.binary, err = installIn(dir); err != nil {
			_ = os.RemoveAll(dir)
			t.Fatal(err)
		}
	}
	own.users++
	t.Cleanup(func() {
		own.Lock()
		defer own.Unlock()
		if own.users--; own.users == 0 {
			_ = os.RemoveAll(filepath.Dir(own.binary))
		}
	})
	return own.binary
}

func installIn(dir string, flags ...string) (binary string, err error) {
	args := slices.Concat([]string{"install"}, flags, []string{"github.com/planboard-dev/planboard/cmd/planboard"})
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOBIN="+dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go install: %w\n%s", err, out)
	}
	return filepath.Join(dir, "planboard"), nil
}
