package preset

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

var claude = Preset{
	Name: "claude", Program: "claude",
	Passed: append([]string{"ANTHROPIC_*", "CLAUDE_CODE_*", "CLAUDE_CONFIG_DIR"}, network...),
	Command: func(l Launch) (args, env []string, _ error) {
		servers := fmt.Sprintf(`{"mcpServers":{"planboard":{"type":"http","url":%s,"headers":{"Authorization":"Bearer ${%s}"}}}}`, quote(l.MCP), tokenVariable)
		may := []string{"Bash", "--permission-mode", "acceptEdits"}
		if l.ReadOnly { // dontAsk refuses whatever would need a person's leave, such as a command that writes
			may = []string{"--disallowedTools", "Edit", "Write", "NotebookEdit", "--permission-mode", "dontAsk"}
		}
		return slices.Concat([]string{
			"claude", "-p", "--output-format", "stream-json", "--verbose", "--mcp-config", servers, "--add-dir", l.Artifacts, l.Inbox,
			"--allowedTools", "mcp__planboard",
		}, may, l.resume("--resume"), l.Args), nil, nil
	},
	read: readClaude,
}

type claudeUsage struct {
	Input      int64 `json:"input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (u claudeUsage) input() int64 { return u.Input + u.CacheWrite + u.CacheRead }

type claudeBlock struct {
	Type, Text, Thinking, Name, ID string
	Call                           string `json:"tool_use_id"`
	IsError                        bool   `json:"is_error"`
	Input                          json.RawMessage
	Content                        claudeContent
}

// claudeContent is a list of blocks, or a bare string that stands for one block of text.
type claudeContent []claudeBlock

func (c *claudeContent) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = claudeContent{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]claudeBlock)(c))
}

func (c claudeContent) show(t *Transcript) {
	for _, block := range c {
		switch block.Type {
		case "text":
			t.say("", block.Text)
		case "tool_use":
			t.call(block.Name, block.Input)
		case "tool_result":
			block.Content.show(t)
		}
	}
}

// record makes steps of a message. Of the user's, only the tools' results are news.
func (c claudeContent) record(t *Transcript, fromAgent bool) {
	for _, block := range c {
		switch {
		case block.Type == "tool_result":
			var texts []string
			for _, part := range block.Content {
				texts = append(texts, part.Text)
			}
			t.endTool(block.Call, strings.Join(texts, "\n"), block.IsError)
			t.tools--
		case block.Type == "tool_use":
			t.startTool(block.ID, block.Name, block.Input)
			t.tools++
		case fromAgent:
			t.message(wire.StepThought, block.Thinking)
			t.message(wire.StepMessage, block.Text)
		}
	}
}

// claudeRefusals are the kinds of error that another card would meet too.
var claudeRefusals = []string{"authentication_failed", "billing_error", "rate_limit", "model_not_found", "overloaded"}

// claudeRefusal matches the text of such an error that has no kind of its own.
var claudeRefusal = regexp.MustCompile(`^(Internal error: )?(API Error: (503|529) |API Error: 400 .{0,60}(usage|spend) limit|.{0,60}disabled organization|.{0,60}organization has been disabled)`)

// claudeModelUsage is what a whole session has used of one model, with its subagents and side requests.
type claudeModelUsage struct {
	InputTokens, CacheCreationInputTokens, CacheReadInputTokens, OutputTokens int64
}

func claudeSession(models map[string]claudeModelUsage, usd float64) wire.Usage {
	whole := wire.Usage{CostUSD: &usd}
	for _, used := range models {
		whole.InputTokens += used.InputTokens + used.CacheCreationInputTokens + used.CacheReadInputTokens
		whole.CachedTokens += used.CacheReadInputTokens
		whole.OutputTokens += used.OutputTokens
	}
	return whole
}

// rememberedMessages is how many may be under way at once, of the main loop and its subagents.
const rememberedMessages = 100

// countMessage counts a message once, though each of its blocks is an event.
func (t *Transcript) countMessage(id string, used claudeUsage) {
	if id != "" && !slices.Contains(t.counted, id) {
		t.counted = append(t.counted[max(0, len(t.counted)-rememberedMessages):], id)
		t.count(used.input(), used.CacheRead, used.Output)
	}
}

func readClaude(t *Transcript, line []byte) error {
	var event struct {
		Type, Subtype, Result string
		Model                 string // of the main loop
		Session               string `json:"session_id"`
		Error                 json.RawMessage
		Message               json.RawMessage
		ModelUsage            map[string]claudeModelUsage
		CostUSD               float64 `json:"total_cost_usd"`
		IsError               bool    `json:"is_error"`
		Status                int     `json:"api_error_status"`
	}
	if err := json.Unmarshal(line, &event); err != nil {
		return err
	}
	kind := strings.Trim(string(event.Error), `"`)
	switch event.Type {
	case "system":
		if event.Subtype == "init" {
			t.begin(event.Session)
			t.usage.Model, t.unsettled = event.Model, true
		}
		if event.Subtype == "api_retry" {
			t.say("warning: trying again after ", kind)
		}
	case "assistant", "user":
		var message struct {
			ID      string
			Content claudeContent
			Usage   claudeUsage
		}
		if err := json.Unmarshal(event.Message, &message); err != nil {
			return err
		}
		message.Content.show(t)
		message.Content.record(t, event.Type == "assistant")
		t.countMessage(message.ID, message.Usage)
		t.unsettled = true
		t.failure = Failure{Text: kind, Refused: slices.Contains(claudeRefusals, kind)}
	case "result":
		t.settle(claudeSession(event.ModelUsage, event.CostUSD))
		refused := t.failure.Refused || isRefusal(event.Status) || claudeRefusal.MatchString(event.Result)
		t.failure = Failure{}
		if event.IsError {
			t.fail(strings.TrimPrefix(event.Subtype, "success")+" "+event.Result, refused)
		}
	}
	return nil
}
