package steering

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/runner"
	"github.com/planboard-dev/planboard/internal/runner/sandbox"
	"github.com/planboard-dev/planboard/internal/runner/teamfile"
	"github.com/planboard-dev/planboard/internal/text/naming"
	"github.com/planboard-dev/planboard/wire"
)

// teamAgent is an [[agent]], read as the flags of work.
type teamAgent struct {
	workOptions
	table teamfile.Agent
	// flags has no action. It holds what command.Connect reads.
	flags *cobra.Command
	// written is its settings without their lines, to tell whether they have changed.
	written string
}

// readTeam returns a file's agents, once it has checked the file, this machine and, if that answers, the server.
func readTeam(cmd *cobra.Command, path string) ([]*teamAgent, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, command.Usagef("there is no file %s; run `planboard init --yes` in a clone to write one, or name yours", path)
	}
	text, err := command.ReadTextFile(path, path)
	if err != nil {
		return nil, err
	}
	agents, err := parseTeam(cmd, text, path)
	if err != nil {
		return nil, command.Usagef("%s, %v", path, err)
	}
	for _, agent := range agents {
		if err := agent.examine(cmd.Context()); err != nil {
			return nil, command.Exitf(command.ExitCode(err), "%s, %v", path, agent.blame(err))
		}
	}
	return agents, nil
}

func parseTeam(cmd *cobra.Command, text, path string) (agents []*teamAgent, err error) {
	tables, err := teamfile.Read(text)
	if err != nil {
		return nil, err
	}
	file, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	for _, table := range tables {
		agent := newTeamAgent(cmd, table)
		for _, setting := range table.Settings {
			if err := agent.set(setting, filepath.Dir(file)); err != nil {
				return nil, teamfile.Wrong(setting.Line, "%v", err)
			}
		}
		if agent.SecretDirs = append(agent.SecretDirs, file); !agent.Sandbox { // the defaults may have these for the others
			agent.AllowHosts, agent.AllowReads, agent.Caches = nil, nil, nil
		}
		line := table.Find("name").Line
		if _, err := input.CleanName("name", agent.Agent); err != nil {
			return nil, teamfile.Wrong(line, `this agent needs a name of one line, such as name = "coder"`)
		}
		if slices.ContainsFunc(agents, func(other *teamAgent) bool { return naming.Fold(other.Agent) == naming.Fold(agent.Agent) }) {
			return nil, teamfile.Wrong(line, "two agents are named %q; give each its own name", agent.Agent)
		}
		if err := agent.Check(); err != nil {
			return nil, agent.blame(err)
		}
		if err := agent.checkCannotChange(file); err != nil {
			return nil, err
		}
		agents = append(agents, agent)
	}
	hideStateDirs(agents)
	return agents, nil
}

// checkCannotChange refuses a team's file that the agent's own work could change, and so run anything as the operator.
func (a *teamAgent) checkCannotChange(file string) error {
	file, _ = filepath.EvalSymlinks(file) // it has just been read
	for _, mapping := range a.Repos {
		name, dir, _ := strings.Cut(mapping, "=")
		if clone, err := filepath.EvalSymlinks(dir); err == nil && sandbox.Within(clone, file) {
			return teamfile.Wrong(a.table.Find("repo").Line, "this file is inside the repository %s, where a card could change it; move it out", name)
		}
	}
	return nil
}

// hideStateDirs keeps each agent's sandbox from the others' runs.
func hideStateDirs(agents []*teamAgent) {
	var dirs []string
	for _, agent := range agents {
		dirs = append(dirs, agent.StateDir)
	}
	dirs = slices.Compact(slices.Sorted(slices.Values(dirs)))
	for _, agent := range agents {
		agent.SecretDirs = append(agent.SecretDirs, dirs...)
		agent.written += fmt.Sprintf("%q", dirs)
	}
}

func newTeamAgent(up *cobra.Command, table teamfile.Agent) *teamAgent {
	a := &teamAgent{table: table, flags: &cobra.Command{}}
	a.addFlags(a.flags)
	a.Sandbox = true
	for _, name := range []string{"url", "token"} {
		a.flags.Flags().String(name, command.Setting(up, name), "")
	}
	if plan := command.Setting(up, "plan"); plan != "" && table.Find("plan").Key == "" {
		a.planNames = []string{plan}
	}
	return a
}

// pathKeys are those whose values are paths, or end in one.
var pathKeys = []string{"root", "state-dir", "allow-read", "repo"}

// set gives a setting's values to its flag. dir is the file's folder.
func (a *teamAgent) set(s teamfile.Setting, dir string) error {
	a.written += fmt.Sprintf("%s=%q\n", s.Key, s.Values)
	name := s.Key
	switch name {
	case "args":
		a.PresetArgs = s.Values
		return nil
	case "name":
		name = "agent"
	case "agent":
		return errors.New("agent is no key; call it name")
	}
	flag := a.flags.Flags().Lookup(name)
	if flag == nil {
		return a.unknownKey(s.Key)
	}
	_, takesList := flag.Value.(pflag.SliceValue)
	switch isSwitch := flag.Value.Type() == "bool"; {
	case s.IsList && !takesList && s.Key == "model":
		return errors.New("model takes one name; list those that a card may ask for as models")
	case s.IsList && !takesList:
		return fmt.Errorf("%s takes one value, and not a list", s.Key)
	case isSwitch && !s.IsBool:
		return fmt.Errorf("%s takes true or false, with no quotes", s.Key)
	case !isSwitch && s.IsBool:
		return fmt.Errorf("%s is no switch, and takes neither true nor false: %s", s.Key, flag.Usage)
	}
	for _, value := range s.Values {
		if slices.Contains(pathKeys, s.Key) {
			value = fromFolder(dir, s.Key, value)
		}
		if err := flag.Value.Set(value); err != nil && flag.Value.Type() == "int" {
			return fmt.Errorf("%s takes a whole number, not %q", s.Key, value)
		} else if err != nil {
			return fmt.Errorf("%s cannot be %q: %w", s.Key, value, err)
		}
	}
	return nil
}

func (a *teamAgent) unknownKey(key string) error {
	known := &cobra.Command{SuggestionsMinimumDistance: 3}
	for _, name := range []string{"name", "args"} {
		known.AddCommand(&cobra.Command{Use: name, Run: func(*cobra.Command, []string) {}})
	}
	a.flags.Flags().VisitAll(func(flag *pflag.Flag) {
		known.AddCommand(&cobra.Command{Use: flag.Name, Run: func(*cobra.Command, []string) {}})
	})
	for distance := range 4 {
		known.SuggestionsMinimumDistance = distance
		if near := known.SuggestionsFor(key); len(near) > 0 {
			return fmt.Errorf("%s is no key; did you mean %s?", key, near[0])
		}
	}
	return fmt.Errorf("%s is no key; `planboard work --help` lists them, as flags", key)
}

// fromFolder makes a path whole, as no shell has done that.
func fromFolder(dir, key, value string) string {
	prefix, path := "", value
	if name, rest, named := strings.Cut(value, "="); key == "repo" {
		if !named {
			return value
		}
		prefix, path = name+"=", rest
	}
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = filepath.Join(home, path[1:])
	}
	if path != "" && !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return prefix + path
}

var flagName = regexp.MustCompile(`--([a-z][a-z-]*[a-z])`)

// blame gives an error about flags the line of the first key that it names, and words it for a file.
func (a *teamAgent) blame(err error) error {
	line := a.table.Line
	for _, match := range slices.Backward(flagName.FindAllStringSubmatch(err.Error(), -1)) {
		if setting := a.table.Find(match[1]); setting.Key != "" {
			line = setting.Line
		}
	}
	words := flagName.ReplaceAllStringFunc(err.Error(), func(flag string) string {
		if a.flags.Flags().Lookup(flag[2:]) == nil {
			return flag
		}
		return flag[2:]
	})
	if strings.Contains(err.Error(), "sandbox") && a.table.Find("sandbox").Key == "" {
		words += ". To run it with no sandbox, set sandbox = false"
	}
	return teamfile.Wrong(line, "agent %s: %s", a.Agent, words)
}

// examine leaves a server that is away for the agent to wait for.
func (a *teamAgent) examine(ctx context.Context) error {
	s, plans, err := a.connect(ctx)
	switch {
	case err == nil:
		err = runner.CheckToken(s.Me, a.Agent)
	case command.ExitCode(err) == command.ExitUnreachable:
		err = nil
	}
	if err != nil {
		return err
	}
	return runner.Examine(ctx, a.Settings, plans).Failure()
}

func (a *teamAgent) connect(ctx context.Context) (*command.Session, []wire.Plan, error) {
	a.flags.SetContext(ctx)
	s, err := command.Connect(a.flags)
	if err != nil {
		return nil, nil, err
	}
	plans, err := s.FindPlans(ctx, a.planNames)
	if err != nil {
		return nil, nil, fmt.Errorf("--plan: %w", err)
	}
	return s, plans, nil
}

// about says how the agent is set up, for its status line.
func (a *teamAgent) about() string {
	program := "lander"
	switch {
	case a.Preset != "":
		program = a.Preset
	case strings.TrimSpace(a.Exec+a.ACP) != "":
		program = filepath.Base(strings.Fields(cmp.Or(a.Exec, a.ACP) + " command")[0])
	}
	if strings.Contains(program, "=") { // a variable, which may hold a key
		program = "command"
	}
	if !a.Sandbox {
		return strings.TrimSpace(program+" "+a.Model) + ", no sandbox"
	}
	return strings.TrimSpace(program+" "+a.Model) + ", sandboxed"
}
