// Package preset knows how to start each coding agent, and how to read what it prints.
package preset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// tokenVariable holds the run's token. Each program is told its name, since arguments are no secret.
const tokenVariable = "PLANBOARD_TOKEN"

// Preset is one coding agent's program.
type Preset struct {
	Name, Program string
	// ACP means that it speaks the Agent Client Protocol. Any other takes one prompt, and prints events of its own.
	ACP bool
	// Passed names the variables that the program needs from the operator. A final * matches any ending.
	Passed []string
	// Command returns the program with its arguments, and variables to set. No prompt is among them.
	Command func(launch Launch) (args, env []string, err error)

	read func(t *Transcript, line []byte) error
}

// Launch is what a worker needs besides its workspace.
type Launch struct {
	MCP       string   // the address of the board's MCP server
	Artifacts string   // it writes here
	Inbox     string   // it reads its context and new comments here
	GitDirs   []string // a commit in its worktree writes here
	Args      []string // the operator's own
	Env       []string // the operator's variables that it gets
	ReadOnly  bool     // it plans or answers, and may change no file
	Session   string   // one to go on with, for a program that takes one prompt
}

func (l Launch) variable(name string) string {
	for _, variable := range l.Env {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

func (l Launch) home() string { return cmp.Or(l.variable("HOME"), l.variable("USERPROFILE")) }

// operatorsFile returns the start of one of a program's own files, or "" if that is no plain file.
func operatorsFile(path ...string) string {
	const maxBytes = 1 << 20
	name := filepath.Join(path...)
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, maxBytes)) // what cannot be read says nothing
	return string(content)
}

// resume returns the arguments that name the session, if there is one.
func (l Launch) resume(flag string) []string {
	if l.Session == "" {
		return nil
	}
	return []string{flag, l.Session}
}

var all = []*Preset{&claude, &codex, &opencode, &gemini, &qwen, &copilot, &claudeACP, &codexACP, &opencodeACP}

// TakesModel reports whether the program has the flag --model. Any other is told its model through the protocol.
func (p *Preset) TakesModel() bool {
	return slices.Contains([]*Preset{&claude, &codex, &opencode, &gemini, &qwen, &copilot}, p)
}

// Names lists the presets.
func Names() (names []string) {
	for _, p := range all {
		names = append(names, p.Name)
	}
	return names
}

// Find returns the preset with that name.
func Find(name string) (*Preset, error) {
	if i := slices.Index(Names(), name); i >= 0 {
		return all[i], nil
	}
	return nil, fmt.Errorf("--preset must be one of %s, not %q", strings.Join(Names(), ", "), name)
}

// CheckInstalled returns an error unless there is such a preset, and its program is on PATH.
func CheckInstalled(name string) error {
	p, err := Find(name)
	if err != nil {
		return err
	}
	if _, err := exec.LookPath(p.Program); err != nil {
		return fmt.Errorf("--preset %s needs the program %s; install it, or add its folder to PATH", name, p.Program)
	}
	return nil
}

// network is what any of the programs needs to reach its provider.
var network = []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy", "NODE_EXTRA_CA_CERTS"}

// quote returns a string as both JSON and TOML write it.
func quote(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}

// Prompt returns a card's context, followed by how to report on it.
func Prompt(context, artifactsDir, commentsFile string) string {
	return fmt.Sprintf(`%s

# How to report

You are working on the card above, in the current folder. Nobody will answer a question that you
ask in a message. Report with the tools of the planboard MCP server. They know which card this is, so leave out the ids.

Before you stop, call exactly one of these. If you call none, the attempt counts as failed.

- kanban_complete, with a summary of what you did and what the next person should know.
- kanban_fail, with the error.
- kanban_block, with what you need from a person as the reason.

While you work:

- kanban_heartbeat shows a one-line note on the card, and returns new comments. They are also added to %s.
  Read them before you finish.
- If there are comments on lines above, answer each thread with kanban_reply before you complete.
- kanban_create adds a follow-up card.
- If the card has a check, it must pass after you stop.
- Files that you put in %s are stored with the card.
- In a git worktree, stay on the current branch, leave nothing in a stash, and do not push. What you leave uncommitted
  is committed for you.

Without those tools, use the shell: planboard complete --summary TEXT, planboard fail --error TEXT or
planboard block REASON.
`, strings.TrimSpace(context), commentsFile, artifactsDir)
}
