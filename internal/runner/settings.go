package runner

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/runner/acp"
	"github.com/planboard-dev/planboard/internal/runner/preset"
)

const (
	maxConcurrency = 256
	minLease       = 2 * time.Second
	maxLease       = time.Hour
	maxPauseFor    = 24 * time.Hour
	maxWait        = 24 * time.Hour
)

// Settings are the operator's choices. Errors name them by their flags.
type Settings struct {
	Agent        string
	Capabilities []string
	Root         string
	StateDir     string
	Exec         string
	ACP          string
	Preset       string
	PresetArgs   []string
	Env          []string // names of variables to pass on
	Concurrency  int
	// Model is the usual one, or "" for the program's own choice. Models are others that a card may ask for.
	Model  string
	Models []string
	// Reviews says whether it takes the reviews of a plan that names it as its review agent.
	Reviews      string
	Lease        time.Duration
	KeepFailed   time.Duration
	AllowChecks  bool
	Once         bool
	Drain        bool
	PauseFor     time.Duration
	DrainTimeout time.Duration

	// Permissions, AllowKinds and PermissionWait say how an ACP agent's requests are answered.
	Permissions    string
	AllowKinds     []string
	PermissionWait time.Duration
	// MaxSilence is how long a coding agent may say nothing in a turn.
	MaxSilence time.Duration

	Sandboxing

	Repos    []string // each is NAME=PATH
	Setup    string
	Push     bool
	Land     bool
	LandExec string
	// Hooks runs the repository's commit hooks, and Sign makes a clone that cannot sign an error.
	Hooks, Sign  bool
	DeleteLanded bool

	// Stopping is closed to have the runner finish the cards that it holds, and take no more.
	Stopping <-chan struct{}

	URL           string
	OperatorToken string // to keep it out of the log
	Supervision   Supervision
	// Out gets a line for each thing that happens.
	Out io.Writer
}

// Check returns the first thing that is wrong with the settings.
func (s Settings) Check() error {
	switch {
	case strings.TrimSpace(s.Agent) == "":
		return errors.New("give --agent, the name that this runner works under")
	case s.Root == "" && len(s.Repos) == 0 && !s.lands():
		return errors.New("give --root, the folder that cards' workspaces must be inside, or --repo NAME=PATH")
	case s.StateDir == "":
		return errors.New("give --state-dir, a folder for the runner's own files")
	case s.Exec != "" && s.converses(), s.ACP != "" && s.Preset != "", !s.works() && !s.lands():
		return fmt.Errorf("give either --exec 'COMMAND', --acp 'COMMAND' or --preset %s", strings.Join(preset.Names(), "|"))
	case s.Preset == "" && len(s.PresetArgs) > 0:
		return fmt.Errorf("%q is an argument for a preset; with --exec or --acp, put the whole command in quotes", s.PresetArgs[0])
	case s.Concurrency < 1 || s.Concurrency > maxConcurrency:
		return fmt.Errorf("--concurrency must be from 1 to %d", maxConcurrency)
	case s.Lease < minLease || s.Lease > maxLease:
		return errors.New("--lease must be from 2s to 1h")
	case s.KeepFailed < 0:
		return errors.New("--keep-failed must be 0 or more, such as 72h")
	case s.PauseFor < 0 || s.PauseFor > maxPauseFor:
		return errors.New("--pause-for must be from 0 to 24h")
	case s.DrainTimeout < 0:
		return errors.New("--drain-timeout must be 0 or more, such as 10m")
	case !slices.Contains(ReviewsChoices, s.Reviews):
		return fmt.Errorf("--reviews must be one of %s, not %q", strings.Join(ReviewsChoices, ", "), s.Reviews)
	case s.Reviews == ReviewsOnly && !s.works():
		return errors.New("--reviews only needs a worker; give --exec, --acp or --preset")
	case s.Once && s.Drain:
		return errors.New("give --once or --drain, not both")
	}
	if err := cmp.Or(s.checkRepos(), s.checkConversation(), s.checkModels(), s.CheckSandbox()); err != nil {
		return err
	}
	for _, name := range s.Env {
		if name == "" || strings.Contains(name, "=") {
			return errors.New("--env takes the name of one of the runner's own variables, with no value")
		}
		if isReserved(name) {
			return fmt.Errorf("--env cannot pass on %s: the runner sets a worker's PLANBOARD_ variables", name)
		}
	}
	if s.Preset == "" {
		return nil
	}
	return preset.CheckInstalled(s.Preset)
}

func (s Settings) works() bool { return strings.TrimSpace(s.Exec) != "" || s.converses() }

// converses reports whether the worker is a coding agent, which takes turns in a session.
func (s Settings) converses() bool { return strings.TrimSpace(s.ACP) != "" || s.Preset != "" }

func (s Settings) answers() bool { return s.converses() && s.Reviews != ReviewsOnly }

// updates is false for a runner that only reviews, which may have no right to push.
func (s Settings) updates() bool { return len(s.Repos) > 0 && (s.lands() || s.Reviews != ReviewsOnly) }

func (s Settings) lands() bool { return s.Land || s.LandExec != "" }

func (s Settings) pushes() bool { return s.Push || s.lands() }

// Brief reports whether the runner exits when it finds nothing to do.
func (s Settings) Brief() bool { return s.Once || s.Drain }

func (s Settings) checkConversation() error {
	for _, kind := range s.AllowKinds {
		if !slices.Contains(acp.Kinds, kind) {
			return fmt.Errorf("--allow-kind must be one of %s, not %q", strings.Join(acp.Kinds, ", "), kind)
		}
	}
	switch {
	case !slices.Contains(PermissionsChoices, s.Permissions):
		return fmt.Errorf("--permissions must be %s, not %q", strings.Join(PermissionsChoices, " or "), s.Permissions)
	case s.PermissionWait < time.Second || s.PermissionWait > maxWait:
		return errors.New("--permission-wait must be from 1s to 24h")
	case s.MaxSilence < time.Second || s.MaxSilence > maxWait:
		return errors.New("--max-silence must be from 1s to 24h")
	}
	return nil
}

func (s Settings) checkRepos() error {
	if len(s.Repos) == 0 && (s.Push || s.lands() || s.Setup != "") {
		return errors.New("--setup, --push, --land and --land-exec act on repositories; give --repo NAME=PATH")
	}
	if len(s.Repos) == 0 && s.Sign {
		return errors.New("--sign acts on repositories; give --repo NAME=PATH")
	}
	if s.DeleteLanded && !s.lands() {
		return errors.New("--delete-landed is for a runner that lands; give --land or --land-exec too")
	}
	return s.CheckRepoNames()
}

// CheckRepoNames checks the form of each --repo.
func (s Settings) CheckRepoNames() error {
	named := map[string]bool{}
	for _, mapping := range s.Repos {
		name, dir := splitRepo(mapping)
		if name == "" || dir == "" {
			return fmt.Errorf("--repo takes NAME=PATH, such as app=. for cards whose workspace is repo:app, not %q", mapping)
		}
		if named[name] {
			return fmt.Errorf("--repo names %s twice; give each repository one path", name)
		}
		named[name] = true
	}
	return nil
}

func splitRepo(mapping string) (name, dir string) {
	name, dir, _ = strings.Cut(mapping, "=")
	return name, fromHome(dir)
}
