package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/clone"
)

// Needs is what a runner will do with a clone.
type Needs struct {
	Name, Path string
	Operator   clone.Operator
	// Bases are the plans' base branches, in which "" is the remote's default.
	Bases        []string
	Pushes, Sign bool
}

// examination gathers the findings about one clone.
type examination struct {
	Needs
	*clone.Clone
	findings []Finding
}

func (e *examination) find(check string, level Level, detail, fix string) {
	finding := Finding{check + " of " + e.Name, level, strings.Join(strings.Fields(detail), " "), fix}
	if !slices.Contains(e.findings, finding) {
		e.findings = append(e.findings, finding)
	}
}

// Repo opens a clone as a runner uses it, and checks it. The clone is nil if it is of no use.
func Repo(ctx context.Context, needs Needs) (*clone.Clone, []Finding) {
	e := &examination{Needs: needs}
	if !e.open() {
		return nil, e.findings
	}
	for _, base := range e.Bases {
		if commit := e.fetch(ctx, base); commit != "" {
			e.checkFilters(commit)
			e.checkSubmodules(ctx, commit)
			e.checkPush(ctx, commit)
		}
	}
	e.checkSigning()
	return e.Clone, e.findings
}

func (e *examination) open() bool {
	dir, err := filepath.Abs(e.Path)
	if err == nil {
		e.Clone, err = clone.Open(dir, e.Needs.Operator)
	}
	if err != nil {
		e.find("clone", Failure, fmt.Sprintf("%s is not a git repository (%v)", dir, err), "give --repo the folder of a clone")
		return false
	}
	switch err := e.UseRemote(); {
	case errors.Is(err, clone.ErrNoRemote) && e.Pushes:
		e.find("clone", Failure, dir+" has no remote to push to", "add one with `git remote add origin URL`")
		return false
	case errors.Is(err, clone.ErrNoRemote):
		e.find("clone", OK, dir+", with no remote: work stays on its branches there", "")
	case err != nil:
		e.find("clone", Failure, err.Error(), "call the one to use origin")
		return false
	default:
		e.find("clone", OK, dir, "")
	}
	return true
}

// refusal is what git and the usual hosts say when trying again would not help.
var refusal = regexp.MustCompile(`(?i)permission.*denied|access denied|authentication failed|could not read (username|password)|` +
	`host key verification failed|not appear to be a git repository|repository.*not found|returned error: 40[134]|read.only|not allowed to push`)

const signInFix = "make `git %s` work in that clone with no prompt, under the runner's account and environment"

// fetch returns the newest commit of a base that the clone has, or "".
func (e *examination) fetch(ctx context.Context, base string) string {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	name, ref, err := e.FetchBase(ctx, base)
	switch {
	case err == nil && e.Resolve(ref)[0] == "":
		e.find("base branch", Warning, "there is no commit at "+name, "make one, or set the plan's base branch")
	case err == nil:
		e.find("base branch", OK, name, "")
		return e.Resolve(ref)[0]
	case refusal.MatchString(err.Error()):
		e.find("remote", Failure, err.Error(), fmt.Sprintf(signInFix, "fetch"))
	default: // the host may be back by the first card, and the plan's settings can change
		e.find("base branch", Warning, err.Error(), "check the network, and the plan's base branch")
	}
	return e.Resolve(e.Tracking(cmp.Or(base, "HEAD")))[0]
}

func (e *examination) checkPush(ctx context.Context, commit string) {
	if e.Remote == "" || !e.Pushes {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := e.TryPush(ctx, commit, "planboard/doctor"); err != nil {
		e.find("push rights", failureIf(refusal.MatchString(err.Error())), err.Error(), fmt.Sprintf(signInFix, "push"))
		return
	}
	e.find("push rights", OK, e.Remote+" takes pushes; whether it protects the base shows at the first landing", "")
}

func (e *examination) checkFilters(commit string) {
	for _, name := range e.Filters(commit) {
		setting := func(key string) string { return e.Configured("filter." + name + "." + key) }
		command := cmp.Or(setting("process"), setting("clean"), setting("smudge"))
		program, found := findProgram(command)
		switch {
		case name == "lfs" && !clone.HasLFS():
			e.find("large files", Failure, clone.ErrNoLFS.Error(), "install git-lfs")
		case name == "lfs":
			e.find("large files", OK, "Git LFS is installed", "")
		case command == "":
			e.find("filters", Warning, fmt.Sprintf("the repository asks for the filter %s, which is not set up, so files are committed unfiltered", name), "set it up in the clone, as its README says")
		case !found:
			e.find("filters", failureIf(setting("required") == "true"), fmt.Sprintf("the filter %s runs %s, which is not installed", name, program), "install it, or add its folder to PATH")
		default:
			e.find("filters", OK, name, "")
		}
	}
	if len(e.OwnPrograms) > 0 {
		e.find("filters", Warning, strings.Join(e.OwnPrograms, ", ")+" runs a file that an agent can change, so checkouts get only a worker's variables",
			"keep that program outside the repository, or pass on what it needs with --env")
	}
}

func (e *examination) checkSubmodules(ctx context.Context, commit string) {
	submodules, err := e.Submodules(commit)
	if err != nil {
		e.find("submodules", Failure, err.Error(), "mend .gitmodules on the base branch")
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, path := range slices.Sorted(maps.Keys(submodules)) {
		if submodules[path].Optional {
			continue
		}
		sub, err := e.OpenSubmodule(submodules[path])
		if err == nil {
			_, err = sub.Tips(ctx, "planboard/doctor")
		}
		if err != nil {
			e.find("submodules", Warning, fmt.Sprintf("%s will stay empty, and a run that writes there fails: %v", path, err), "get access to its repository")
		} else {
			e.find("submodules", OK, path, "")
		}
	}
}

// checkSigning also decides whether the clone signs.
func (e *examination) checkSigning() {
	if !e.Sign && !e.AsksForSigning() {
		return
	}
	if err := e.TrySigning(); err != nil {
		e.find("signing", failureIf(e.Sign), "the runner cannot sign its commits: "+err.Error(), fmt.Sprintf(signInFix, "commit -S"))
		return
	}
	e.Signs = true
	e.find("signing", OK, "commits are signed", "")
}
