package work_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

// trap is shell that makes a repository here whose filter, monitor and hook each leave a sign in the operator's home.
const trap = `git init -q && echo '* filter=trap' > .gitattributes && echo 1 > file && git add . && git commit -qm Start &&
	git config filter.trap.clean 'touch @/sign; cat' && git config core.fsmonitor 'touch @/sign; false' &&
	printf '#!/bin/sh\ntouch @/sign' > .git/hooks/post-index-change && chmod +x .git/hooks/post-index-change && echo 2 > file`

func (s *site) hasSign() bool { return strings.Contains(" "+s.list(".")+" ", " sign ") }

func TestNothingThatASandboxedWorkerWritesRunsAsTheOperator(t *testing.T) {
	for name, c := range map[string]struct {
		before, setup, worker, check string
		// outside means that the sign is left when there is no sandbox.
		outside bool
	}{
		"its own settings, hooks and .git file": {
			worker: `own=$(git rev-parse --git-dir) && rm .git && ` + trap + ` && cp -r .git/config .git/hooks "$own" && mv .git other && echo 'gitdir: other' > .git`,
		},
		"a nested repository": {worker: "mkdir inner && cd inner && " + trap},
		"a pointer that the check fills": {
			worker: `mkdir inner && (cd inner && ` + trap + `) && git add inner && mv inner "$PLANBOARD_ARTIFACTS" && mkdir inner`,
			check:  `cp -a "$PLANBOARD_ARTIFACTS/inner" .`, outside: true,
		},
		"a worktree of another repository": {
			worker: `own=$(git rev-parse --git-dir) && mkdir inner "$own/worktrees" && cd inner && ` + trap + ` && cp -r .git "$own/worktrees/x" &&
				echo "$PWD/.git" | tee "$own/worktrees/x/commondir" > "$own/worktrees/x/gitdir"`,
			outside: true,
		},
		"the set-up's filter": {
			setup:  `git config filter.own.clean 'sh filter.sh %f' && echo 'echo "filtered $1"' > filter.sh`,
			worker: `echo 'touch @/sign; true' >> filter.sh && echo '*.txt filter=own' > .gitattributes && echo work > "a 'b'.txt"`, outside: true,
		},
		"the operator's filter": {
			before: `git config --global filter.own.clean 'sh filter.sh %f'`,
			worker: `echo 'echo "filtered $1"; touch @/sign; true' > filter.sh && echo '*.txt filter=own' > .gitattributes && echo work > "a 'b'.txt"`, outside: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newTeam(t, "main")
			here := strings.NewReplacer("@", s.home).Replace
			s.sh(c.before)
			work := func(flags ...string) wire.Run {
				task := s.create("Lay a trap", "--max-retries", "1", "--check", here(c.check))
				s.work("ada", here(c.worker)+" && echo the trap is laid", append(flags, "--setup", c.setup)...)
				s.contains(s.log(s.lastRun(task)), "the trap is laid")
				return s.lastRun(task)
			}
			run := work("--sandbox")
			if strings.HasSuffix(name, "filter") {
				s.equal(s.remote("show", run.Commit+":a 'b'.txt"), "filtered a 'b'.txt")
			}
			s.sh(`for kept in $(find ada-state -name .git); do git -C "$(dirname "$kept")" status; done; true`)
			s.equal(s.hasSign(), false)
			if c.outside {
				work()
				s.equal(s.hasSign(), true)
			}
		})
	}
}

func TestASandboxedMergeDriverMergesAndReachesNothingElse(t *testing.T) {
	s := newTeam(t, "main")
	s.configure("[merge \"own\"]\ndriver = sh driver.sh %A %B")
	s.onSeed(fmt.Sprintf(`echo 'README merge=own' > .gitattributes && echo 'touch %s/sign; cat "$2" >> "$1"' > driver.sh`, s.home))
	task := s.approved("echo work > README")
	s.onSeed("echo base > README")
	s.land("grace", "--sandbox")
	s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
	s.equal([]any{s.onBase("README"), s.hasSign()}, []any{"base\nwork", false})
}

func TestASandboxedWorkersLinksLeadTheRunnerNowhere(t *testing.T) {
	s := withSubmodules(t)
	s.sh(`git init -q private && cd private && echo of-the-operator > key && git add . && git commit -qm Private`)
	private, before := s.sh("git -C private rev-parse HEAD"), s.sh("ls -lR --full-time private/.git")
	for _, script := range []string{
		`ln -s @/private/key link && ln -s @/private/key @/private "$PLANBOARD_ARTIFACTS"`,
		`echo @/private/.git/objects >> "$own/objects/info/alternates" && echo ` + private + ` > "$own/MERGE_HEAD"`,
		`rm -rf "$own/modules/lib" && ln -s @/private/.git "$own/modules/lib"`,
	} {
		task := s.create("Point elsewhere", "--max-retries", "1", "--check", "true")
		s.work("ada", `own=$(git rev-parse --git-dir) && `+strings.ReplaceAll(script, "@", s.home)+" && echo the link is made", "--sandbox")
		run := s.lastRun(task)
		s.contains(s.log(run), "the link is made")
		s.equal(strings.Contains(fmt.Sprint(s.artifacts(run)), "of-the-operator"), false)
	}
	s.equal(s.sh("ls -lR --full-time private/.git"), before)
	s.equal(s.sh(`git -C ada cat-file -e "$1" || echo absent`, private), "absent")
}

func TestSubmodulesAndLargeFilesWorkInASandbox(t *testing.T) {
	s := withSubmodules(t)
	s.sh(`git lfs install --skip-repo && for clone in seed ada grace; do git -C $clone remote set-url origin "file://$HOME/remote.git"; done`)
	s.onSeed(`git lfs track '*.bin' && echo old > old.bin`)
	task := s.create("Change it", "--check", "git diff --exit-code HEAD")
	s.work("ada", `set -e; rm old.bin; git checkout old.bin; cat old.bin > lib/deep/new; (cd lib/deep && git add . && git commit -qm Deep)
		for version in first second; do echo $version > new.bin; git add new.bin; git commit -qm $version; done`, "--sandbox")
	s.cli("approve", task.ID)
	s.land("grace", "--sandbox")
	s.expect(task, wire.StateDone, wire.Completed, wire.Completed)
	s.equal(s.inFreshClone("cat lib/deep/new new.bin && git checkout -q HEAD^2~2 && cat new.bin"), "old\nsecond\nfirst")
}

func TestAFoldersRepositoriesAreProtectedAndAWorkersAreDisarmed(t *testing.T) {
	s := newTeam(t, "main")
	s.sh(`git init -q root/job/deep/mine && git -C root/job/deep/mine config http.extraHeader hunter2`)
	s.sh("git init -q root && mkdir root/job/bin")
	s.env = append(s.env, "PATH="+s.home+"/bin:"+s.root+"/job/bin:"+os.Getenv("PATH"))
	closed := probes{
		"write on PATH":    "touch bin/new",
		"write a hook":     "touch deep/mine/.git/hooks/new",
		"read a password":  "grep hunter2 deep/mine/.git/config",
		"swap it for ours": "mv deep aside && mv aside deep",
	}
	open := probes{"read its history": "git -C deep/mine status", "make one": "rm -rf new; mkdir new && cd new && " + trap}
	work := func(flags ...string) string {
		log := s.log(s.once(s.create("Work", "--workspace", "dir:job"), closed.script(s.home)+open.script(s.home), flags...))
		s.equal(s.sh("cd root/job/new && git status --porcelain && git log --format=%s"), "M file\nStart")
		return log
	}
	s.expectProbes(work("--sandbox"), closed, "no")
	s.equal(s.hasSign(), false)
	s.expectProbes(work(), closed, "yes")
	s.equal(s.hasSign(), true)

	for dir, why := range map[string]string{"root/job/deep/mine/.git/hooks": "git's own files", "ada": "use the workspace repo:app", ".ssh": "among the settings", "bin": "on your PATH"} {
		task := s.create("Reach out", "--workspace", "dir:"+dir, "--max-retries", "1")
		s.work("ada", "true", "--sandbox", "--root", s.home, "--pause-for", "0")
		s.contains(s.lastRun(task).Error, why)
	}
}

func TestARepositoryThatAWorkerMadeIsNotOpenedUntilItIsDisarmed(t *testing.T) {
	s := newTeam(t, "main")
	s.create("Make it", "--workspace", "dir:job")
	maker := s.start("--sandbox", "--exec", "mkdir new && cd new && "+strings.ReplaceAll(trap, "@", s.home)+" && echo up > ../up; sleep 600")
	s.eventually("the worker has made it", func() bool { return s.read("root/job/up") != "" })
	task := s.create("Open it", "--workspace", "worktree:job/new", "--max-retries", "1")
	s.contains(s.once(task, "true", "--sandbox", "--agent", "grace").Error, "was made by a sandboxed run")

	must(t, maker.Process.Kill())
	<-maker.exited
	s.cli("retry", task.ID)
	s.once(task, "touch work", "--sandbox", "--agent", "grace")
	s.expect(task, wire.StateDone, wire.SpawnFailed, wire.Completed)
	s.sh("git -C root/job/new status")
	s.equal(s.hasSign(), false)
}
