package steps

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/runner/output"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

const secret = "secret-value"

func newRecorder() *Recorder { return NewRecorder(output.Secrets{}.With(secret), nil) }

// takeAll fails the test if the server would refuse a report for its size.
func takeAll(t *testing.T, r *Recorder) (all []wire.StepChange) {
	for changes := r.Take(); len(changes) > 0; changes = r.Take() {
		if encoded, _ := json.Marshal(changes); len(encoded) > 1e6 || len(changes) > wire.MaxStepsAtOnce {
			t.Fatalf("a report has %d steps and %d bytes", len(changes), len(encoded))
		}
		all = append(all, changes...)
	}
	return all
}

func TestNoReportHasAPartOfASecret(t *testing.T) {
	r := newRecorder()
	var sent []wire.StepChange
	for i := range len(secret) {
		r.UpdateTool("a", wire.StepChange{Text: "output " + secret[:i+1]})
		sent = append(sent, takeAll(t, r)...)
	}
	for i := range len(secret) {
		r.Say(wire.StepMessage, secret[i:i+1])
		sent = append(sent, takeAll(t, r)...)
	}
	r.Plan([]wire.Todo{{Text: strings.Repeat("x", maxLineBytes-6) + secret}})
	r.Add(wire.StepChange{Kind: wire.StepPermission, Title: secret, StepDetail: wire.StepDetail{
		Command: secret, Edits: []wire.StepEdit{{Path: secret, Old: secret, New: secret}}, Options: []wire.StepOption{{Name: secret}},
	}})
	all := fmt.Sprint(append(sent, takeAll(t, r)...))
	expect.Contains(t, all, "output [redacted]")
	expect.Same(t, strings.Contains(all, "sec"), false)
}

func TestASecretIsHiddenInAToolsRawInput(t *testing.T) {
	r := NewRecorder(output.Secrets{}.With("line&one\nline two"), nil)
	input := json.RawMessage(`{"a":"line&one\nline two","b":"line\u0026one\nline two"}`)
	step := r.UpdateTool("a", wire.StepChange{StepDetail: wire.StepDetail{Command: Command("fetch", input)}})
	expect.Same(t, step.Command, `{"a":"[redacted]","b":"[redacted]"}`)
}

func TestStepsThatCannotBeSentKeepTheirEndsAndAnyQuestion(t *testing.T) {
	r := newRecorder()
	const count = 30_000
	for i := range count {
		if r.StartTool(strconv.Itoa(i), wire.StepChange{Title: strconv.Itoa(i)}); i == count/3 {
			r.Add(wire.StepChange{Kind: wire.StepPermission, Title: "May I?"})
		}
	}
	expect.Same(t, len(r.tools), maxTools)
	kept := takeAll(t, r)
	expect.Same(t, kept[0].Title+" to "+kept[len(kept)-1].Title, "0 to 29999")
	expect.Same(t, len(kept) < (headBytes+tailBytes)/stepBytes, true)
	expect.Contains(t, fmt.Sprint(kept), "May I?", fmt.Sprintf("%d steps are left out", count+2-len(kept)))
}

func TestALongMessageGoesOnInAnotherStepAndALongCommandSaysThatItIsCut(t *testing.T) {
	r := newRecorder()
	message := strings.Repeat("é", wire.MaxStepTextBytes)
	r.Say(wire.StepMessage, "a"+message)
	r.EndMessage()
	var whole strings.Builder
	for _, step := range takeAll(t, r) {
		whole.WriteString(step.Append)
		expect.Same(t, len(step.Append) <= wire.MaxStepTextBytes, true)
	}
	expect.Same(t, whole.String() == "a"+message, true)

	escaped := strings.Repeat("\x01", 1<<20)
	r.StartTool("a", wire.StepChange{StepDetail: wire.StepDetail{Command: escaped}})
	r.UpdateTool("a", wire.StepChange{Text: escaped})
	r.Say(wire.StepMessage, escaped)
	expect.Same(t, strings.HasSuffix(takeAll(t, r)[0].Command, cutMark), true)
}
