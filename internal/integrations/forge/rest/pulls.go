package rest

import (
	"context"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

// A Pull is a pull request in a forge's own words.
type Pull interface {
	Common() forge.Pull
	// EndedAt is when it was closed or merged, and zero while it is open.
	EndedAt() time.Time
}

// Pulls is forge.Repository's method, given the path that lists the open ones, and one that lists the others with
// the last changed first. Neither names a time, so their ETags last. One that ends between the two reads is in both.
func Pulls[P Pull](ctx context.Context, c *Client, openPath, endedPath string, since time.Time) ([]forge.Pull, error) {
	all, err := List[P](ctx, c, openPath)
	if err != nil {
		return nil, err
	}
	if !since.IsZero() {
		changed, err := ListWhile(ctx, c, endedPath, func(p P) bool { return forge.NotBefore(p.Common().UpdatedAt, since) })
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(changed, func(p P) bool { return !forge.NotBefore(p.EndedAt(), since) })...)
	}
	return forge.Newest(Map(all, P.Common), func(p forge.Pull) int { return p.Number }), nil
}

// OpenPull is forge.Repository's method, given a path that lists open pull requests, and how to create one.
// It looks first, since a forge would take a second one from the branch if it has another base.
func OpenPull[P Pull](ctx context.Context, c *Client, openPath, branch string, create func(created *P) error) (forge.Pull, error) {
	find := func() (forge.Pull, bool, error) {
		open, err := List[P](ctx, c, openPath)
		for _, pull := range Map(open, P.Common) {
			if pull.Branch == branch && !pull.FromFork {
				return pull, true, nil
			}
		}
		return forge.Pull{}, false, err
	}
	if pull, found, err := find(); found || err != nil {
		return pull, err
	}
	var created P
	refusal := create(&created)
	if forge.CauseOf(refusal) == forge.Refused {
		// Someone may have been quicker.
		if pull, found, err := find(); found || err != nil {
			return pull, err
		}
	}
	return created.Common(), refusal
}

// ClosePull sends the edit that closes the pull request at path, unless it has ended, which a forge may refuse.
func ClosePull[P Pull](ctx context.Context, c *Client, method, path string, edit any) error {
	var current P
	if err := c.Get(ctx, path, &current); err != nil || current.Common().State != forge.Open {
		return err
	}
	return c.Send(ctx, method, path, edit, nil)
}
