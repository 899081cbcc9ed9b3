package client

import (
	"context"
	"iter"
	"net/http"

	"github.com/planboard-dev/planboard/wire"
)

// RegisterAgent describes an agent, in place of what was known of it. Only the server's admins may describe another.
func (c *Client) RegisterAgent(ctx context.Context, name string, registration wire.Registration) (wire.AgentInfo, error) {
	return call[wire.AgentInfo](ctx, c, write(http.MethodPut, path("/agents/%s", name), registration))
}

// Agents lists the agents that have registered or claimed.
func (c *Client) Agents(ctx context.Context) iter.Seq2[wire.AgentInfo, error] {
	return pages[wire.AgentInfo](ctx, c, "/agents", nil)
}

// PauseAgent says why an agent is taking no work for a while. Only the server's admins may say so of another.
func (c *Client) PauseAgent(ctx context.Context, name string, pause wire.NewAgentPause) (wire.AgentInfo, error) {
	return call[wire.AgentInfo](ctx, c, write(http.MethodPut, path("/agents/%s/pause", name), pause))
}

// SignOffAgent says that an agent has stopped on purpose. It is offline until it next claims or registers.
func (c *Client) SignOffAgent(ctx context.Context, name string) (wire.AgentInfo, error) {
	return call[wire.AgentInfo](ctx, c, write(http.MethodDelete, path("/agents/%s/presence", name), nil))
}

// DescribeAgent changes an agent's capabilities, capacity or slots, and registers it if it is new.
func (c *Client) DescribeAgent(ctx context.Context, name string, patch wire.AgentPatch) (wire.AgentInfo, error) {
	return call[wire.AgentInfo](ctx, c, write(http.MethodPatch, path("/agents/%s", name), patch))
}

// Agent returns an agent, with its record.
func (c *Client) Agent(ctx context.Context, name string) (wire.AgentProfile, error) {
	return call[wire.AgentProfile](ctx, c, get(path("/agents/%s", name), nil))
}
