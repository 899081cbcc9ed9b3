package acp

import (
	"context"
	"errors"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

// ServerName is what the agent calls the board's MCP server.
const ServerName = "planboard"

const (
	replayPause   = 250 * time.Millisecond
	longestReplay = 10 * time.Second
)

// Place is where a session works.
type Place struct {
	Dir string
	// Others are more folders that it needs, for an agent that can be told.
	Others []string
	// URL and Token are the board's. Program is this binary, for an agent that cannot speak MCP over HTTP.
	URL, Token, Program string
}

// CanResume reports whether the agent offers a way to go on with an earlier session.
func (a *Agent) CanResume() bool {
	can := a.offers.AgentCapabilities
	return can.LoadSession || can.SessionCapabilities.Resume != nil
}

// NewSession starts a session, and returns its id.
func (a *Agent) NewSession(ctx context.Context, place Place) (string, error) {
	request := sdk.NewSessionRequest{Cwd: place.Dir, McpServers: a.servers(place), AdditionalDirectories: a.others(place)}
	answer, err := send[sdk.NewSessionResponse](ctx, a, sdk.AgentMethodSessionNew, request)
	if err == nil && answer.SessionId == "" {
		err = errors.New("gave its session no id")
	}
	a.session, a.modes, a.settings = answer.SessionId, answer.Modes, answer.ConfigOptions
	return string(a.session), err
}

// Resume goes on with an earlier session. The history that a load replays is not recorded.
func (a *Agent) Resume(ctx context.Context, id string, place Place) error {
	a.session = sdk.SessionId(id)
	servers, others := a.servers(place), a.others(place)
	if a.offers.AgentCapabilities.SessionCapabilities.Resume != nil {
		request := sdk.ResumeSessionRequest{SessionId: a.session, Cwd: place.Dir, McpServers: servers, AdditionalDirectories: others}
		answer, err := send[sdk.ResumeSessionResponse](ctx, a, sdk.AgentMethodSessionResume, request)
		a.modes, a.settings = answer.Modes, answer.ConfigOptions
		return err
	}
	request := sdk.LoadSessionRequest{SessionId: a.session, Cwd: place.Dir, McpServers: servers, AdditionalDirectories: others}
	answer, err := send[sdk.LoadSessionResponse](ctx, a, sdk.AgentMethodSessionLoad, request)
	if a.modes, a.settings = answer.Modes, answer.ConfigOptions; err == nil {
		a.awaitReplay(ctx)
	}
	return err
}

// awaitReplay waits for a pause, since some agents answer a load before they have replayed all of it.
func (a *Agent) awaitReplay(ctx context.Context) {
	for latest := time.Now().Add(longestReplay); a.Silence() < replayPause && time.Now().Before(latest) && ctx.Err() == nil; {
		time.Sleep(replayPause / 5)
	}
}

func (a *Agent) servers(place Place) []sdk.McpServer {
	if a.offers.AgentCapabilities.McpCapabilities.Http {
		headers := []sdk.HttpHeader{{Name: "Authorization", Value: "Bearer " + place.Token}}
		return []sdk.McpServer{{Http: &sdk.McpServerHttpInline{Type: "http", Name: ServerName, Url: place.URL + "/mcp", Headers: headers}}}
	}
	env := []sdk.EnvVariable{{Name: "PLANBOARD_URL", Value: place.URL}, {Name: "PLANBOARD_TOKEN", Value: place.Token}}
	return []sdk.McpServer{{Stdio: &sdk.McpServerStdio{Name: ServerName, Command: place.Program, Args: []string{"mcp"}, Env: env}}}
}

func (a *Agent) others(place Place) []string {
	if a.offers.AgentCapabilities.SessionCapabilities.AdditionalDirectories == nil {
		return nil
	}
	return place.Others
}
