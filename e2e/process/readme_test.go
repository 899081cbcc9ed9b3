package process_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// shell runs a script with the binary on its PATH, up to the first command that fails.
func (m machine) shell(script string) (printed string, err error) {
	shell := m.command("bash", "-euo", "pipefail", "-c", script)
	shell.Env = append(shell.Environ(), "PATH="+filepath.Dir(m.binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := shell.CombinedOutput()
	return string(out), err
}

// followREADME runs the commands under a heading in one shell, beside a new server, and returns the plan that they made.
func (m machine) followREADME(heading string) (s server, plan wire.Plan, printed string) {
	m.t.Helper()
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		m.t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(readme), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	var script strings.Builder
	for _, block := range shellBlock.FindAllStringSubmatch(section, -1) {
		script.WriteString(block[1])
	}
	s = m.serve()
	printed, err = m.shell(strings.ReplaceAll(script.String(), "http://127.0.0.1:8766", s.url))
	plans := webtest.All[wire.Plan](s.admin, "/plans")
	if err != nil || len(plans) != 1 {
		m.t.Fatalf("%q, which may need curl and jq, made %d plans and ended with %v:\n%s", heading, len(plans), err, printed)
	}
	return s, plans[0], printed
}

func TestTheREADMEsCurlExampleWorks(t *testing.T) {
	s, plan, printed := newMachine(t).followREADME("Move a card from a script")
	if got := s.admin.Picture(plan.ID); got != "in_progress: Write the changelog" || !strings.Contains(printed, "task.moved") {
		t.Fatalf("the example printed %s, and left %s", printed, got)
	}
}

func TestTheREADMEsFirstAgentWorks(t *testing.T) {
	m := newMachine(t)
	s, plan, printed := m.followREADME("Your first agent in two minutes")
	if got := s.admin.Picture(plan.ID); got != "done: Sort the words" || !regexp.MustCompile(`Check +passed`).MatchString(printed) {
		t.Fatalf("the example printed %s, and left %s", printed, got)
	}
	if sorted, err := os.ReadFile(filepath.Join(m.home, "first-agent", "words", "output.txt")); string(sorted) != "alpha\nbeta\ngamma\n" {
		t.Fatalf("output.txt has %q (%v)", sorted, err)
	}
}
