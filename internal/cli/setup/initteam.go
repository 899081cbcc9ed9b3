package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/runner/preset"
	"github.com/planboard-dev/planboard/internal/runner/teamfile"
	"github.com/planboard-dev/planboard/wire"
)

// offerTeam gives the file of `planboard up` an agent for a plan's repository. tell says what came of that. The plan is
// of use without it, so a failure is only told.
func offerTeam(a *command.Action, plan wire.Plan, found *clone) (tell func()) {
	if found == nil || plan.DefaultRepo() == "" {
		return func() {}
	}
	path, name, err := addToTeam(a.URL, plan, found)
	return func() {
		if err != nil {
			a.Hint("No agent was added to your team: %v", err)
		} else if name != "" {
			a.Hint("Or run the agent %s, which is now in %s: planboard up", name, path)
		}
	}
}

func addToTeam(url string, plan wire.Plan, found *clone) (path, name string, err error) {
	if path, err = teamfile.DefaultPath(); err != nil {
		return "", "", err
	}
	if inside, err := filepath.Rel(found.top, path); err == nil && filepath.IsLocal(inside) {
		return "", "", fmt.Errorf("%s is inside this repository, where a card could change it; set XDG_CONFIG_HOME to a folder outside it", path)
	}
	old, err := command.ReadTextFile(path, path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", "", err
	}
	repo := plan.DefaultRepo()
	starter := teamfile.Starter{
		URL: url, PlanID: plan.ID, PlanName: plan.Name, Repo: repo, Clone: found.top, Preset: installedPreset(),
		Checks: plan.Defaults.Check.Value != "", Pushes: found.hasRemote, Lands: found.hasRemote && plan.Land && !slices.Contains(plan.JoinedRepos, repo),
	}
	text, name, err := teamfile.Add(old, starter)
	if err != nil {
		return "", "", fmt.Errorf("%s, %w", path, err)
	}
	if name == "" {
		return path, "", nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", "", err
	}
	return path, name, os.WriteFile(path, []byte(text), 0o600)
}

// installedPreset returns the first whose program is here, or else the first of all.
func installedPreset() string {
	names := preset.Names()
	return names[max(slices.IndexFunc(names, func(name string) bool { return preset.CheckInstalled(name) == nil }), 0)]
}
