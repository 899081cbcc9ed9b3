package runner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/internal/runner/sandbox"
	"github.com/planboard-dev/planboard/internal/runner/worktree"
	"github.com/planboard-dev/planboard/wire"
)

// downloads are where tools keep what they can fetch again. A home that is kept for its session is kept without them.
var downloads = []string{".cache", ".npm", ".cargo", ".gradle", ".m2", "go"}

// startSandboxed is start for a runner with a sandbox.
func (r *run) startSandboxed(ctx context.Context, command process.Command) (_ process.Exit, err error) {
	if r.inside == nil {
		if r.inside, err = r.openSandbox(); err != nil {
			return process.Exit{}, fmt.Errorf("ready the sandbox: %w", err)
		}
	}
	// The runner goes on writing to the inbox, so no worker may put a link there.
	mounts := append(r.workspace.Mounts(),
		sandbox.Write(r.folder.Path(artifactsDir)), sandbox.Read(r.folder.Path(inboxDir)), sandbox.Read(r.folder.Path(binDir)))
	return r.inside.Start(ctx, r.guard, command, mounts)
}

func (r *run) openSandbox() (*sandbox.Run, error) {
	if err := r.site.Expose(r.workspace, r.folder); err != nil {
		return nil, err
	}
	has := sandbox.Belongings{
		Home: r.sandboxHome(), Temp: r.folder.Path("tmp"), Caches: r.Caches, CacheDir: r.agentsOwn("caches"), Git: r.gitSettings,
		Refused: func(refusal *sandbox.Refusal) { r.note("%v", refusal) },
		Warn:    func(err error) { r.tell("%v", err) },
	}
	if r.preset != nil && r.Run.Kind.CallsModel() {
		has.Profile = r.preset.Profile()
	}
	return r.sandbox.Open(has)
}

// agentsOwn returns a folder of the runner's that no other agent shares. A name may hold anything.
func (r *runner) agentsOwn(kind string) string {
	state, _ := filepath.Abs(r.StateDir)
	return filepath.Join(state, kind, fmt.Sprintf("%.8x", sha256.Sum256([]byte(r.Agent))))
}

// keepsHome reports whether the run has the card's home, where a coding agent keeps its session. Those runs hold the
// card's lock.
func (r *run) keepsHome() bool {
	return r.preset != nil && (r.Run.Kind == wire.RunWork || r.Run.Kind == wire.RunAnswer)
}

func (r *run) sandboxHome() string {
	if r.keepsHome() {
		return r.agentsOwn("homes") + "-" + filepath.Base(r.Task.ID)
	}
	return r.folder.Path("home")
}

// closeSandbox comes while the run still has its workspace.
func (r *run) closeSandbox(end *ending) {
	if r.inside == nil {
		return
	}
	r.inside.Close()
	unwanted := []string{r.folder.Path("tmp"), r.folder.Path("home")}
	if r.keepsHome() {
		for _, name := range downloads {
			unwanted = append(unwanted, filepath.Join(r.sandboxHome(), name))
		}
		_ = os.Chtimes(r.sandboxHome(), time.Now(), time.Now()) // at worst it is swept early
	}
	for _, dir := range unwanted {
		_ = worktree.RemoveAll(dir) // a sweep tries again
	}
	if err := sandbox.Disarm(r.folder.Path(artifactsDir), nil); err != nil {
		r.note("%v", err)
	}
	for _, refusal := range r.inside.Refusals() {
		end.refusedHosts = append(end.refusedHosts, r.secrets.Text(cmp.Or(refusal.Private, refusal.Host).String(), maxKeptBytes))
		if end.outcome != wire.Completed { // it may be why
			end.reason = strings.TrimSpace(end.reason + "\n\n" + refusal.Error())
		}
	}
}

// sweepHomes removes those whose sessions are no longer resumed.
func (r *runner) sweepHomes() {
	homes := filepath.Join(r.StateDir, "homes")
	entries, _ := os.ReadDir(homes)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepSessionsFor {
			_ = worktree.RemoveAll(filepath.Join(homes, entry.Name()))
		}
	}
}

// workersURL is the board's address as a worker reaches it.
func (r *runner) workersURL() string {
	if r.sandbox != nil {
		return r.sandbox.BoardURL()
	}
	return r.URL
}
