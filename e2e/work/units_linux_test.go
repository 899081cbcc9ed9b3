package work_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSystemdFindsNothingWrongWithTheUnits(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"planboard.service", "planboard-runner.service"} {
		unit, err := os.ReadFile(filepath.Join("../../deploy/systemd", name))
		must(t, err)
		s.write(name, strings.ReplaceAll(string(unit), "/usr/local/bin/planboard", s.binary))
	}
	// It exits 0 after most mistakes, and also remarks on the machine's own units.
	out, err := s.command("systemd-analyze", "verify", "./planboard.service", "./planboard-runner.service").CombinedOutput()
	if err != nil || strings.Contains(string(out), "planboard") {
		t.Fatalf("systemd-analyze verify: %v\n%s", err, out)
	}
}
