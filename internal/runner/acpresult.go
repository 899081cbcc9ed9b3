package runner

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/planboard-dev/planboard/internal/runner/acp"
	"github.com/planboard-dev/planboard/internal/runner/preset"
	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/wire"
)

// resultOf says what an ACP agent's failure, if any, means for its card.
func (w *acpWorker) resultOf(failure error, exit process.Exit) result {
	if failure == nil {
		return result{}
	}
	if question, ok := errors.AsType[unanswered](failure); ok && w.Run.Kind == wire.RunWork {
		return troubled(wire.Blocked, question.Error()+"\n\nUnblock the card to go on. The agent then has to ask again.")
	} else if ok {
		return troubled(wire.Failed, question.Error())
	}
	reason := fmt.Sprintf("%s %v", w.workerName(), failure)
	outcome := wire.Failed
	_, isHung := errors.AsType[hung](failure)
	_, wantsSignIn := errors.AsType[*acp.SignIn](failure)
	own, isOwn := errors.AsType[*acp.Error](failure)
	switch {
	case wantsSignIn:
		return refusal(reason + ". Sign in with its own program under the runner's account, or give the runner its key")
	case isOwn && preset.IsRefusal(own.Code, own.Kind, own.Said):
		return refusal(fmt.Sprintf("%s was refused by its provider: %s", w.workerName(), own.Said))
	case isHung:
		outcome = wire.TimedOut
	case errors.Is(failure, acp.ErrGone) && exit.Code == exitRateLimited:
		return troubled(wire.RateLimited, w.withLastOutput(fmt.Sprintf("%s %v", w.workerName(), exit)))
	case errors.Is(failure, acp.ErrGone) && !exit.Stopped:
		outcome, reason = wire.Crashed, fmt.Sprintf("%s %v", w.workerName(), exit)
	}
	if !w.opened {
		outcome, reason = wire.SpawnFailed, "before it had a session over the Agent Client Protocol, "+reason
	}
	return troubled(outcome, w.withLastOutput(reason))
}

// refusal is for what any card would meet, so this one is not to blame.
func refusal(reason string) result {
	return result{trouble: &ending{outcome: wire.Cancelled, reason: reason, refused: true}}
}

func (r *run) withLastOutput(reason string) string {
	return strings.TrimSpace(reason + "\n\n" + r.lastOutput.String())
}

// lockedWriter lets two streams share a writer.
type lockedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lockedWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(data)
}
