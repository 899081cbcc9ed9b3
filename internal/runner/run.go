package runner

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/runner/acp"
	"github.com/planboard-dev/planboard/internal/runner/output"
	"github.com/planboard-dev/planboard/internal/runner/preset"
	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/internal/runner/sandbox"
	"github.com/planboard-dev/planboard/internal/runner/steps"
	"github.com/planboard-dev/planboard/internal/runner/workspace"
	"github.com/planboard-dev/planboard/wire"
)

// Why a worker is stopped, if not because the runner is.
var (
	errTimedOut = errors.New("the run's time is up")
	errEnded    = errors.New("the run was ended on the server")
	errLapsed   = errors.New("the lease could not be renewed")
)

// run is one claimed card, from its workspace to its report.
type run struct {
	*runner
	wire.Claimed

	client     *client.Client
	secrets    output.Secrets // the runner's, and the run's token
	log        *output.Log
	guard      *process.Guard
	inside     *sandbox.Run // nil until a command has started in a sandbox
	folder     workspace.Folder
	workspace  *workspace.Workspace // nil until it is ready
	landing    *workspace.Landing   // nil unless it is one
	reportLock *flock.Flock         // nil until its report is on disk
	transcript *preset.Transcript   // nil unless the preset prints events of its own
	shown      *output.Filter       // where the transcript writes
	lastOutput *output.Tail
	meter      *acp.Meter
	steps      *steps.Recorder
	reports    stepReports
	inbox      *inbox
	session    wire.AgentSession
	// commentsRead is the cursor of the last heartbeat whose answer arrived.
	commentsRead string

	// The worker may go on until working ends. Until reporting ends, the server may still listen.
	working, reporting context.Context
	stopWork           context.CancelCauseFunc
	stopReport         context.CancelFunc
}

// work sees a run through. asked is no later than the start of its lease.
func (r *runner) work(ctx context.Context, agent *client.Client, claimed wire.Claimed, asked time.Time) {
	current := &run{
		runner: r, Claimed: claimed, client: agent, secrets: r.secrets.With(claimed.Token),
		log: output.NewLog(), guard: r.watchdog.Guard(), lastOutput: output.NewTail(summaryBytes), meter: &acp.Meter{}, inbox: newInbox(),
	}
	current.steps = steps.NewRecorder(current.secrets, current.log)
	if r.preset != nil && !r.preset.ACP { // it writes the log itself
		current.steps = steps.NewRecorder(current.secrets, nil)
		current.shown = current.secrets.Filter(current.log)
		current.transcript = r.preset.Transcript(current.shown, current.steps)
	}
	current.supervise(ctx, asked)
	if claimed.Task.Repo() != "" {
		r.lookout.nudge()
	}
}

func (r *run) supervise(ctx context.Context, asked time.Time) {
	do := r.attempt
	switch r.Run.Kind {
	case wire.RunLand:
		do = r.land
		r.tell("landing %s", strconv.Quote(r.Task.Title))
	case wire.RunReview:
		do = r.review
		r.tell("reviewing attempt %d at %s", r.Run.Attempt, strconv.Quote(r.Task.Title))
	case wire.RunAnswer:
		do = r.answer
		r.tell("answering a question about %s", strconv.Quote(r.Task.Title))
	case wire.RunUpdate:
		do = r.update
		r.tell("bringing %s up to date", strconv.Quote(r.Task.Title))
	case wire.RunWhole:
		do = r.combine
		r.tell("merging and checking the %d cards of its feature", len(r.Context.Whole.Cards))
	default:
		r.tell("attempt %d at %s", r.Run.Attempt, strconv.Quote(r.Task.Title))
	}
	limit := time.Duration(r.Run.MaxRuntimeS) * time.Second
	limited, cancel := context.WithTimeoutCause(ctx, limit, errTimedOut)
	defer cancel()
	r.working, r.stopWork = context.WithCancelCause(limited)
	r.reporting, r.stopReport = context.WithCancel(context.WithoutCancel(ctx))
	var background sync.WaitGroup
	defer background.Wait()
	defer r.stopReport()

	var err error
	if r.folder, err = r.site.NewFolder(r.Task.Number, limit+maxLease+r.KeepFailed); err == nil {
		err = r.furnish()
	}
	r.keepLease(asked, &background)
	finishLog, finishSteps := r.streamLog(), r.streamSteps()

	end := ending{outcome: wire.SpawnFailed}
	if err != nil {
		end.reason = fmt.Sprintf("make the run's folder: %v", err)
	} else {
		end = do()
	}
	r.spareOtherModels(&end)
	stored := r.workspace == nil || r.Run.Kind == wire.RunAnswer || r.storeArtifacts(&end)
	r.closeSandbox(&end)
	hasWork := r.workspace != nil && r.workspace.Scratch && len(end.changes.Files) > 0
	keep := r.KeepFailed > 0 && r.Run.Kind != wire.RunReview && (!stored || hasWork && end.outcome != wire.Completed)
	if keep {
		r.note("The run's files are kept for %v in %s.", r.KeepFailed, r.folder)
	}
	if r.workspace != nil {
		if err := r.workspace.Close(); err != nil {
			r.note("%v", err)
		}
	}
	finishSteps()
	finishLog()
	// A review or an answer that fails spends no retry, so it says too little to stop the runner's other work.
	if r.Run.Kind == wire.RunWork || r.Run.Kind.CallsModel() && (end.refused || end.outcome == wire.Completed) {
		r.considerPausing(end)
	}
	if ctx.Err() != nil {
		<-r.claimsOver // or this runner's own last claim would take the card that it hands back
	}
	agreed, taken := r.report(end)
	r.releaseReport(taken)
	if !agreed && hasWork {
		keep = r.KeepFailed > 0
	}
	if agreed && r.DeleteLanded && r.landing != nil && end.outcome == wire.Completed {
		r.deleteBranch()
	}
	r.tidy(keep)
}

func (r *run) tidy(keep bool) {
	var err error
	if keep {
		r.tell("its files are kept in %s", r.folder)
		err = r.folder.Keep(r.KeepFailed)
	} else if r.folder != "" {
		err = r.folder.Remove()
	}
	if err != nil {
		r.tell("%v", err)
	}
}

// note adds the runner's own word to the run's log.
func (r *run) note(format string, args ...any) {
	r.log.Line("[planboard] " + r.secrets.Text(fmt.Sprintf(format, args...), maxTextBytes))
}

// tell prints one line for the operator.
func (r *run) tell(format string, args ...any) {
	r.console.Printf("#%d %s", r.Task.Number, OneLine(r.secrets.Text(fmt.Sprintf(format, args...), 1000)))
}

// OneLine leaves out the control codes that a card or a worker may have put in text.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(c rune) bool { return !strconv.IsPrint(c) }), " ")
}
