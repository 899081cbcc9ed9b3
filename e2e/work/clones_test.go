//go:build unix

package work_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

// reclone makes ada's and grace's clones again, with some options.
func (s team) reclone(options string) {
	s.Helper()
	s.sh(`git -C remote.git config uploadpack.allowFilter true && rm -rf ada grace && for clone in ada grace; do git clone -q ` + options + ` $clone; done`)
}

func TestInASparseCloneAFileOutsideItsFoldersIsCommitted(t *testing.T) {
	s := newTeam(t, "main")
	s.onSeed("mkdir in out && for file in in/a out/a out/b out/c; do echo $file > $file; done")
	s.reclone(`--sparse --filter=blob:none "file://$HOME/remote.git"`)
	s.sh("for clone in ada grace; do git -C $clone sparse-checkout set --sparse-index in; done")
	task := s.approved("mkdir -p out && echo new | tee out/a > out/new && git rm -q --sparse out/b && git commit -qm Mine")
	s.land("grace")
	s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
	s.equal([]string{s.filesOn("main"), s.onBase("out/a")}, []string{"README in/a out/a out/c out/new", "new"})

	narrowed := s.create("Look at less")
	s.work("ada", "git sparse-checkout set out && echo more >> out/c")
	s.equal(string(s.lastRun(narrowed).Metadata), `{"changed_files":["out/c"]}`)
}

// startAgent starts an ssh-agent that holds a new key, of which only the public half stays on disk, as key.pub.
func (s *site) startAgent() {
	s.Helper()
	need(s.T, "ssh-agent")
	dir, err := os.MkdirTemp("", "agent") // a socket's path must be short
	must(s.T, err)
	socket := filepath.Join(dir, "socket")
	agent := exec.Command("ssh-agent", "-D", "-a", socket)
	must(s.T, agent.Start())
	s.Cleanup(func() {
		_ = agent.Process.Kill()
		_ = agent.Wait()
		_ = os.RemoveAll(dir)
	})
	s.env = append(s.env, "SSH_AUTH_SOCK="+socket)
	s.sh("ssh-keygen -q -t ed25519 -N '' -f key")
	s.eventually("the agent has the key", func() bool { return s.command("ssh-add", "key").Run() == nil })
	s.sh("rm key")
}

func TestAPartialCloneOverSSHIsCheckedOutWithTheOperatorsAgent(t *testing.T) {
	s := newTeam(t, "main")
	s.startAgent()
	// It runs the host's half here, if the agent has a key to offer.
	s.executable("bin/ssh", `ssh-add -l >/dev/null 2>&1 || { echo "Permission denied (publickey)." >&2; exit 255; }; for last; do :; done; exec sh -c "$last"`)
	s.reclone(`--filter=blob:none "host:$HOME/remote.git"`)
	s.onSeed("seq 9 > later")
	task := s.approved(`test -z "$SSH_AUTH_SOCK" && echo 10 >> later && git commit -qam Mine && touch more`)
	s.onSeed("echo moved > other")
	s.land("grace")
	s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
	s.equal(s.filesOn("main"), "README later more other")

	s.env = s.env[:len(s.env)-1]
	s.contains(s.refused("work", "--agent", "ada", "--repo", "app=ada", "--once", "--exec", "true"), "Permission denied (publickey)", "make `git fetch` work")
}

func TestAShallowCloneDeepensToLandOnABaseThatHasMoved(t *testing.T) {
	s := newTeam(t, "main")
	s.onSeed("touch before")
	s.reclone(`--depth 1 "file://$HOME/remote.git"`)
	task := s.approved("touch work && git add . && git commit -qm Mine")
	s.sh(`cd seed && for i in $(seq 60); do git commit -q --allow-empty -m $i; done`)
	s.onSeed("touch after")
	s.reclone(`--depth 1 "file://$HOME/remote.git"`)
	s.land("grace")
	s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
	s.equal(s.filesOn("main"), "README after before work")
}

func TestCheckoutFiltersRunAndOneThatAWorkerCanRewriteGetsNoSecret(t *testing.T) {
	s := newTeam(t, "main")
	s.env = append(s.env, "CIPHER=n-za-m")
	s.onSeed(`echo '*.secret filter=cipher' > .gitattributes && echo byq > old.secret && echo 'cat; echo "$CIPHER" >> "$HOME/seen"' > tidy.sh`)
	s.configure("[filter \"cipher\"]\nclean = tr a-z $CIPHER\nsmudge = tr a-z $CIPHER\nrequired")
	s.approved("cat old.secret > new.secret && echo new >> new.secret && grep -qx old new.secret")
	s.land("grace")
	s.equal(s.onBase("new.secret"), "byq\narj")

	s.sh(`cd ada && git reset -q --hard && git pull -q && git config filter.cipher.clean 'sh tidy.sh' && git config filter.cipher.smudge cat`)
	s.approved("echo more > more.secret")
	s.equal([]any{s.read("seen") != "", strings.TrimSpace(s.read("seen"))}, []any{true, ""})

	s.sh("git -C grace config filter.cipher.clean no-such-program")
	s.contains(s.refused("work", "--agent", "ada", "--repo", "app=grace", "--once", "--exec", "true"), "the filter cipher runs no-such-program")
}

func TestEveryCommitIsSignedWithTheOperatorsKeyWhichTheWorkerNeverGets(t *testing.T) {
	for name, setUp := range map[string]func(team){
		"ssh": func(s team) {
			s.startAgent()
			s.write("signers", "operator@example.com "+s.read("key.pub"))
			s.configure("[gpg]\nformat = ssh\n[gpg \"ssh\"]\nallowedSignersFile = ~/signers\n[user]\nsigningKey = " + s.home + "/key.pub")
		},
		"gpg": func(s team) {
			need(s.T, "gpg")
			keys, err := os.MkdirTemp("", "gpg") //nolint:usetesting // a socket's path must be short
			must(s.T, err)
			s.env = append(s.env, "GNUPGHOME="+keys)
			s.Cleanup(func() {
				_ = s.command("gpgconf", "--kill", "all").Run()
				_ = os.RemoveAll(keys)
			})
			s.sh("gpg -q --batch --passphrase '' --quick-generate-key 'Operator <operator@example.com>' ed25519 sign")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newTeam(t, "main")
			setUp(s)
			s.configure("[commit]\ngpgSign = true")
			s.approved(`test -z "$SSH_AUTH_SOCK$GNUPGHOME" && touch a && git add a && git commit -qm Mine --author "Agent <agent@example.com>" && touch b`)
			s.land("grace")
			s.equal(s.remote("log", "--topo-order", "--format=%G? %an: %s", "main"), "G Operator: Merge card 1: Change it\nG Operator: Change it\nG Agent: Mine\nN Operator: Start")
		})
	}
}

func TestAKeyThatCannotSignStopsOnlyARunnerThatMustSign(t *testing.T) {
	s := newTeam(t, "main")
	s.configure("[commit]\ngpgSign = true\n[gpg]\nprogram = false")
	task := s.create("Be unsigned")
	s.contains(s.refused("work", "--agent", "ada", "--repo", "app=ada", "--once", "--exec", "true", "--sign"), "cannot sign")
	r := s.runner("ada", "--once", "--exec", "touch a && git add a && git commit -qm Mine")
	r.finish()
	s.contains(r.out.String(), "warning: signing of app: the runner cannot sign its commits")
	s.expect(task, wire.StateReview, wire.Completed)
}

func TestHooksRunAsTheWorkerOnAllOfTheWorkAndItGetsTheirOutput(t *testing.T) {
	s := newTeam(t, "main")
	s.env = append(s.env, "OPERATORS=own")
	s.executable("ada/.git/hooks/pre-commit", `exec "$0.d/tidy"`)
	s.executable("ada/.git/hooks/pre-commit.d/tidy", `echo "[$OPERATORS]" >> "$HOME/hooked"; ! git diff --cached | grep TODO && echo tidy > tidied`)
	s.executable("ada/.git/hooks/pre-push", `echo pushed >> "$HOME/hooked"`)
	task := s.create("Be tidy", "--max-retries", "1")
	s.work("ada", "echo TODO later > a", "--hooks")
	s.cli("retry", "1")
	s.work("ada", `grep -q "+TODO later"`, "--hooks")
	s.cli("retry", "1")
	s.work("ada", "echo done > a", "--hooks")
	s.expect(task, wire.StateReview, wire.CheckFailed, wire.CheckFailed, wire.Completed)
	s.equal([]string{s.read("hooked"), s.filesOn(s.lastRun(task).Commit)}, []string{"[]\n[]\n[]\n", "README a tidied"})
}

func TestARepositoryOfSHA256Works(t *testing.T) {
	s := newTeam(t, "main")
	s.sh(`rm -rf remote.git seed/.git && git init -q --bare -b main --object-format=sha256 remote.git && cd seed &&
		git init -q --object-format=sha256 && git add . && git commit -qm Start && git push -q "$HOME/remote.git" HEAD:main`)
	s.reclone("remote.git")
	s.approved("touch a && git add a && git commit -qm Mine && git init -q web && touch web/b")
	s.land("grace")
	s.equal(s.filesOn("main"), "README a web/b")
}
