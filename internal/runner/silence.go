package runner

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// showSilenceAfter is when the card starts to say that its program waits for a model.
const showSilenceAfter = time.Minute

// silent is why a program that takes one prompt was stopped.
type silent struct{ inTool bool }

func (silent) Error() string { return "it printed nothing" }

// watchSilence shows a wait for the model as a step, and calls giveUp after --max-silence, until stop is called.
func (r *run) watchSilence(giveUp context.CancelCauseFunc) (stop func()) {
	over := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		showAfter := min(showSilenceAfter, r.MaxSilence/2)
		var step string
		for tick := time.Tick(min(lookEvery, showAfter/2)); ; {
			select {
			case <-over:
				return
			case <-tick:
			}
			length, inTool := r.transcript.Silence()
			switch waits := length > showAfter && !inTool; {
			case waits && step == "":
				step = fmt.Sprint("silence-", time.Now().UnixNano())
				wait := wire.StepChange{Status: wire.StepInProgress}
				wait.Tool, wait.Title = "other", fmt.Sprintf("Waiting: %s has been silent for over %v", r.Preset, showAfter)
				r.steps.StartTool(step, wait)
			case !waits && step != "":
				r.steps.UpdateTool(step, wire.StepChange{Status: wire.StepCompleted})
				step = ""
			}
			if length > r.MaxSilence {
				giveUp(silent{inTool})
			}
		}
	})
	return func() {
		close(over)
		watching.Wait()
	}
}

// resultOfSilence blames the card only if one of the program's tools was running.
func (r *run) resultOfSilence(quiet silent) result {
	reason := fmt.Sprintf("%s said nothing for %v", r.Preset, r.MaxSilence)
	if quiet.inTool {
		return troubled(wire.TimedOut, reason+" in the middle of a step; if one may take that long, raise --max-silence")
	}
	return refusal(reason + ", and was running no tool; its provider may have told it to wait")
}
