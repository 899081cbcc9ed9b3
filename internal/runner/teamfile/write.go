package teamfile

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/naming"
)

// DefaultPath is in the user's configuration folder, where no card's work can reach it.
func DefaultPath() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "planboard", "agents.toml"), err
}

const heading = `# The agents that "planboard up" runs. A key is a flag of "planboard work", and a path
# is from this file's folder. SIGHUP reads the file again, and ends no run.

[defaults]
# sandbox = false                       # workers can then do whatever your account can
# allow-host = ["packages.example.com"] # besides the board and the agent's provider
`

// Starter is the first agent for a plan.
type Starter struct {
	URL, PlanID, PlanName string
	Repo, Clone, Preset   string
	Checks, Pushes, Lands bool
}

// Add returns a file's text with an agent for a plan at its end, and that agent's name. The text may be empty. If it has an agent
// for that plan, it stays as it is, and the name is "".
func Add(text string, s Starter) (_, name string, err error) {
	var agents []Agent
	if strings.TrimSpace(text) == "" {
		text = heading
	} else if agents, err = readAny(text); err != nil {
		return "", "", err
	}
	var taken []string
	for _, agent := range agents {
		if plans := agent.Find("plan").Values; slices.Contains(plans, s.PlanID) || slices.Contains(plans, s.PlanName) {
			return text, "", nil
		}
		taken = append(taken, naming.Fold(strings.Join(agent.Find("name").Values, "")))
	}
	name = "coder"
	for n := 2; slices.Contains(taken, naming.Fold(name)); n++ {
		name = fmt.Sprint("coder-", n)
	}
	table := fmt.Sprintf(`
[[agent]]
name = %s
url = %s
plan = %s # %s
repo = [%s]
preset = %s
allow-checks = %t
push = %t
land = %t
concurrency = 1
# model = "sonnet"
# models = ["opus"]    # others that a card may ask for
# capability = ["go"]
`, quote(name), quote(s.URL), quote(s.PlanID), quote(s.PlanName), quote(s.Repo+"="+s.Clone), quote(s.Preset), s.Checks, s.Pushes, s.Lands)
	if strings.Contains(text, "\r\n") {
		table = strings.ReplaceAll(table, "\n", "\r\n")
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if _, err := Read(text + table); err != nil {
		return "", "", fmt.Errorf("one more [[agent]] would spoil it: %w", err)
	}
	return text + table, name, nil
}

// quote returns a string as both JSON and TOML write it.
func quote(s string) string {
	quoted, _ := json.Marshal(s) // a string always encodes
	return string(quoted)
}
