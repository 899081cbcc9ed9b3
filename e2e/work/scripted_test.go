//go:build unix

package work_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	acp "github.com/coder/acp-go-sdk"
)

// scriptedAgentCommand makes the test binary an ACP agent. It takes its turns from $HOME/script, across runs, and adds
// what it is told to $HOME/heard.
const scriptedAgentCommand = "scripted-agent"

type scriptedAgent struct {
	acp.Agent // what it does not offer

	traits  []string // resume, load, http, signed-out, v2, models
	conn    *acp.AgentSideConnection
	ready   chan struct{}
	session acp.SessionId
	server  acp.McpServer
	calls   int
}

func runScriptedAgent(traits []string) {
	a := &scriptedAgent{traits: traits, ready: make(chan struct{})}
	a.conn = acp.NewAgentSideConnection(a, os.Stdout, os.Stdin)
	a.conn.SetLogger(slog.New(slog.DiscardHandler))
	close(a.ready)
	<-a.conn.Done()
}

func inHome(name string) string { return filepath.Join(os.Getenv("HOME"), name) }

func hear(format string, args ...any) {
	file, _ := os.OpenFile(inHome("heard"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	defer file.Close()
	fmt.Fprintf(file, format+"\n", args...)
}

func (a *scriptedAgent) is(trait string) bool { return slices.Contains(a.traits, trait) }

func (a *scriptedAgent) Initialize(context.Context, acp.InitializeRequest) (acp.InitializeResponse, error) {
	<-a.ready
	answer := acp.InitializeResponse{ProtocolVersion: 1, AuthMethods: []acp.AuthMethod{{Agent: &acp.AuthMethodAgent{Id: "key", Name: "Use a key"}}}}
	answer.AgentCapabilities.LoadSession, answer.AgentCapabilities.McpCapabilities.Http = a.is("load"), a.is("http")
	if a.is("resume") {
		answer.AgentCapabilities.SessionCapabilities.Resume = &acp.SessionResumeCapabilities{}
	}
	if a.is("v2") {
		answer.ProtocolVersion = 2
	}
	return answer, nil
}

func (a *scriptedAgent) NewSession(_ context.Context, r acp.NewSessionRequest) (acp.NewSessionResponse, error) {
	if a.is("signed-out") {
		return acp.NewSessionResponse{}, acp.NewAuthRequired(nil)
	}
	a.session, a.server = acp.SessionId("of-"+os.Getenv("PLANBOARD_RUN")), r.McpServers[0]
	hear("new session")
	answer := acp.NewSessionResponse{SessionId: a.session}
	if a.is("models") {
		answer.ConfigOptions = []acp.SessionConfigOption{{Select: &acp.SessionConfigOptionSelect{
			Type: "select", Id: "model", Name: "Model", Category: new(acp.SessionConfigOptionCategoryModel), CurrentValue: "small",
			Options: acp.SessionConfigSelectOptions{Ungrouped: &acp.SessionConfigSelectOptionsUngrouped{{Name: "Large", Value: "large"}}},
		}}}
	}
	return answer, os.WriteFile(inHome(string(a.session)), []byte(r.Cwd), 0o644)
}

func (a *scriptedAgent) SetSessionConfigOption(_ context.Context, r acp.SetSessionConfigOptionRequest) (acp.SetSessionConfigOptionResponse, error) {
	hear("%s %s", r.ValueId.ConfigId, r.ValueId.Value)
	return acp.SetSessionConfigOptionResponse{}, nil
}

// ResumeSession finds a session only in the folder that it was made in, as real agents do.
func (a *scriptedAgent) ResumeSession(_ context.Context, r acp.ResumeSessionRequest) (acp.ResumeSessionResponse, error) {
	if dir, _ := os.ReadFile(inHome(string(r.SessionId))); string(dir) != r.Cwd {
		return acp.ResumeSessionResponse{}, errors.New("no such session")
	}
	a.session, a.server = r.SessionId, r.McpServers[0]
	hear("same session")
	return acp.ResumeSessionResponse{}, nil
}

func (a *scriptedAgent) LoadSession(ctx context.Context, r acp.LoadSessionRequest) (acp.LoadSessionResponse, error) {
	_, err := a.ResumeSession(ctx, acp.ResumeSessionRequest{SessionId: r.SessionId, Cwd: r.Cwd, McpServers: r.McpServers})
	a.send(acp.UpdateAgentMessageText("From the history."))
	a.do(ctx, "cost", "0.05 USD")
	return acp.LoadSessionResponse{}, err
}

// Cancel has nothing to do, since the SDK ends the prompt's context.
func (a *scriptedAgent) Cancel(context.Context, acp.CancelNotification) error { return nil }

func (a *scriptedAgent) Prompt(ctx context.Context, r acp.PromptRequest) (acp.PromptResponse, error) {
	hear("prompt: %s", r.Prompt[0].Text.Text)
	script, _ := os.ReadFile(inHome("script"))
	turn, rest, _ := strings.Cut(string(script), "\n---\n")
	_ = os.WriteFile(inHome("script"), []byte(rest), 0o644)
	for line := range strings.Lines(turn) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if a.do(ctx, verb, rest); ctx.Err() != nil {
			return acp.PromptResponse{StopReason: acp.StopReasonCancelled}, nil
		}
	}
	return acp.PromptResponse{StopReason: acp.StopReasonEndTurn, Usage: &acp.Usage{InputTokens: 100, OutputTokens: 10, TotalTokens: 110}}, nil
}

func (a *scriptedAgent) send(update acp.SessionUpdate) {
	_ = a.conn.SessionUpdate(context.Background(), acp.SessionNotification{SessionId: a.session, Update: update})
}

func (a *scriptedAgent) do(ctx context.Context, verb, rest string) {
	switch verb {
	case "say": // a byte at a time
		for _, c := range os.ExpandEnv(rest) {
			a.send(acp.UpdateAgentMessageText(string(c)))
		}
	case "think":
		a.send(acp.UpdateAgentThoughtText(rest))
	case "plan":
		a.send(acp.UpdatePlan(acp.PlanEntry{Content: "Do it", Priority: "high", Status: acp.PlanEntryStatus(rest)}))
	case "cost":
		amount, currency, _ := strings.Cut(rest, " ")
		cost := &acp.Cost{Currency: currency}
		cost.Amount, _ = strconv.ParseFloat(amount, 64)
		a.send(acp.SessionUpdate{UsageUpdate: &acp.SessionUsageUpdate{SessionUpdate: "usage_update", Used: 50_000, Size: 200_000, Cost: cost}})
	case "sh":
		a.shell(a.start("Run a command", acp.ToolKindExecute, rest), rest)
	case "ask": // KIND COMMAND
		kind, command, _ := strings.Cut(rest, " ")
		if id := a.start(command, acp.ToolKind(kind), command); a.mayCall(id) {
			a.shell(id, command)
		}
	case "board": // TOOL ARGUMENTS
		tool, arguments, _ := strings.Cut(rest, " ")
		if a.mayCall(a.start("mcp__planboard__"+tool, acp.ToolKindOther, arguments)) {
			a.callBoard(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments))
		}
	case "flood":
		count, _ := strconv.Atoi(rest)
		for i := range count {
			a.send(acp.StartToolCall(acp.ToolCallId(strconv.Itoa(i)), fmt.Sprintf("call %d", i), acp.WithStartStatus(acp.ToolCallStatusCompleted)))
		}
	case "wait":
		hear("waiting")
		<-ctx.Done()
	case "hang":
		hear("waiting")
		time.Sleep(time.Hour)
	case "raw": // a command that prints on the protocol's stream
		cmd := exec.Command("sh", "-c", rest)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		_ = cmd.Run()
	}
}

func (a *scriptedAgent) start(title string, kind acp.ToolKind, command string) acp.ToolCallId {
	a.calls++
	id := acp.ToolCallId(fmt.Sprintf("call-%d", a.calls))
	a.send(acp.StartToolCall(id, title, acp.WithStartKind(kind), acp.WithStartRawInput(map[string]string{"command": command})))
	return id
}

func (a *scriptedAgent) shell(id acp.ToolCallId, command string) {
	out, _ := exec.Command("sh", "-c", command).CombinedOutput()
	result := []acp.ToolCallContent{acp.ToolContent(acp.TextBlock(string(out)))}
	a.send(acp.UpdateToolCall(id, acp.WithUpdateStatus(acp.ToolCallStatusCompleted), acp.WithUpdateContent(result)))
}

// mayCall names the call by its id alone, and waits for the answer even after a cancel.
func (a *scriptedAgent) mayCall(id acp.ToolCallId) bool {
	answer, err := a.conn.RequestPermission(context.Background(), acp.RequestPermissionRequest{
		SessionId: a.session, ToolCall: acp.ToolCallUpdate{ToolCallId: id},
		Options: []acp.PermissionOption{
			{OptionId: "always", Name: "Always", Kind: acp.PermissionOptionKindAllowAlways},
			{OptionId: "yes", Name: "Allow", Kind: acp.PermissionOptionKindAllowOnce},
			{OptionId: "no", Name: "Refuse", Kind: acp.PermissionOptionKindRejectOnce},
		},
	})
	option := acp.PermissionOptionId(fmt.Sprint(err))
	if answer.Outcome.Cancelled != nil {
		option = "cancelled"
	} else if answer.Outcome.Selected != nil {
		option = answer.Outcome.Selected.OptionId
	}
	hear("answer: %s", option)
	return option == "yes"
}

func (a *scriptedAgent) callBoard(message string) {
	if server := a.server.Stdio; server != nil {
		cmd := exec.Command(server.Command, server.Args...)
		cmd.Env, cmd.Stdin = []string{}, strings.NewReader(message+"\n")
		for _, variable := range server.Env {
			cmd.Env = append(cmd.Env, variable.Name+"="+variable.Value)
		}
		out, err := cmd.CombinedOutput()
		hear("board by stdio: %v %.200s", err, out)
		return
	}
	request, _ := http.NewRequest(http.MethodPost, a.server.Http.Url, bytes.NewBufferString(message))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	request.Header.Set(a.server.Http.Headers[0].Name, a.server.Http.Headers[0].Value)
	if answer, err := http.DefaultClient.Do(request); err == nil {
		hear("board by HTTP: %s", answer.Status)
		_ = answer.Body.Close()
	}
}
