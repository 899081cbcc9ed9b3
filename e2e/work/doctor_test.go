//go:build unix

package work_test

import (
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

func TestDoctorPassesAWorkingCloneAndChangesNothing(t *testing.T) {
	s := newTeam(t, "main")
	s.executable("bin/claude", "echo 2.1.0")
	task := s.create("Wait")
	out := s.sh(`cd ada && "$1" doctor --preset claude`, s.binary)
	s.contains(out, "server", "token", "git version", "clone of app", "base branch of app", "push rights of app", "claude, 2.1.0")
	for line := range strings.Lines(out) {
		s.equal(strings.Fields(line)[0], "ok")
	}
	s.equal([]any{s.remote("for-each-ref", "--format=%(refname)"), len(s.runs(task))}, []any{"refs/heads/main", 0})
	s.expectCheckoutsUntouched()
}

func TestDoctorNamesEachFaultAndItsFix(t *testing.T) {
	s := newTeam(t, "main")
	s.executable("bin/codex", "exit 1")
	s.contains(s.refused("doctor", "--token", "wrong", "--repo", "app=root", "--preset", "codex"),
		"does not accept the token", "To fix it, check --token", "is not a git repository", "`codex --version` failed")
	_, viewer := s.admin.NewToken(wire.NewToken{Name: "viewer", Role: wire.RoleViewer})
	s.contains(s.refused("doctor", "--token", viewer.Token), "can only read")

	s.sh(`git -C ada config remote.origin.receivepack 'echo "Permission to app denied to ada" >&2; false'`)
	s.contains(s.refused("doctor", "--repo", "app=ada", "--push"), "push rights of app", "denied to ada", "make `git push` work")
	s.contains(s.cli("doctor", "--repo", "other=ada", "--exec", "no-such-agent --go"), "does not find no-such-agent", "add --repo app=PATH")
}

func TestARunnerRefusesOnlyWhatItsCommandLineNeeds(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Go on")
	s.sh(`git -C ada config remote.origin.receivepack 'echo "Permission to app denied to ada" >&2; false'`)
	s.contains(s.refused("work", "--agent", "ada", "--repo", "app=ada", "--push", "--once", "--exec", "true"), "denied to ada")
	s.expect(task, wire.StateReady)
	s.work("ada", "touch work", "--push=false")
	s.expect(task, wire.StateReview, wire.Completed)
}

func TestARunnerRefusesARepositoryWithLargeFilesIfGitLFSIsMissing(t *testing.T) {
	git, err := exec.LookPath("git")
	must(t, err)
	s := withLFS(t)
	s.sh(`mkdir bare && ln -s "$1" bare/git`, git)
	s.env = append(s.env, "PATH="+s.home+"/bare")
	s.contains(s.refused("work", "--agent", "ada", "--repo", "app=ada", "--once", "--exec", "true"), "git-lfs is not installed; install git-lfs")
}

func TestARunnerWaitsForAServerThatIsAway(t *testing.T) {
	s := newSite(t)
	task := s.create("Wait for it")
	server, err := url.Parse(s.server.URL)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	// Until the test says so, it hangs up on every caller.
	go func() {
		_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if s.read("up") == "" {
				panic(http.ErrAbortHandler)
			}
			httputil.NewSingleHostReverseProxy(server).ServeHTTP(w, r)
		}))
	}()
	r := s.start("--url", "http://"+listener.Addr().String(), "--exec", "true")
	s.eventually("the runner says that it waits", func() bool { return strings.Contains(r.out.String(), "waiting for the server") })
	s.write("up", "yes")
	s.await(task, wire.StateDone)
}
