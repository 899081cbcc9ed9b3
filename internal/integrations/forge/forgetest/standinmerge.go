package forgetest

import (
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

// An obstacle is what keeps a pull request from being merged.
type obstacle int

const (
	none obstacle = iota
	unchecked
	conflict
	behind
	failingChecks
	unapproved
)

// reportedObstacle is unchecked the first time after a push, since a forge works it out only once it is asked.
func (s *standIn) reportedObstacle(p *standInPull) obstacle {
	if p.checked != p.commit {
		p.checked = p.commit
		return unchecked
	}
	return s.obstacle(p)
}

func (s *standIn) obstacle(p *standInPull) obstacle {
	trial := s.trial(p)
	passed := func(r result) bool { return r.Name == s.rules.Status && r.State == forge.Passed }
	switch {
	case trial.tree == "":
		return conflict
	case s.rules.UpToDate && !trial.holdsBase:
		return behind
	case s.rules.Status != "" && !slices.ContainsFunc(s.newestResults(p.commit), passed):
		return failingChecks
	case !s.approved(p):
		return unapproved
	}
	return none
}

func (s *standIn) approved(p *standInPull) bool {
	approvals := 0
	for _, review := range p.verdicts() {
		if review.approves && review.author != Stranger {
			approvals++
		}
	}
	return approvals >= s.rules.Approvals
}

// A trial is what git makes of merging two commits.
type trial struct {
	tree      string // "" if they conflict
	holdsBase bool
}

func (s *standIn) trial(p *standInPull) trial {
	base := s.head(p.base)
	known, ok := s.trials[base+p.commit]
	if !ok {
		known.tree, _ = git(s.dir, "merge-tree", "--write-tree", base, p.commit) // a conflict is an error
		known.holdsBase = s.git("merge-base", base, p.commit) == base
		s.trials[base+p.commit] = known
	}
	return known
}

// merge asks no rule. A rebase comes out as a squash does.
func (s *standIn) merge(p *standInPull, by Person, method forge.Method) {
	args := []string{"commit-tree", s.trial(p).tree, "-m", fmt.Sprintf("%s (#%d)", p.title, p.number), "-p", s.head(p.base)}
	if method == forge.MergeCommit {
		args = append(args, "-p", p.commit)
	}
	p.mergeCommit, p.mergedBy, p.queuedAs = s.git(args...), by, ""
	s.git("update-ref", "refs/heads/"+p.base, p.mergeCommit)
	p.setOpen(false)
}

func (s *standIn) Merge(number int) {
	defer s.lock()()
	p := s.pull(number)
	if !p.open() || s.obstacle(p) != none {
		s.site.t.Fatalf("pull request %d cannot be merged", number)
	}
	s.merge(p, Writer, forge.MergeCommit)
}

func (s *standIn) RunQueue() {
	defer s.lock()()
	for _, p := range s.queue() {
		if s.obstacle(p) == conflict {
			p.queuedAs, p.unqueuedBy = "", theQueue
			continue
		}
		s.merge(p, Bot, p.queuedAs)
	}
}

func (s *standIn) FailQueue() {
	defer s.lock()()
	for _, p := range s.queue() {
		p.queuedAs, p.unqueuedBy = "", theQueue
	}
}

func (s *standIn) queue() []*standInPull {
	return slices.DeleteFunc(slices.Clone(s.pulls), func(p *standInPull) bool { return p.queuedAs == "" || !p.open() })
}
