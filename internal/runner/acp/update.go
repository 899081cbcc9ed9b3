package acp

import (
	"cmp"
	"encoding/json"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/planboard-dev/planboard/internal/runner/steps"
	"github.com/planboard-dev/planboard/wire"
)

// update records a piece of the agent's news. Only its cost counts outside a turn.
func (a *Agent) update(u sdk.SessionUpdate) {
	current, record := a.currentTurn(), a.client.Steps
	if u.UsageUpdate != nil {
		a.client.Meter.charge(u.UsageUpdate.Cost)
	}
	if current == nil {
		return
	}
	if u.AgentMessageChunk != nil || u.AgentThoughtChunk != nil || u.ToolCall != nil || u.Plan != nil {
		current.begun()
	}
	switch {
	case u.AgentMessageChunk != nil:
		a.say(wire.StepMessage, u.AgentMessageChunk.MessageId, u.AgentMessageChunk.Content)
		if a.countsByRequest() {
			a.client.Meter.count(extrasOf(u.AgentMessageChunk.Meta).Usage)
		}
	case u.AgentThoughtChunk != nil:
		a.say(wire.StepThought, u.AgentThoughtChunk.MessageId, u.AgentThoughtChunk.Content)
	case u.ToolCall != nil:
		c := u.ToolCall
		call := toolCall{
			name: *cmp.Or(c.Name, new("")), title: c.Title, kind: c.Kind, status: c.Status,
			content: c.Content, input: c.RawInput, output: c.RawOutput, extras: extrasOf(c.Meta),
		}
		a.noteCall(c.ToolCallId, call.isForBoard())
		record.StartTool(string(c.ToolCallId), call.step())
	case u.ToolCallUpdate != nil:
		c := u.ToolCallUpdate
		change := toolCall{
			title: given(c.Title), kind: given(c.Kind), status: given(c.Status),
			content: given(c.Content), input: given(c.RawInput), output: given(c.RawOutput), extras: extrasOf(given(c.Meta)),
		}
		record.UpdateTool(string(c.ToolCallId), change.step())
	case u.Plan != nil:
		var items []wire.Todo
		for _, entry := range u.Plan.Entries {
			items = append(items, wire.Todo{Text: entry.Content, Status: wire.StepStatus(entry.Status)})
		}
		record.Plan(items)
	}
}

func (a *Agent) say(kind wire.StepKind, id *sdk.MessageId, content sdk.ContentBlock) {
	if id != nil && *id != a.messageID {
		a.messageID = *id
		a.client.Steps.EndMessage()
	}
	a.client.Steps.Say(kind, textOf(content))
}

// toolCall is what one message says of a call.
type toolCall struct {
	name, title   string
	extras        extras
	kind          sdk.ToolKind
	status        sdk.ToolCallStatus
	content       []sdk.ToolCallContent
	input, output json.RawMessage
}

func (c toolCall) step() wire.StepChange {
	step := wire.StepChange{Title: c.title, Append: c.extras.Terminal.Data, Status: wire.StepStatus(c.status)}
	var texts []string
	for _, content := range c.content {
		if diff := content.Diff; diff != nil {
			step.Edits = append(step.Edits, wire.StepEdit{Path: diff.Path, Old: *cmp.Or(diff.OldText, new("")), New: diff.NewText})
		} else if content.Content != nil {
			texts = append(texts, textOf(content.Content.Content))
		}
	}
	step.Tool, step.Text = string(c.kind), strings.Join(texts, "\n")
	if step.Edits == nil || c.kind == sdk.ToolKindExecute {
		step.Command = steps.Command(step.Tool, c.input)
	}
	if step.Text == "" && step.Edits == nil {
		step.Text = outputOf(c.output)
	}
	return step
}

// outputOf returns the text in a tool's raw output, which has no agreed shape.
func outputOf(output json.RawMessage) string {
	var text string
	if len(output) == 0 || json.Unmarshal(output, &text) == nil {
		return text
	}
	var known struct {
		Output    string
		Formatted string `json:"formatted_output"`
	}
	_ = json.Unmarshal(output, &known) // other shapes are shown whole
	return cmp.Or(known.Output, known.Formatted, string(output))
}

func textOf(block sdk.ContentBlock) string {
	switch {
	case block.Text != nil:
		return block.Text.Text
	case block.ResourceLink != nil:
		return block.ResourceLink.Uri
	case block.Image != nil:
		return "(an image)"
	}
	return "(content that is not text)"
}

func given[T any](field sdk.Patch[T]) T {
	value, _ := field.Value()
	return value
}
