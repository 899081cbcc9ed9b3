package preset_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/runner/output"
	"github.com/planboard-dev/planboard/internal/runner/preset"
	"github.com/planboard-dev/planboard/internal/runner/steps"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

// read gives a preset's Transcript the events of each turn.
func read(name string, turns ...string) *preset.Transcript {
	program, _ := preset.Find(name)
	transcript := program.Transcript(io.Discard, steps.NewRecorder(output.Secrets{}, nil))
	for _, events := range turns {
		transcript.StartTurn(func(string) {})
		fmt.Fprintln(transcript, events)
	}
	return transcript
}

func claudeMessage(id string) string {
	return `{"type":"assistant","message":{"id":"` + id + `","content":[],"usage":{"input_tokens":100,"output_tokens":1}}}` + "\n"
}

// claudeResult has the figures of a session that has made so many requests.
func claudeResult(requests int) string {
	return fmt.Sprintf(`{"type":"result","total_cost_usd":0.%d,"usage":{"input_tokens":100},"modelUsage":{"m":{"inputTokens":%[1]d00,"outputTokens":%[1]d0}}}`, requests)
}

func TestUsageIsWholeOrSaysThatItIsNot(t *testing.T) {
	const (
		codexTurn    = `{"type":"turn.started"}` + "\n"
		opencodeStep = `{"type":"step_start"}` + "\n" + `{"type":"step_finish","part":{"cost":0.1,"tokens":{"input":100,"output":10}}}` + "\n"
	)
	for _, c := range []struct {
		name, preset string
		turns        []string
		want         string
	}{
		{"a subagent", "claude", []string{claudeMessage("a") + claudeResult(4)}, `{"input_tokens":400,"output_tokens":40,"cost_usd":0.4}`},
		{"a second turn", "claude", []string{claudeResult(2), claudeResult(3)}, `{"input_tokens":300,"output_tokens":30,"cost_usd":0.3}`},
		{"stopped", "claude", []string{claudeMessage("a") + claudeMessage("b") + claudeMessage("a")}, `{"input_tokens":200,"output_tokens":2,"cost_usd":null,"incomplete":true}`},
		{"interrupted", "claude", []string{claudeMessage("a"), claudeResult(3)}, `{"input_tokens":300,"output_tokens":30,"cost_usd":0.3}`},
		{"a failed turn", "codex", []string{codexTurn + `{"type":"turn.failed"}`}, `{"cost_usd":null,"incomplete":true}`},
		{"interrupted", "codex", []string{codexTurn, codexTurn + `{"type":"turn.completed","usage":{"input_tokens":200}}`}, `{"input_tokens":200,"cost_usd":null}`},
		{"a model and a cache", "claude", []string{`{"type":"system","subtype":"init","model":"large"}` + "\n" + `{"type":"result","modelUsage":{"large":{"inputTokens":1,"cacheReadInputTokens":4}}}`}, `{"input_tokens":5,"cached_tokens":4,"model":"large","cost_usd":null}`},
		{"ten steps", "opencode", []string{strings.Repeat(opencodeStep, 10)}, `{"input_tokens":1000,"output_tokens":100,"cost_usd":1}`},
		{"a subagent", "opencode", []string{`{"type":"tool_use","part":{"tool":"task"}}`, opencodeStep}, `{"input_tokens":100,"output_tokens":10,"cost_usd":0.1,"incomplete":true}`},
		{"interrupted", "opencode", []string{`{"type":"step_start"}`, opencodeStep}, `{"input_tokens":100,"output_tokens":10,"cost_usd":0.1,"incomplete":true}`},
	} {
		usage, _ := json.Marshal(read(c.preset, c.turns...).Usage())
		expect.Equal(t, c.preset+": "+c.name, string(usage), c.want)
	}
}

func TestAResumedRunIsChargedOnlyItsOwnShare(t *testing.T) {
	transcript := read("claude")
	transcript.Resume("s", read("claude", claudeResult(2)).SessionUsage())
	transcript.StartTurn(func(string) {})
	fmt.Fprintln(transcript, claudeResult(3))
	usage, _ := json.Marshal(transcript.Usage())
	expect.Same(t, string(usage), `{"input_tokens":100,"output_tokens":10,"cost_usd":0.1}`)
}

func TestWhatAnyCardWouldMeetIsARefusal(t *testing.T) {
	for _, c := range []struct {
		status  int
		text    string
		refused bool
	}{
		{400, "API Error: 400 You have reached your workspace's usage limits.", true},
		{400, "That key belongs to a disabled organization", true},
		{404, "No such model", true},
		{529, "API Error: 529 Busy", true},
		{400, "Prompt is too long", false},
	} {
		event := fmt.Sprintf(`{"type":"result","is_error":true,"api_error_status":%d,"result":%q}`, c.status, c.text)
		expect.Equal(t, c.text, read("claude", event).Failure().Refused, c.refused)
	}
	said := read("claude", `{"type":"result","result":"API Error: 529 is handled now"}`)
	expect.Equal(t, "the model's own words", said.Failure(), preset.Failure{})
	expect.Contains(t, read("opencode", `{"type":"error","error":{"name":"UnknownError"}}`).Failure().Advice, "opencode auth login")
}

// launch returns the variables that a preset sets, in a home that has a file unless its name is "".
func launch(t *testing.T, name, file, content string, l preset.Launch) string {
	home := t.TempDir()
	if path := filepath.Join(home, file); file != "" {
		expect.Same(t, os.MkdirAll(filepath.Dir(path), 0o700), nil)
		expect.Same(t, os.WriteFile(path, []byte(content), 0o600), nil)
	}
	l.Env = append(l.Env, "HOME="+home, "XDG_DATA_HOME="+filepath.Join(home, "data"))
	program, _ := preset.Find(name)
	_, env, err := program.Command(l)
	expect.Same(t, err, nil)
	return strings.Join(env, "\n")
}

func TestCodexGetsTheOpenAIKeyUnlessItHasAnotherWayIn(t *testing.T) {
	withKey := preset.Launch{Env: []string{"OPENAI_API_KEY=k"}}
	expect.Equal(t, "only that key", launch(t, "codex", "", "", withKey), "CODEX_API_KEY=k")
	expect.Equal(t, "signed in", launch(t, "codex", ".codex/auth.json", "{}", withKey), "")
	expect.Equal(t, "a keyring", launch(t, "codex", ".codex/config.toml", `cli_auth_credentials_store = "keyring"`, withKey), "")
	expect.Equal(t, "its own key", launch(t, "codex", "", "", preset.Launch{Env: []string{"OPENAI_API_KEY=k", "CODEX_API_KEY=own"}}), "")
}

func TestOpenCodesHostedModelsAreOffUnlessChosen(t *testing.T) {
	for _, name := range []string{"opencode", "opencode-acp"} {
		off := func(file, content string, l preset.Launch) bool {
			return strings.Contains(launch(t, name, file, content, l), `"opencode":{"whitelist":`)
		}
		expect.Equal(t, "nothing is set", off("", "", preset.Launch{}), true)
		expect.Equal(t, "another sign-in", off("data/opencode/auth.json", `{"anthropic": {}}`, preset.Launch{}), true)
		expect.Equal(t, "its sign-in", off("data/opencode/auth.json", `{"opencode": {}}`, preset.Launch{}), false)
		expect.Equal(t, "a setting", off(".config/opencode/opencode.json", `{"model": "opencode/m"}`, preset.Launch{}), false)
		expect.Equal(t, "an argument", off("", "", preset.Launch{Args: []string{"--model", "opencode/m"}}), false)
		expect.Equal(t, "its key", off("", "", preset.Launch{Env: []string{"OPENCODE_API_KEY=k"}}), false)
	}
}

func TestOpenCodeOverACPIsRefusedByItsProvidersWords(t *testing.T) {
	for words, refused := range map[string]bool{"invalid x-api-key": true, "Incorrect API key given": true, "prompt is too long": false} {
		expect.Equal(t, words, preset.IsRefusal(0, "", "Internal error: "+words+`: {"errorName":"APIError"}`), refused)
	}
}
