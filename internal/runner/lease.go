package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// lookEvery is how soon the runner learns that a run was ended on the server.
	lookEvery = time.Second
	// longestBeat keeps comments and usage fresh under a long lease.
	longestBeat = 5 * time.Second
	// handOffWait is how long a run that was ended on the server has to save and report its work.
	handOffWait = 2 * time.Minute
)

func (r *run) lease() time.Duration { return time.Duration(r.Run.LeaseS) * time.Second }

// margin is how long before the end of its lease a worker is stopped.
func (r *run) margin() time.Duration { return min(r.lease()/3, 10*time.Second) }

// grace is how long a worker has to end by itself.
func (r *run) grace() time.Duration { return r.margin() / 2 }

// keepLease renews the lease until reporting ends, and stops the worker if the run is lost. It counts on the
// monotonic clock from when each renewal was sent, so it never believes in more time than the server gave.
func (r *run) keepLease(asked time.Time, background *sync.WaitGroup) {
	lapse := time.AfterFunc(maxLease, func() { r.stopWork(errLapsed) })
	giveUp := time.AfterFunc(maxLease, r.stopReport)
	var renewed time.Time
	extend := func(from time.Time) {
		renewed = from
		end := from.Add(r.lease())
		lapse.Reset(time.Until(end) - r.margin())
		giveUp.Reset(time.Until(end) + partingWait)
		r.guard.Allow(end.Add(-r.grace()))
	}
	renew := func() {
		if sent := time.Now(); r.heartbeat() {
			extend(sent)
		}
	}

	// A claim that waited says little about when its lease began.
	beat := min(r.lease()/6, longestBeat)
	if time.Since(asked) > beat {
		renew()
	}
	if renewed.IsZero() {
		extend(asked)
	}
	background.Go(func() {
		defer lapse.Stop()
		defer giveUp.Stop()
		for {
			select {
			case <-r.reporting.Done():
				return
			case <-time.After(min(beat, lookEvery)):
			}
			switch {
			case errors.Is(context.Cause(r.working), errEnded):
				giveUp.Reset(handOffWait)
				<-r.reporting.Done()
			case time.Since(renewed) >= beat:
				renew()
			default:
				r.ask(func(ctx context.Context, c *client.Client) (wire.Run, error) { return c.Run(ctx, r.Run.ID) })
			}
		}
	})
}

func (r *run) heartbeat() bool {
	answer, open := r.ask(func(ctx context.Context, c *client.Client) (wire.Run, error) {
		return c.Heartbeat(ctx, r.Run.ID, wire.Heartbeat{Usage: r.usage(), Cursor: wire.Set(r.commentsRead)})
	})
	r.commentsRead = cmp.Or(answer.Cursor, r.commentsRead)
	for _, comment := range answer.Comments {
		if err := r.passOn(comment); err != nil {
			r.note("A comment could not be passed to the worker: %v", err)
		}
	}
	return open
}

// ask makes one try at a call that answers with the run, and reports whether that is known to be open.
func (r *run) ask(call func(context.Context, *client.Client) (wire.Run, error)) (answer wire.Run, open bool) {
	ctx, cancel := context.WithTimeout(r.reporting, r.margin())
	defer cancel()
	answer, err := call(ctx, r.client.With(client.WithRetryFor(0)))
	if isRefusal(err) || err == nil && answer.Outcome != nil {
		r.stopWork(errEnded) // what it has done so far is still reported
		return answer, false
	}
	return answer, err == nil
}

func (r *run) passOn(comment wire.Comment) error {
	file, err := os.OpenFile(r.folder.Path(commentsFile), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	when := comment.CreatedAt.Format(time.RFC3339)
	if !comment.EditedAt.IsZero() {
		when += " (edited: this replaces its earlier text)"
	}
	_, err = fmt.Fprintf(file, "## %s, at %s\n\n%s\n\n", comment.Author, when, comment.Body)
	return err
}

// usage returns what the agent has said that it used, in a form that the server cannot refuse. If the agent names no
// model, it has the one that it was given.
func (r *run) usage() wire.Usage {
	usage := r.meter.Usage()
	if r.transcript != nil {
		usage = r.transcript.Usage()
	}
	if usage == (wire.Usage{}) { // a plain command reports for itself
		return usage
	}
	if !wire.IsModelName(usage.Model) {
		usage.Model = cmp.Or(r.model(), modelIn(r.PresetArgs))
	}
	usage.CachedTokens = min(usage.CachedTokens, usage.InputTokens)
	return usage
}
