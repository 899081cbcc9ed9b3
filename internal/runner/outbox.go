package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/runner/workspace"
	"github.com/planboard-dev/planboard/wire"
)

// keepReportsFor bounds how long a report waits for its runner and the server to meet again.
const keepReportsFor = 7 * 24 * time.Hour

// heldReport is what a run must say of its commit. It waits on disk from when the commit is made until the server has
// it, so that the card names the commit even if the runner is killed or the server is away.
type heldReport struct {
	Run     workspace.RunName
	Handoff wire.Handoff
	Diffs   map[string][]byte
}

func (r *runner) outbox(name ...string) string {
	return filepath.Join(r.StateDir, "reports", filepath.Join(name...))
}

func (r *runner) hold(name workspace.RunName, changes workspace.Changes) error {
	report := heldReport{Run: name, Handoff: handoffOf(changes, nil, r.secrets), Diffs: diffsOf(changes)}
	for artifact, diff := range report.Diffs {
		report.Diffs[artifact] = r.secrets.Hide(diff)
	}
	content, err := json.Marshal(report)
	path := r.outbox(filepath.Base(name.ID) + ".json")
	if err := errors.Join(err, os.MkdirAll(r.outbox(), 0o700), os.WriteFile(path+".new", content, 0o600)); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// recovered holds the report of a run whose runner was killed.
func (r *runner) recovered(name workspace.RunName, changes workspace.Changes) {
	if err := r.hold(name, changes); err != nil {
		r.console.Printf("commit %s is saved, but cannot be reported: %v", changes.Commit, err)
	}
}

// holdReport is for a run that is under way. Its lock keeps others from sending the report for it.
func (r *run) holdReport(end ending) {
	err := r.hold(r.name(), end.changes)
	if r.reportLock == nil && err == nil {
		r.reportLock = flock.New(r.outbox(r.Run.ID + ".lock"))
		_, err = r.reportLock.TryLock()
	}
	if err != nil {
		r.note("The report could not be put on disk: %v", err)
	}
}

// releaseReport leaves a report that the server has not taken to sendHeldReports.
func (r *run) releaseReport(taken bool) {
	if r.reportLock == nil {
		return
	}
	if taken {
		_ = os.Remove(r.outbox(r.Run.ID + ".json"))
	}
	_ = r.reportLock.Unlock()
	_ = os.Remove(r.reportLock.Path())
}

// sendHeldReports sends those of this agent's runs in a plan that have ended without one.
func (r *runner) sendHeldReports(ctx context.Context, q queue) {
	entries, _ := os.ReadDir(r.outbox())
	for _, entry := range entries {
		path := r.outbox(entry.Name())
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepReportsFor {
			_ = os.Remove(path)
		}
		if filepath.Ext(path) != ".json" {
			continue
		}
		lock := flock.New(path[:len(path)-len(".json")] + ".lock")
		if free, _ := lock.TryLock(); !free {
			continue
		}
		var report heldReport
		content, _ := os.ReadFile(path)
		if json.Unmarshal(content, &report) == nil && report.Run.Plan == q.plan.ID && report.Run.Agent == r.Agent && r.sendHeld(ctx, q.client, report) {
			_ = os.Remove(path)
		}
		_ = lock.Unlock()
		_ = os.Remove(lock.Path())
	}
}

// sendHeld reports whether the report is done with. A run whose runner was killed stays open until its lease ends.
func (r *runner) sendHeld(ctx context.Context, agent *client.Client, report heldReport) bool {
	agent = agent.With(client.WithRetryFor(0))
	run, err := agent.Run(ctx, report.Run.ID)
	if err != nil || run.Outcome == nil {
		return isRefusal(err)
	}
	for name, diff := range report.Diffs {
		if _, err := agent.UploadArtifact(ctx, run.ID, name, bytes.NewReader(diff), int64(len(diff))); err != nil && !isRefusal(err) {
			return false
		}
	}
	_, err = agent.HandOff(ctx, run.ID, report.Handoff)
	if isRefusal(err) && run.Commit != report.Handoff.Commit {
		r.console.Printf("commit %.12s on %s is saved, but the server refused its report: %v", report.Handoff.Commit, report.Handoff.Branch, err)
	}
	return err == nil || isRefusal(err)
}
