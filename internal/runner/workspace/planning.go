package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// maxCopyBytes bounds the copy of a folder that a planning card or a review reads.
const maxCopyBytes = 2 << 30

func noChanges() (Changes, error) { return Changes{}, nil }

// A checkOut makes the worktree of a card that is in git.
type checkOut func(context.Context, *Workspace, Request, repo) error

// openToRead prepares a copy of a card's workspace, for planning or a review. Close or the run's folder throws it away.
func (s *Site) openToRead(ctx context.Context, w *Workspace, r Request, kind, path string, inGit checkOut) (err error) {
	if w.Changes = noChanges; !r.Task.InGit() {
		if err := s.placeScratch(w, r); err != nil {
			return err
		}
	}
	switch kind {
	case "", "scratch":
		return os.Mkdir(w.Dir, 0o777)
	case "dir":
		from, err := s.resolve(path)
		if err != nil {
			return err
		}
		if within(from, s.state) {
			return fmt.Errorf("it holds the runner's own files, %s; choose another folder, or another --state-dir", s.state)
		}
		if err := s.checkForSandbox(from); err != nil {
			return err
		}
		return s.copyFolder(ctx, from, w.Dir)
	case "worktree":
		dir, err := s.resolve(path)
		if err != nil {
			return err
		}
		repository, _, err := s.repositoryFor(dir)
		if r.Checkout.BaseBranch = ""; err != nil {
			return err
		}
		return inGit(ctx, w, r, repository)
	}
	repository, err := s.repoOf(r)
	if err != nil {
		return err
	}
	return inGit(ctx, w, r, repository)
}

// openDetached checks out what a planning card's work would start from. Nothing in it is ever saved.
func (s *Site) openDetached(ctx context.Context, w *Workspace, r Request, repository repo) error {
	w.Dir = s.own("worktrees", cardName(r.Task)+"-plan")
	if err := s.hold(ctx, w, r, w.Dir, "another run to leave "+w.Dir); err != nil {
		return err
	}
	b := &Branch{repo: repository}
	var from origin
	err := repository.withLock(ctx, func() (err error) {
		if from, err = b.locate(ctx, r); err == nil {
			b.tree, err = repository.throwaway(w.Dir, from.commit, b.BaseTip, r.Note)
		}
		return err
	})
	if err != nil {
		return err
	}
	w.tree, w.cleanUp = b.tree, b.close
	for _, more := range from.additions {
		if conflicts, err := b.tree.Merge(more.commit, "--ff"); err != nil || len(conflicts) > 0 {
			_ = b.tree.AbortMerge()
			r.Note("The files leave out %s, which does not merge.", more.what)
		}
	}
	_, err = repository.furnish(ctx, b.tree, r.Note)
	return err
}

// copyFolder copies files, folders and links. A folder that is missing is copied as an empty one.
func (s *Site) copyFolder(ctx context.Context, from, to string) error {
	if !exists(from) {
		return os.Mkdir(to, 0o777)
	}
	folder, err := s.openInRoot(from)
	if err != nil {
		return err
	}
	defer folder.Close()
	files, room := 0, int64(maxCopyBytes)
	return fs.WalkDir(folder.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), unlessOutOfReach(err))
		}
		target := filepath.Join(to, name)
		info, err := entry.Info()
		switch {
		case err != nil:
			return unlessOutOfReach(err)
		case entry.IsDir():
			return os.Mkdir(target, 0o777)
		case entry.Name() == ".git": // a link to a repository, through which git would change the real one
			return nil
		case info.Mode()&fs.ModeSymlink != 0:
			return copyLink(from, to, name)
		case !info.Mode().IsRegular():
			return nil
		}
		if files, room = files+1, room-info.Size(); files > maxFiles || room < 0 {
			return fmt.Errorf("planning and reviews read a copy, and it has over %d files or %d GB; use a smaller folder, or worktree:PATH", maxFiles, maxCopyBytes>>30)
		}
		return unlessOutOfReach(copyFile(folder, name, target, info.Mode().Perm()))
	})
}

// openInRoot opens a folder so that no link leads out of it. A worker may be changing it meanwhile.
func (s *Site) openInRoot(dir string) (*os.Root, error) {
	root, err := os.OpenRoot(s.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	inside, _ := filepath.Rel(s.root, dir)
	return root.OpenRoot(inside)
}

// unlessOutOfReach lets a copy go on without a file that has gone, or that the worker could not have read either.
func unlessOutOfReach(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

// copyLink points a link that leads into the folder at the copy instead.
func copyLink(from, to, name string) error {
	leads, err := os.Readlink(filepath.Join(from, name))
	if err != nil {
		return unlessOutOfReach(err)
	}
	if !filepath.IsAbs(leads) {
		leads = filepath.Join(from, filepath.Dir(name), leads)
	}
	if inside, _ := filepath.Rel(from, leads); within(from, leads) {
		leads = filepath.Join(to, inside)
	}
	return os.Symlink(leads, filepath.Join(to, name))
}

func copyFile(folder *os.Root, name, target string, mode fs.FileMode) error {
	in, err := folder.Open(name)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
