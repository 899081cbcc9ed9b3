package steps

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

const (
	// maxTools is how many calls are remembered, for the updates that name them.
	maxTools = 128
	// maxResultBytes is well over what is sent, so that no secret is cut in two before it is hidden.
	maxResultBytes = 2 * wire.MaxStepTextBytes
)

// tools are the latest calls, oldest first.
type tools []*call

type call struct {
	key  [sha256.Size]byte // of the agent's own id, which may be of any length
	step wire.StepChange
	// result still has its secrets, since the next piece of it may complete one.
	result string
}

func (c *call) over() bool { return isOver(c.step.Status) }

func isOver(status wire.StepStatus) bool {
	return status == wire.StepCompleted || status == wire.StepFailed
}

func (t tools) find(key [sha256.Size]byte) *call {
	for _, c := range slices.Backward(t) {
		if c.key == key {
			return c
		}
	}
	return nil
}

// StartTool is UpdateTool for a call's first news. An id whose last call is over starts another.
func (r *Recorder) StartTool(id string, change wire.StepChange) { r.recordTool(id, change, true) }

// UpdateTool changes the call that has the agent's id, and returns all that is known of it. What is left empty stays,
// and Append adds to its result.
func (r *Recorder) UpdateTool(id string, change wire.StepChange) wire.StepChange {
	return r.recordTool(id, change, false)
}

func (r *Recorder) recordTool(id string, change wire.StepChange, starts bool) wire.StepChange {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := sha256.Sum256([]byte(id))
	c := r.tools.find(key)
	if c == nil || starts && c.over() {
		r.endMessage()
		c = &call{key: key, step: wire.StepChange{ID: r.newID()}}
		r.tools = append(slices.Delete(r.tools, 0, max(len(r.tools)+1-maxTools, 0)), c)
	}
	wasOver := c.over()
	if change.Text != "" || change.Append != "" || isOver(change.Status) {
		result := cmp.Or(change.Text, c.result) + change.Append
		c.result = strings.Clone(result[:min(len(result), maxResultBytes)])
		change.Text, change.Append = result, ""
	}
	if !wasOver && !isOver(change.Status) {
		change.Text = r.secrets.SoFar(change.Text)
	}
	change.ID, change.Kind = c.step.ID, wire.StepTool
	change = r.clean(change)
	r.unsent.add(change)
	if c.step = merge(c.step, change); c.over() && !wasOver {
		r.logCall(c.step, c.step.Text)
	}
	return c.step
}

// Abandon fails the calls that are not over, since the agent has been stopped.
func (r *Recorder) Abandon() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.endMessage()
	for _, c := range r.tools {
		if !c.over() {
			c.step.Status = wire.StepFailed
			r.unsent.add(wire.StepChange{ID: c.step.ID, Status: wire.StepFailed})
			r.logCall(c.step, "(not finished)")
		}
	}
}

func (r *Recorder) logCall(step wire.StepChange, result string) {
	if r.log != nil {
		r.log.Line(strings.TrimSpace("> " + Describe(step) + "\n" + result))
	}
}

// Describe returns the words that say most about a call.
func Describe(step wire.StepChange) string {
	if step.Tool == "execute" {
		return cmp.Or(step.Command, step.Title)
	}
	return cmp.Or(step.Title, step.Command)
}

// Command returns the command in the input of a tool that may run one, or else all of that input.
func Command(kind string, input json.RawMessage) string {
	var known struct{ Command, Cmd json.RawMessage }
	_ = json.Unmarshal(input, &known) // other shapes are shown whole
	var line string
	for _, command := range []json.RawMessage{known.Command, known.Cmd} {
		if json.Unmarshal(command, &line) == nil && line != "" && (kind == "execute" || kind == "") {
			return line
		}
	}
	if whole := string(input); whole != "{}" && whole != "null" {
		return whole
	}
	return ""
}
