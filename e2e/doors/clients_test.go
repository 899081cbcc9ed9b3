package doors_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestRealMCPClients(t *testing.T) {
	binary := program(webtest.Install(t))
	t.Parallel()
	for name, test := range map[string]func(*testing.T, program, *webtest.Server, wire.Token){
		"the Go SDK takes a card to done over stdio":                  goOverStdio,
		"the TypeScript SDK takes a card to done over each transport": typeScriptOverBoth,
		"the bridge answers a bad line, and goes on":                  badLinesOverStdio,
		"the bridge's cancelled claim takes no card":                  cancelledClaim,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := webtest.Start(t)
			_, token := server.Admin.NewToken(wire.NewToken{Name: "scribe", PlanID: server.Admin.Plan("studio").ID})
			test(t, binary, server, token)
		})
	}
}

func goOverStdio(t *testing.T, binary program, server *webtest.Server, token wire.Token) {
	agent := webtest.ConnectMCP(t, &sdk.CommandTransport{Command: binary.command(server.URL, token.Token, "mcp")})
	expect.Equal(t, "the tools", agent.Tools(), server.Admin.As(token.Token).MCP(t).Tools())
	agent.Call("kanban_create", `{"title": "draw", "status": "todo"}`)
	run := webtest.OK[wire.Claimed](agent.Call("kanban_claim", nil)).Run
	agent.Call("kanban_complete", fmt.Sprintf(`{"run_id": %q}`, run.ID))
	expect.Equal(t, "the board", server.Admin.Picture(run.PlanID), "done: draw")

	server.Admin.Do("DELETE /tokens/"+token.ID, nil)
	_, err := agent.CallTool(t.Context(), &sdk.CallToolParams{Name: "kanban_board"})
	expect.Contains(t, fmt.Sprint(err), "revoked")
}

func typeScriptOverBoth(t *testing.T, binary program, server *webtest.Server, token wire.Token) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/typescript")); err != nil {
		t.Fatal(err)
	}
	install := exec.Command("npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
	install.Dir = dir
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("this test needs Node and npm, which scripts/test installs: %v\n%s", err, out)
	}
	for _, transport := range []string{"http", string(binary)} {
		node := exec.Command("node", "agent.js", transport)
		node.Dir, node.Env = dir, environment(server.URL, token.Token)
		if out, err := node.CombinedOutput(); err != nil {
			t.Fatalf("over %s: %v\n%s", transport, err, out)
		}
	}
	expect.Equal(t, "the board", server.Admin.Picture(*token.PlanID), "done: draw draw")
}

// pipe is the bridge, spoken to line by line.
type pipe struct {
	in  io.WriteCloser
	out *bufio.Reader
	cmd *exec.Cmd
}

func startBridge(t *testing.T, cmd *exec.Cmd) pipe {
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return pipe{in, bufio.NewReader(out), cmd}
}

func (p pipe) ask(lines ...string) string {
	_, _ = io.WriteString(p.in, strings.Join(lines, "\r\n")+"\r\n")
	answer, _ := p.out.ReadString('\n')
	return answer
}

const ping = `{"jsonrpc": "2.0", "id": "p", "method": "ping"}`

func badLinesOverStdio(t *testing.T, binary program, server *webtest.Server, token wire.Token) {
	p := startBridge(t, binary.command(server.URL, token.Token, "mcp"))
	expect.Contains(t, p.ask(`{"id": 1, "method": "pi`), `"id":1`, "-32700")
	expect.Contains(t, p.ask(`{"id": 2, "params": "`+strings.Repeat("x", 5<<20)+`"}`), `"id":2`, "over 4 MB")
	expect.Contains(t, p.ask(`{"id": 3}`), `"id":3`, "-32600")
	expect.Contains(t, p.ask(`{"jsonrpc": "2.0", "id": 4, "method": "burn é"}`), `"id":4`, "-32601")
	expect.Contains(t, p.ask("", `{"jsonrpc": "2.0", "method": "notifications/initialized"}`, ping), `"id":"p","result":{}`)
	_ = p.in.Close()
	expect.Equal(t, "its exit", p.cmd.Wait(), nil)
}

func cancelledClaim(t *testing.T, binary program, server *webtest.Server, token wire.Token) {
	p := startBridge(t, binary.command(server.URL, token.Token, "mcp"))
	const claim = `{"jsonrpc": "2.0", "id": %d, "method": "tools/call", "params": {"name": "kanban_claim", "arguments": {"wait_s": 50}}}`
	p.ask(fmt.Sprintf(claim, 1), fmt.Sprintf(claim, 2), ping)
	p.ask(`{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}`, ping)
	_ = p.in.Close()
	rest, _ := io.ReadAll(p.out)
	expect.Equal(t, "its last words, and its exit", fmt.Sprint(string(rest), p.cmd.Wait()), "<nil>")

	server.Admin.Task(*token.PlanID, "draw", "todo")
	claimed := webtest.OK[wire.Claimed](server.Admin.Do("POST /plans/"+*token.PlanID+"/claim", wire.Claim{}))
	expect.Equal(t, "the attempt", claimed.Run.Attempt, 1)
}
