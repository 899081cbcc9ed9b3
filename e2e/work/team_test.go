//go:build unix

package work_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// team is a site whose plan lands in repo:app. That is the bare repository remote.git, which has the clones ada
// and grace. Their owners have work in progress in them.
type team struct {
	*site
	base string
}

func newTeam(t *testing.T, base string) team {
	t.Helper()
	s := team{newSite(t), base}
	s.write(".gitconfig", "[user]\nname = Operator\nemail = operator@example.com\n")
	s.write("seed/README", "committed\n")
	s.sh(`git init -q --bare remote.git && git -C remote.git symbolic-ref HEAD "refs/heads/$1" && cd seed && git init -q &&
		git add . && git commit -qm Start && git remote add origin "$HOME/remote.git" && git push -q origin "HEAD:refs/heads/$1" && cd .. &&
		for clone in ada grace; do git clone -q remote.git $clone && echo edited > $clone/README && echo new > $clone/draft; done`, base)
	s.setPlan(`{"defaults": {"workspace": "repo:app"}, "land": true}`)
	return s
}

func (s *site) sh(script string, args ...string) string {
	s.Helper()
	return s.output("sh", append([]string{"-c", script, "sh"}, args...)...)
}

// executable has another process write the file: one that this had open while it forked could be busy when it is run.
func (s *site) executable(name, script string) {
	s.Helper()
	s.sh(`mkdir -p "$(dirname "$1")" && printf '#!/bin/sh\n%s\n' "$2" > "$1" && chmod +x "$1"`, name, script)
}

func (s *site) setPlan(patch string) {
	s.Helper()
	webtest.OK[json.RawMessage](s.admin.Do("PATCH /plans/"+s.plan.ID, patch))
}

// runner starts one on the clone of that name, with a state folder of its own, as if on another machine.
func (s team) runner(name string, flags ...string) runner {
	s.Helper()
	return s.start(append([]string{"--agent", name, "--repo", "app=" + name, "--state-dir", name + "-state", "--allow-checks", "--push"}, flags...)...)
}

// work has a runner work on one card, and land has it land one.
func (s team) work(name, script string, flags ...string) {
	s.Helper()
	s.runner(name, append([]string{"--once", "--exec", script}, flags...)...).finish()
}

func (s team) land(name string, flags ...string) {
	s.Helper()
	s.runner(name, append([]string{"--once", "--land"}, flags...)...).finish()
}

// approved makes a card, has ada do it, and approves it.
func (s team) approved(script string, flags ...string) wire.Task {
	s.Helper()
	task := s.create("Change it", flags...)
	s.work("ada", script)
	s.cli("approve", task.ID)
	return task
}

func (s team) remote(args ...string) string {
	s.Helper()
	return s.output("git", append([]string{"-C", filepath.Join(s.home, "remote.git")}, args...)...)
}

func (s team) onBase(file string) string { return s.remote("show", "refs/heads/"+s.base+":"+file) }

// history is the subjects of the base's own commits, oldest first.
func (s team) history() []string {
	return strings.Split(s.remote("log", "--first-parent", "--reverse", "--format=%s", "refs/heads/"+s.base), "\n")
}

// pushByHand is shell with which a person puts a new file on the base.
func pushByHand(file string) string {
	return `(cd "$HOME/seed" && git pull -q --ff-only origin HEAD && echo person > ` + file + ` && git add . && git commit -qm "By hand" && git push -q origin HEAD:main)`
}

func (s team) expectCheckoutsUntouched() {
	s.Helper()
	for _, clone := range []string{"ada", "grace"} {
		s.equal(s.sh(`cd $1 && git symbolic-ref HEAD && git log --format=%s && git status --porcelain && cat README && git worktree list | wc -l | tr -d ' '`, clone),
			"refs/heads/"+s.base+"\nStart\n M README\n?? draft\nedited\n1")
	}
}

// onSeed has a person run a script in a clone of their own, and push the result to the base.
func (s team) onSeed(script string) {
	s.Helper()
	s.sh(`cd seed && git pull -q --ff-only origin HEAD && ` + script + ` && git add -A && git commit -qm "By hand" && git push -q origin HEAD:main`)
}

// filesOn lists the files of a commit on the remote.
func (s team) filesOn(commit string) string {
	s.Helper()
	return strings.Join(strings.Fields(s.remote("ls-tree", "-r", "--name-only", commit)), " ")
}

// configure adds to the operator's own git settings.
func (s *site) configure(settings string) {
	s.Helper()
	s.write(".gitconfig", s.read(".gitconfig")+settings+"\n")
}

// need fails the test unless a program is installed.
func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Fatalf("this test needs %s; run scripts/prepare", program)
	}
}

// refused returns what a command prints as it fails.
func (s *site) refused(args ...string) string {
	s.Helper()
	out, err := s.command(s.binary, args...).CombinedOutput()
	if err == nil {
		s.Fatalf("planboard %q succeeded:\n%s", args, out)
	}
	return string(out)
}

// reportByHand completes a card as an agent with no runner would.
func (s team) reportByHand(task wire.Task, branch, commit string) {
	s.Helper()
	agent, _ := s.admin.NewToken(wire.NewToken{Name: "by-hand"})
	claimed := webtest.OK[wire.Claimed](agent.Do("POST /plans/"+s.plan.ID+"/claim", wire.Claim{TaskID: task.ID}))
	webtest.OK[wire.Run](agent.Do("POST /runs/"+claimed.Run.ID+"/complete", wire.Handoff{Branch: branch, Commit: commit}))
}
