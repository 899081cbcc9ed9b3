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
	case u.AgentThoughtChunk != nil:
		a.say(wire.StepThought, u.AgentThoughtChunk.MessageId, u.AgentThoughtChunk.Content)
	case u.ToolCall != nil:
		c := u.ToolCall
		record.StartTool(string(c.ToolCallId), toolCall{c.Title, c.Kind, c.Status, c.Content, c.RawInput, c.RawOutput}.step())
	case u.ToolCallUpdate != nil:
		c := u.ToolCallUpdate
		change := toolCall{given(c.Title), given(c.Kind), given(c.Status), given(c.Content), given(c.RawInput), given(c.RawOutput)}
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
	title         string
	kind          sdk.ToolKind
	status        sdk.ToolCallStatus
	content       []sdk.ToolCallContent
	input, output json.RawMessage
}

func (c toolCall) step() wire.StepChange {
	step := wire.StepChange{Title: c.title, Status: wire.StepStatus(c.status)}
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
