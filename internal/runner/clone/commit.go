package clone

import (
	"errors"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
)

// Commit makes a commit, which it signs if the clone does. It moves no ref.
func (c *Clone) Commit(tree string, parents []string, message string) (string, error) {
	return commit(c.online, c.Signs, tree, parents, message)
}

// Recommit makes a commit with another's author and message.
func (c *Clone) Recommit(original, tree string, parents []string) (string, error) {
	shown, err := c.Output("rev-list", "--max-count=1", "--date=raw", "--encoding=UTF-8", "--format=%x00%an%x00%ae%x00%ad%x00%B", original, "--")
	if err != nil {
		return "", err
	}
	fields := strings.SplitN(string(shown), "\x00", 5)
	if len(fields) < 5 {
		return "", errors.New("git does not show the commit " + original)
	}
	author := c.online.With("GIT_AUTHOR_NAME="+fields[1], "GIT_AUTHOR_EMAIL="+fields[2], "GIT_AUTHOR_DATE=@"+fields[3])
	return commit(author, c.Signs, tree, parents, fields[4])
}

func commit(g git.Git, signed bool, tree string, parents []string, message string) (string, error) {
	args := []string{"commit-tree", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	if signed {
		args = append(args, "--gpg-sign")
	}
	return g.Setting("i18n.commitEncoding=UTF-8").Reading(strings.TrimRight(message, "\n") + "\n").Line(args...)
}

// AsksForSigning reports whether the operator has git sign their commits.
func (c *Clone) AsksForSigning() bool {
	asked, _ := c.online.Line("config", "--type=bool", "commit.gpgSign")
	return asked == "true"
}

// TrySigning signs a commit that nothing points at.
func (c *Clone) TrySigning() error {
	tree, err := c.EmptyTree()
	if err == nil {
		_, err = commit(c.online, true, tree, nil, "Try signing")
	}
	return err
}

// EmptyTree returns the tree that has no files.
func (c *Clone) EmptyTree() (string, error) { return c.Line("mktree") }
