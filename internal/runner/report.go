package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/runner/output"
	"github.com/planboard-dev/planboard/internal/runner/workspace"
	"github.com/planboard-dev/planboard/wire"
)

// The server's limits on a report, and the parts of its metadata that the runner's own fields may take.
const (
	maxTextBytes     = 64 << 10
	maxMetadataBytes = 64 << 10
	maxFileListBytes = 16 << 10
	maxKeptBytes     = 1 << 10
	maxKept          = 10
)

// report ends the run. It returns whether the server took its outcome, and whether it took its commit.
func (r *run) report(end ending) (agreed, taken bool) {
	handoff := handoffOf(end.changes, withRefusedHosts(end.verdict.Metadata, end.refusedHosts), r.secrets)
	handoff.Summary = r.secrets.Text(end.verdict.Summary, maxTextBytes)
	handoff.Check, handoff.Usage, handoff.PullRequestURL = end.check, r.usage(), end.link
	reason := r.secrets.Text(end.reason, maxTextBytes)
	// The lease's keeper may end reporting at any moment, which must not cut off this very call.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.reporting), r.lease())
	defer cancel()
	var ended wire.Run
	err := r.reporting.Err()
	if err == nil {
		completion := wire.Completion{Handoff: handoff, Findings: hideIn(end.verdict.Findings, r.secrets), SameChange: end.sameChange, Squashed: end.squashed}
		completion.Whole = end.whole
		ended, err = r.send(ctx, end.outcome, reason, completion)
	}
	switch {
	case client.Code(err) == "run_ended" && r.Run.Kind == wire.RunWork:
		ended, err = r.client.HandOff(ctx, r.Run.ID, handoff)
	case isRefusal(err) && client.Code(err) != "run_ended": // better said now than left to expire
		ended, err = r.send(ctx, wire.Failed, "the server refused the runner's report: "+err.Error(), wire.Completion{Handoff: handoffOf(end.changes, nil, r.secrets)})
	}
	switch {
	case err == nil && ended.Outcome != nil:
		first, _, _ := strings.Cut(cmp.Or(ended.Error, ended.Summary), "\n")
		r.tell("%s: %s", describe(ended), first)
		if ended.GaveUp {
			r.tell("is blocked, having spent its attempts")
		}
	case errors.Is(err, context.Canceled):
		r.tell("is not reported: %v", cmp.Or(context.Cause(r.working), err))
	default:
		r.tell("is not reported: %v", err)
	}
	return err == nil && ended.Outcome != nil && *ended.Outcome == end.outcome, err == nil
}

func describe(ended wire.Run) string {
	if ended.Kind == wire.RunLand && *ended.Outcome == wire.RateLimited {
		return "waits to land"
	}
	return string(*ended.Outcome)
}

func (r *run) send(ctx context.Context, outcome wire.Outcome, reason string, report wire.Completion) (wire.Run, error) {
	handoff := report.Handoff
	switch outcome {
	case wire.Completed:
		return r.client.Complete(ctx, r.Run.ID, report)
	case wire.Blocked:
		return r.client.BlockRun(ctx, r.Run.ID, wire.RunBlock{Reason: reason, Handoff: handoff})
	}
	return r.client.Fail(ctx, r.Run.ID, wire.Failure{Error: reason, Outcome: outcome, Handoff: handoff})
}

// handoffOf returns what a report says of a run's changes. metadata is the worker's.
func handoffOf(changes workspace.Changes, metadata json.RawMessage, secrets output.Secrets) wire.Handoff {
	var kept []string
	for _, missing := range changes.Missing {
		kept = append(kept, sentence(missing)+".")
	}
	kept = slices.Concat(kept, changes.Kept)
	for i := range kept {
		kept[i] = secrets.Text(kept[i], maxKeptBytes)
	}
	return wire.Handoff{
		Branch: changes.Branch, Commit: changes.Commit, BaseCommit: changes.BaseCommit,
		Metadata: withRunnersFields(secrets.Hide(metadata), changes, kept[:min(len(kept), maxKept)]),
	}
}

// withRefusedHosts adds refused_hosts to the worker's metadata, if there are any and they fit.
func withRefusedHosts(metadata json.RawMessage, hosts []string) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(metadata, &fields) != nil || fields == nil {
		fields = map[string]json.RawMessage{}
	}
	fields["refused_hosts"], _ = json.Marshal(hosts)
	if merged, _ := wire.Encode(fields); len(hosts) > 0 && len(merged) < maxMetadataBytes-maxFileListBytes {
		return merged
	}
	return metadata
}

// withRunnersFields adds changed_files and kept to the worker's metadata. A list of files of its own stands, except
// against git's. The list is cut to fit, and changed_files_omitted then says by how many.
func withRunnersFields(metadata json.RawMessage, changes workspace.Changes, kept []string) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(metadata, &fields) != nil || fields == nil {
		metadata, fields = nil, map[string]json.RawMessage{}
	}
	if len(kept) > 0 {
		fields["kept"], _ = json.Marshal(kept)
		metadata, _ = wire.Encode(fields)
	}
	files := changes.Files
	if files == nil || fields["changed_files"] != nil && changes.Commit == "" {
		return metadata
	}
	room := min(maxFileListBytes, maxMetadataBytes-len(metadata)-100)
	if room < 0 && changes.Commit == "" {
		return metadata
	}
	delete(fields, "changed_files_omitted")
	listed := 0
	for _, file := range files {
		quoted, _ := json.Marshal(file)
		if room -= len(quoted) + 1; room < 0 {
			fields["changed_files_omitted"] = json.RawMessage(strconv.Itoa(len(files) - listed))
			break
		}
		listed++
	}
	fields["changed_files"], _ = json.Marshal(files[:listed])
	merged, _ := wire.Encode(fields)
	return merged
}
