package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/runner/worktree"
)

// openWorktree prepares worktree:path.
func (s *Site) openWorktree(ctx context.Context, w *Workspace, r Request, path string) (err error) {
	var repository repo
	if w.Dir, repository, err = s.placeWorktree(r, path); err != nil {
		return err
	}
	r.Checkout.BaseBranch = "" // that is for repo: workspaces
	return s.openBranch(ctx, w, r, repository)
}

// placeWorktree returns the folder of worktree:path, and its repository.
func (s *Site) placeWorktree(r Request, path string) (dir string, _ repo, err error) {
	if dir, err = s.resolve(path); err != nil {
		return "", repo{}, err
	}
	repository, isItself, err := s.repositoryFor(dir)
	if isItself {
		dir = s.own("worktrees", cardName(r.Task))
	}
	return dir, repository, err
}

// holdWorktree waits until no other run has the place for one.
func (s *Site) holdWorktree(ctx context.Context, w *Workspace, r Request) error {
	if s.operator.Sandbox != nil && !within(s.state, w.Dir) {
		if err := s.checkOutsideGit(w.Dir); err != nil {
			return err
		}
	}
	if err := s.holdParents(ctx, w, r); err != nil {
		return err
	}
	return s.hold(ctx, w, r, w.Dir, "another run to leave "+w.Dir)
}

// openInRepo prepares repo:name.
func (s *Site) openInRepo(ctx context.Context, w *Workspace, r Request) error {
	repository, err := s.repoOf(r)
	if err != nil {
		return err
	}
	w.Dir = s.own("worktrees", cardName(r.Task))
	return s.openBranch(ctx, w, r, repository)
}

// repositoryFor returns the repository that a card's folder is, or else the one that it is in.
func (s *Site) repositoryFor(dir string) (repository repo, isItself bool, err error) {
	repository, err = s.repositoryAbove(dir)
	if err == nil {
		if _, ours := worktree.Find(repository.Clone, dir); ours {
			return repository, false, nil
		}
	}
	if isItself = exists(filepath.Join(dir, ".git")); isItself {
		repository, err = s.openRepo(dir)
	}
	return repository, isItself, err
}

// repositoryAbove opens the repository that holds dir's parent folder.
func (s *Site) repositoryAbove(dir string) (repo, error) {
	parent, _ := nearest(filepath.Dir(dir))
	top, err := git.Git{Dir: parent, Env: s.operator.WorkerEnv}.Line("rev-parse", "--show-toplevel")
	if err != nil {
		return repo{}, fmt.Errorf("its parent folder, %s, is not a git repository; give a repository, or a new folder in one (%w)", filepath.Dir(dir), err)
	}
	if top, err = s.resolve(top); err != nil {
		return repo{}, err
	}
	return s.openRepo(top)
}

// vacate saves and removes what a killed runner left at dir. The caller holds the locks of both.
func (r repo) vacate(dir string, note worktree.Note) error {
	left, ours := worktree.Find(r.Clone, dir)
	isRunners := within(r.site.state, dir)
	if ours && (left.Unsaved() || left.Saved != nil) {
		r.recover(left, note)
	}
	if ours || left != nil && (isRunners || !exists(dir)) { // or it was still being made
		if err := left.Remove(); err != nil {
			return err
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) == 0 {
		return nil
	}
	if !isRunners {
		return fmt.Errorf("%s has files that the runner did not make; give a repository, or a new folder in one", dir)
	}
	// The clone has lost its record of the worktree, or is another clone now.
	aside := worktree.AsideName(dir)
	note("An earlier run's folder, which the clone does not know, is kept as %s.", aside)
	return os.Rename(dir, aside)
}

// throwaway makes a worktree that is on no branch, and in which nothing is ever saved.
func (r repo) throwaway(dir, commit, base string, note worktree.Note) (*worktree.Tree, error) {
	if err := r.vacate(dir, note); err != nil {
		return nil, err
	}
	return worktree.Make(r.Clone, dir, commit, worktree.Purpose{Base: base})
}

// furnish returns the files in submodules that a merge has left in conflict.
func (r repo) furnish(ctx context.Context, tree *worktree.Tree, note worktree.Note) (conflicts []string, err error) {
	err = r.withLock(ctx, func() error {
		conflicts, err = tree.Furnish(ctx, note)
		return err
	})
	return conflicts, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
