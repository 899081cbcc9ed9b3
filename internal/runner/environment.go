package runner

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

// basicVariables are passed to every worker. The last line is what Windows programs need.
var basicVariables = []string{
	"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LC_*", "TZ", "TMPDIR", "SSL_CERT_FILE", "SSL_CERT_DIR",
	"XDG_CONFIG_HOME", "GIT_AUTHOR_*", "GIT_COMMITTER_*",
	"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
}

// The parts of a run's folder.
const (
	artifactsDir = "artifacts"
	binDir       = "bin"
	inboxDir     = "inbox"
	contextFile  = inboxDir + "/context.json"
	commentsFile = inboxDir + "/comments.md"
	diffFile     = inboxDir + "/changes.diff"
	promptFile   = inboxDir + "/prompt.md"
	messageFile  = inboxDir + "/commit-message.txt"
)

func isReserved(name string) bool { return strings.HasPrefix(strings.ToUpper(name), "PLANBOARD_") }

// allowed returns the variables with the given names, in which a final * matches any ending.
func allowed(environ, names []string) (passed []string) {
	if runtime.GOOS == "windows" {
		names = strings.Fields(strings.ToUpper(strings.Join(names, " ")))
	}
	for _, variable := range environ {
		name, _, _ := strings.Cut(variable, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		if !isReserved(name) && slices.ContainsFunc(names, func(wanted string) bool {
			prefix, open := strings.CutSuffix(wanted, "*")
			return name == wanted || open && strings.HasPrefix(name, prefix)
		}) {
			passed = append(passed, variable)
		}
	}
	return passed
}

// operatorsEnvironment is for what acts as the operator: git on the network, and --land-exec. It leaves out what
// would point git at the operator's own checkout.
func operatorsEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return isReserved(name) || name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
}

// furnish puts in the run's folder what its worker is given.
func (r *run) furnish() error {
	context, err := json.Marshal(r.Context)
	if err != nil {
		return err
	}
	for _, dir := range []string{artifactsDir, binDir, inboxDir} {
		err = errors.Join(err, os.Mkdir(r.folder.Path(dir), 0o700))
	}
	for name, content := range map[string][]byte{contextFile: context, commentsFile: nil} {
		err = errors.Join(err, os.WriteFile(r.folder.Path(name), content, 0o600))
	}
	return err
}

// environment returns the variables of the set-up, the worker and its check.
func (r *run) environment() []string {
	// A link puts this program on PATH under its usual name, and none of its neighbours.
	bin := r.folder.Path(binDir)
	if err := os.Symlink(r.program, filepath.Join(bin, "planboard")); runtime.GOOS == "windows" || err != nil && !errors.Is(err, os.ErrExist) {
		bin = filepath.Dir(r.program)
	}
	var planning, review, diff string
	if r.Run.Kind == wire.RunReview {
		review, diff = "1", r.folder.Path(diffFile)
	}
	if r.Task.Planning {
		planning = "1"
	}
	return slices.Concat(r.passed, r.workspace.Env, []string{
		"PATH=" + strings.Join(append([]string{bin}, filepath.SplitList(os.Getenv("PATH"))...), string(os.PathListSeparator)),
		"PWD=" + r.workspace.Dir,
		"PLANBOARD_URL=" + r.workersURL(),
		"PLANBOARD_TOKEN=" + r.Token,
		"PLANBOARD_PLAN=" + r.Task.PlanID,
		"PLANBOARD_RUN=" + r.Run.ID,
		"PLANBOARD_TASK=" + r.Task.ID,
		"PLANBOARD_REPO=" + r.Task.Repo(),
		"PLANBOARD_MODEL=" + r.model(),
		"PLANBOARD_PLANNING=" + planning,
		"PLANBOARD_REVIEW=" + review,
		"PLANBOARD_DIFF=" + diff,
		"PLANBOARD_CONTEXT=" + r.folder.Path(contextFile),
		"PLANBOARD_COMMENTS=" + r.folder.Path(commentsFile),
		"PLANBOARD_ARTIFACTS=" + r.folder.Path(artifactsDir),
	})
}
