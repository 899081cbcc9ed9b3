package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-rod/rod"

	"github.com/planboard-dev/planboard/wire"
)

// watchedRun is a run whose card is open in a browser.
type watchedRun struct {
	*rig
	page  *rod.Page
	id    string
	steps int
}

func (r *rig) watchRun(ctx context.Context, page *rod.Page, b board) (*watchedRun, error) {
	var claimed wire.Claimed
	if err := r.post(ctx, "/plans/"+b.id+"/claim", wire.Claim{Supervised: true, LeaseS: wire.Set(3600)}, &claimed); err != nil {
		return nil, err
	}
	_, err := r.timeUntil(page, "/tasks/"+claimed.Task.ID, `document.querySelector("#link[data-state=live]") && document.querySelector(".transcript[data-state]")`)
	return &watchedRun{rig: r, page: page, id: claimed.Run.ID}, err
}

// report adds some calls of a tool, each with a result of 400 bytes.
func (w *watchedRun) report(ctx context.Context, count int) error {
	var report wire.StepReport
	for range count {
		w.steps++
		report.Steps = append(report.Steps, wire.StepChange{
			ID: fmt.Sprint(w.steps), Kind: wire.StepTool, Title: "Run the tests", Status: wire.StepCompleted, Text: strings.Repeat("passed. ", 50),
		})
	}
	return w.post(ctx, "/runs/"+w.id+"/steps", report, nil)
}

// delayUntil returns how long after the start of a request the page has an element. It reads the same clock on both sides.
func delayUntil(page *rod.Page, selector string, request func() error) (time.Duration, error) {
	page = page.Timeout(time.Minute)
	defer page.CancelTimeout()
	_, err := page.Eval(`(selector) => {
		window.arrival = new Promise((resolve) => {
			const watcher = new MutationObserver(() => document.querySelector(selector) && (watcher.disconnect(), resolve(Date.now() + 0.5)));
			watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
		});
	}`, selector)
	if err != nil {
		return 0, err
	}
	time.Sleep(250 * time.Millisecond) // so that each is timed on a page at rest
	began := time.Now()
	if err := request(); err != nil {
		return 0, err
	}
	at, err := page.Eval(`() => window.arrival`)
	if err != nil {
		return 0, err
	}
	return time.UnixMicro(int64(at.Value.Num() * 1000)).Sub(began), nil
}

func stepReachesABrowser(ctx context.Context, r *rig, p plan) (result, error) {
	return r.inChromium(ctx, []int{100}, func(page *rod.Page, boards []board) (result, error) {
		run, err := r.watchRun(ctx, page, boards[0])
		if err != nil {
			return result{}, err
		}
		for range 10 {
			err = errors.Join(err, run.report(ctx, wire.MaxStepsAtOnce))
		}
		if err != nil {
			return result{}, err
		}
		step := func() (time.Duration, error) {
			return delayUntil(page, fmt.Sprintf(`.step[data-position="%d"]`, run.steps+1), func() error { return run.report(ctx, 1) })
		}
		card, moves := boards[0].tasks[0], 0
		move := func() (time.Duration, error) {
			moves++
			to := []wire.State{wire.StateBacklog, wire.StateDone}[moves%2]
			return delayUntil(page, fmt.Sprintf(`#card-%s[data-state="%s"]`, card, to), func() error {
				return r.post(ctx, "/tasks/"+card+"/move", wire.Move{Status: string(to)}, nil)
			})
		}
		return p.atMost(3, "a step reaches Chromium, after 5,000 others", p.medianTime(step), "for a move", p.medianTime(move))
	})
}

// stepsMemory compares the server's peak over 100,000 steps with that over the first 20,000, which already fill the transcript.
func stepsMemory(ctx context.Context, r *rig, _ plan) (result, error) {
	return r.inChromium(ctx, []int{100}, func(page *rod.Page, boards []board) (result, error) {
		run, err := r.watchRun(ctx, page, boards[0])
		if err != nil {
			return result{}, err
		}
		time.Sleep(time.Second)
		peakUpTo := func(steps int) (peak float64, _ error) {
			for run.steps < steps {
				sent := run.report(ctx, 100)
				megabytes, err := residentMB(ctx, r.server.Process.Pid)
				if err := errors.Join(sent, err); err != nil {
					return 0, err
				}
				peak = max(peak, megabytes)
			}
			_, err := page.Timeout(time.Minute).Element(fmt.Sprintf(`.step[data-position="%d"]`, steps))
			return peak, err
		}
		early, err := peakUpTo(20_000)
		if err != nil {
			return result{}, err
		}
		late, err := peakUpTo(100_000)
		return result{
			what: "server, a watched run's 100,000 steps", figure: fmt.Sprintf("%.0f MB", late), baseline: fmt.Sprintf("%.0f MB up to 20,000", early),
			ratio: fmt.Sprintf("%.2f", late/early), target: "1.2 at most", met: late/early <= 1.2,
		}, err
	})
}
