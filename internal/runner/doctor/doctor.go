// Package doctor checks what a runner needs on its machine, and says how to fix what is wrong.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/runner/preset"
)

// Level says how much a finding matters.
type Level string

// The levels. A runner does not start after a failure.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Failure Level = "failure"
)

// Finding is the result of one check.
type Finding struct {
	Check  string `json:"check"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

func (f Finding) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s: %s; %s", f.Check, f.Detail, f.Fix), "; ")
}

// failureIf is for something that only some command lines need.
func failureIf(needed bool) Level {
	if needed {
		return Failure
	}
	return Warning
}

// patience bounds each check that waits for another program or host.
const patience = 30 * time.Second

// The oldest git that a runner can use, and the oldest that merges with no worktree.
const oldestMajor, oldestMinor, trialMergeMinor = 2, 29, 38

// Git checks that git is installed, and new enough.
func Git(needed bool) Finding {
	fix := fmt.Sprintf("install git %d.%d or newer", oldestMajor, oldestMinor)
	version, err := git.Git{Env: os.Environ()}.Line("version")
	var major, minor int
	if _, unreadable := fmt.Sscanf(version, "git version %d.%d", &major, &minor); err != nil || unreadable != nil {
		return Finding{"git", failureIf(needed), fmt.Sprintf("it does not run: %v", cmp.Or(err, unreadable)), fix}
	}
	if major < oldestMajor || major == oldestMajor && minor < oldestMinor {
		return Finding{"git", failureIf(needed), version + " is too old", fix}
	}
	if needed && major == oldestMajor && minor < trialMergeMinor {
		return Finding{"git", Warning, version + " is too old to find collisions, or to work on stacks", fmt.Sprintf("install git %d.%d or newer", oldestMajor, trialMergeMinor)}
	}
	return Finding{"git", OK, version, ""}
}

const agentCheck = "agent's program"

// Preset checks that a coding agent's program starts.
func Preset(ctx context.Context, name string) Finding {
	if err := preset.CheckInstalled(name); err != nil {
		detail, fix, _ := strings.Cut(err.Error(), "; ")
		return Finding{agentCheck, Failure, detail, fix}
	}
	chosen, _ := preset.Find(name)
	name = chosen.Program
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	out, err := exec.CommandContext(ctx, name, "--version").CombinedOutput()
	said, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	if err != nil {
		return Finding{agentCheck, Failure, fmt.Sprintf("`%s --version` failed: %v: %.200s", name, err, said), "install it again"}
	}
	return Finding{agentCheck, OK, fmt.Sprintf("%s, %.200s; whether it is signed in shows at its first card", name, said), ""}
}

// AnyPreset says which coding agents are installed.
func AnyPreset() Finding {
	var installed []string
	for _, name := range preset.Names() {
		if preset.CheckInstalled(name) == nil {
			installed = append(installed, name)
		}
	}
	if len(installed) == 0 {
		return Finding{agentCheck, Warning, "none of " + strings.Join(preset.Names(), ", ") + " is installed", "install one, or give the runner --acp or --exec 'COMMAND'"}
	}
	return Finding{agentCheck, OK, "found " + strings.Join(installed, ", "), ""}
}

// programName is a command's first word, if the shell would look for that on PATH or at an absolute path.
var programName = regexp.MustCompile(`^\s*(/[\w./+-]+|[\w+-][\w.+-]*)(\s|$)`)

// Command checks that the shell knows the first word of a flag's command. It is no failure if it does not, since the
// set-up may install it.
func Command(flag, script string) Finding {
	if name, found := findProgram(script); !found {
		return Finding{flag, Warning, "the shell does not find " + name, "install it, or add its folder to PATH"}
	}
	return Finding{flag, OK, "the shell can start it", ""}
}

// findProgram takes a command that it cannot judge for found.
func findProgram(script string) (name string, found bool) {
	words := programName.FindStringSubmatch(script)
	shell, err := exec.LookPath("sh")
	if words == nil || err != nil {
		return "", true
	}
	return words[1], exec.Command(shell, "-c", `command -v "$1"`, "sh", words[1]).Run() == nil
}
