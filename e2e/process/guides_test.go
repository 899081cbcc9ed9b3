package process_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"

	"github.com/planboard-dev/planboard/db/dbtest"
)

// guideBlock matches a block of commands, with any note above it that it is not run, and any output below it.
var guideBlock = regexp.MustCompile("(?s)(<!-- not run: [^\n]+ -->\n)?```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?")

// step is one block of a guide's commands, and the lines that the guide says they print.
type step struct{ commands, shown string }

func stepsOf(guide string) (steps []step) {
	for _, match := range guideBlock.FindAllStringSubmatch(guide, -1) {
		if notRun := match[1] != ""; !notRun {
			steps = append(steps, step{match[2], match[3]})
		}
	}
	return steps
}

// reader stands in for what a guide's reader has, and a test's machine lacks.
type reader struct {
	// before and after are commands that run around the guide's own.
	before, after string
	// swaps are pairs of texts: the second takes the place of the first in the guide.
	swaps []string
}

// inClone leaves the shell in a clone that can push.
const inClone = `
	git config --global user.name Tester && git config --global user.email tester@example.com
	git init -q --bare -b main origin.git && git clone -q origin.git app && cd app
	echo start > README && git add README && git commit -qm Start && git push -q origin HEAD:main`

var readers = map[string]reader{
	"review-agent.md": {
		before: inClone,
		swaps: []string{
			"--preset claude", `--exec 'echo check > port.go' --drain`,
			"--preset codex", `--exec 'planboard complete --finding "port.go:1: Name the setting in the message."' --drain`,
		},
	},
	"steering.md": {
		// The guide's agent goes on in another terminal. Here the API's calls take its place.
		before: `
			agent() {
				run=$(planboard claim --agent coder --json | jq -r .run.id)
				server=$(planboard show 1 | sed -n 's|.* \(http.*\)/tasks/.*|\1|p')
				curl -fsS -H "Authorization: Bearer $(planboard token create reporter --role admin)" "$server/api/v1/runs/$run/steps" -d '{"steps": [
					{"id": "1", "kind": "message", "text": "I will see what holds the port."},
					{"id": "2", "kind": "permission", "title": "Run a command", "command": "lsof -i :8080", "options": [{"id": "yes", "kind": "allow_once"}]}]}'
			}`,
		swaps: []string{
			"planboard work --agent coder --preset gemini", "agent",
			`"Do not stop that process"`, `"Do not stop that process" && planboard complete 1`,
		},
	},
	"team.md": {before: inClone + `
		mkdir "$HOME/tools" && echo '#!/bin/sh' > "$HOME/tools/claude" && chmod +x "$HOME/tools/claude" && PATH="$HOME/tools:$PATH"`},
	"overnight.md": {
		before: inClone + `
			runner() {
				planboard work --agent coder --repo app=. --exec 'echo more >> "$PLANBOARD_TASK"' --allow-checks --push --land --drain
			}`,
		swaps: []string{
			"planboard work --agent coder --repo app=. --preset claude --allow-checks --push --land", "runner",
			"planboard feature approve invoices", "runner && planboard feature approve invoices && runner",
			"make test", "test -s README",
		},
		after: `git fetch -q && test "$(git ls-tree origin/main | wc -l)" -eq 5`,
	},
	"lander.md": {
		before: inClone + `
			runner() {
				planboard work --agent coder --repo app=. --exec 'mkdir -p docs && echo more >> docs/port' --allow-checks --push --land --drain
			}`,
		// The guide's runner goes on in another terminal. Here it gets a turn whenever it would have work.
		swaps: []string{
			"planboard work --agent coder --repo app=. --preset claude --allow-checks --push --land", "runner",
			"planboard approve 1", "planboard approve 1 && runner",
			"make test", "test -s docs/port",
		},
		after: `git fetch -q && git show origin/main:docs/port`,
	},
}

// onGitea is the reader of the guide on repositories, whose clone is of a real forge.
func onGitea(t *testing.T) reader {
	site := forgetest.New(t, "gitea")
	return reader{
		before: fmt.Sprintf(`
			git config --global user.name Tester && git config --global user.email tester@example.com
			git clone -q %s app && cd app && export PLANBOARD_FORGE_TOKEN=%s
			runner() { planboard work --agent coder --repo app=. --exec 'mkdir -p docs && echo more >> docs/port' --allow-checks --push --drain; }
			await() { for _ in $(seq 300); do planboard show 1 | grep "$1" > /dev/null && return; sleep 0.1; done; false; }`, site.CloneURL, site.Token),
		swaps: []string{
			"--forge github", "--forge gitea",
			"planboard work --agent coder --repo app=. --preset claude --allow-checks --push", "runner && await 'no checks yet'",
			"planboard approve 1", "runner && planboard approve 1 && await '(merged)'",
			"make test", "test -s docs/port",
			"--since 18:00", "--since 12h",
		},
		after: `git fetch -q && test "$(git show origin/main:docs/port | wc -l)" -eq 2`,
	}
}

func TestTheCommandsOfEachGuideWork(t *testing.T) {
	guides, err := filepath.Glob("../../docs/guides/*.md")
	if err != nil || len(guides) == 0 {
		t.Fatalf("found no guides (%v)", err)
	}
	for _, path := range guides {
		guide, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if name := filepath.Base(path); len(stepsOf(string(guide))) > 0 {
			t.Run(name, func(t *testing.T) {
				m, r := newMachine(t), readers[name]
				if name == "repository.md" {
					r = onGitea(t)
				}
				m.followGuide(string(guide), r)
			})
		}
	}
}

// followGuide runs a guide's commands in one shell, beside a new server, and checks what each block prints.
func (m machine) followGuide(guide string, r reader) {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	m.t.Cleanup(receiver.Close)
	m.env = append(m.env, "PLANBOARD_DATABASE_URL="+dbtest.URL(m.t), "PLANBOARD_METRICS_TOKEN=metrics-token-for-tests-only")
	s := m.serve("--webhook-allow", "127.0.0.1", "--forge-poll", "1s")
	swaps := append([]string{"http://127.0.0.1:8766", s.url, "https://example.com/hooks", receiver.URL}, r.swaps...)
	steps := stepsOf(strings.NewReplacer(swaps...).Replace(guide))

	const divider = "-- the next step --"
	var script strings.Builder
	fmt.Fprintln(&script, r.before)
	for _, step := range steps {
		fmt.Fprintf(&script, "echo '%s'\n%s", divider, step.commands)
	}
	fmt.Fprintln(&script, r.after)
	out, err := m.shell(script.String())
	if err != nil {
		m.t.Fatalf("the commands ended with %v:\n%s", err, out)
	}

	printed := strings.Split(out, divider)[1:]
	for i, step := range steps {
		if line, missing := firstMissing(step.shown, printed[i]); missing {
			m.t.Errorf("%s\nshould print: %s\nbut printed: %s", step.commands, line, printed[i])
		}
	}
}

// firstMissing returns the first line of shown that was not printed in its turn. Other lines may come between. Spacing
// does not count, and "…" stands for any text.
func firstMissing(shown, printed string) (line string, missing bool) {
	rest := squeeze(printed)
	for line := range strings.Lines(squeeze(shown)) {
		line = strings.TrimSpace(line)
		pattern := "(?m)^" + strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*") + "$"
		found := regexp.MustCompile(pattern).FindStringIndex(rest)
		if found == nil {
			return line, true
		}
		rest = rest[found[1]:]
	}
	return "", false
}

// squeeze drops empty lines, and leaves one space between words.
func squeeze(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}
