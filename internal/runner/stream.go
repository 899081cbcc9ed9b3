package runner

import (
	"sync"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// sendEvery paces a live log at about 0.5 MB a second. A worker that prints faster has its middle skipped.
const sendEvery = 250 * time.Millisecond

// streamLog sends the log as it grows. finish returns once the rest of it is sent, or cannot be.
func (r *run) streamLog() (finish func()) {
	finishing, finished := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(finished)
		ticker := time.NewTicker(sendEvery)
		defer ticker.Stop()
		for sent, last := int64(0), false; ; {
			select {
			case <-ticker.C:
			case <-finishing:
				last = true
			}
			chunk := r.log.From(sent)
			if chunk.Text == "" {
				if last {
					return
				}
				continue
			}
			if err := r.client.AppendLog(r.reporting, r.Run.ID, chunk); err == nil {
				sent = chunk.Offset + int64(len(chunk.Text))
			} else if last || isRefusal(err) {
				return
			}
		}
	}()
	return func() {
		close(finishing)
		<-finished
	}
}

// stepsEvery paces a transcript. A step that follows a pause is sent at once.
const stepsEvery = 50 * time.Millisecond

// streamSteps sends the transcript as it grows. finish returns once the rest of it is sent, or cannot be.
func (r *run) streamSteps() (finish func()) {
	finishing, finished := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(finished)
		for {
			select {
			case <-r.steps.Ready():
				r.sendReport()
				time.Sleep(stepsEvery)
			case <-finishing:
				r.sendSteps()
				return
			}
		}
	}()
	return func() {
		close(finishing)
		<-finished
	}
}

// sendSteps returns once no step waits.
func (r *run) sendSteps() {
	for more := true; more; {
		more = r.sendReport()
	}
}

// sendReport sends the oldest steps, and reports whether there were any. The client repeats a report until it is taken.
func (r *run) sendReport() bool {
	r.reports.Lock()
	defer r.reports.Unlock()
	changes := r.steps.Take()
	if len(changes) == 0 {
		return false
	}
	r.reports.sent++
	err := r.client.ReportSteps(r.reporting, r.Run.ID, wire.StepReport{Batch: r.reports.sent, Steps: changes})
	if err != nil && !r.reports.failed {
		r.reports.failed = true
		r.note("Some steps are missing from the transcript: %v", err)
	}
	return true
}

// stepReports sends one report at a time.
type stepReports struct {
	sync.Mutex
	sent   int64
	failed bool
}
