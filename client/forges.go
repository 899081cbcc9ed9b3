package client

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/wire"
)

// Forges lists the server's forges.
func (c *Client) Forges(ctx context.Context) ([]wire.Forge, error) {
	return Collect(pages[wire.Forge](ctx, c, "/forges", nil))
}

// Forge returns a forge, without its token.
func (c *Client) Forge(ctx context.Context, name string) (wire.Forge, error) {
	return call[wire.Forge](ctx, c, get(path("/forges/%s", name), nil))
}

// SetForge has the server test a forge's token, and store it.
func (c *Client) SetForge(ctx context.Context, name string, fields wire.ForgeFields) (wire.Forge, error) {
	return call[wire.Forge](ctx, c, write(http.MethodPut, path("/forges/%s", name), fields))
}

// RemoveForge forgets a forge that no plan is joined to.
func (c *Client) RemoveForge(ctx context.Context, name string) error {
	_, err := c.send(ctx, write(http.MethodDelete, path("/forges/%s", name), nil))
	return err
}

// Repos lists a plan's joined repositories.
func (c *Client) Repos(ctx context.Context, planID string) ([]wire.Repo, error) {
	return Collect(pages[wire.Repo](ctx, c, path("/plans/%s/repos", planID), nil))
}

// JoinRepo joins a plan's repo:NAME to a repository on a forge.
func (c *Client) JoinRepo(ctx context.Context, planID, name string, fields wire.RepoFields) (wire.Repo, error) {
	return call[wire.Repo](ctx, c, write(http.MethodPut, path("/plans/%s/repos/%s", planID, name), fields))
}

// RemoveRepo ends a join.
func (c *Client) RemoveRepo(ctx context.Context, planID, name string) error {
	_, err := c.send(ctx, write(http.MethodDelete, path("/plans/%s/repos/%s", planID, name), nil))
	return err
}

// OriginEdit returns the edit of a task's issue that waits for a person.
func (c *Client) OriginEdit(ctx context.Context, taskID string) (wire.OriginEdit, error) {
	return call[wire.OriginEdit](ctx, c, get(path("/tasks/%s/origin-edit", taskID), nil))
}

// AnswerOriginEdit takes that edit, or leaves it.
func (c *Client) AnswerOriginEdit(ctx context.Context, taskID string, answer wire.OriginEditAnswer) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodPost, path("/tasks/%s/origin-edit", taskID), answer))
}
