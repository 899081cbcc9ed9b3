package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

// A run is a check run. A job of Actions is one too, with the same id.
type run struct {
	ID               int64
	Name, Conclusion string
	URL              string `json:"html_url"`
	Output           struct{ Title, Summary string }
	App              struct{ Slug string }
}

const actions = "github-actions"

type status struct {
	Context, State, Description string
	URL                         string `json:"target_url"`
}

// stateOf reads a run's conclusion, or a status's state.
func stateOf(word string) forge.CheckState {
	switch word {
	case "success", "neutral", "skipped":
		return forge.Passed
	case "failure", "error", "timed_out", "startup_failure":
		return forge.Failed
	}
	return forge.Pending
}

func (c run) common() forge.Check {
	firstLine, _, _ := strings.Cut(c.Output.Summary, "\n")
	check := forge.Check{Name: c.Name, State: stateOf(c.Conclusion), Description: cmp.Or(c.Output.Title, firstLine), URL: c.URL}
	if c.App.Slug == actions {
		check.Job = c.ID
	}
	return check
}

func (s status) common() forge.Check {
	return forge.Check{Name: s.Context, State: stateOf(s.State), Description: s.Description, URL: s.URL}
}

// Checks reads both of GitHub's kinds: check runs, and commit statuses.
func (r *Repository) Checks(ctx context.Context, pull forge.Pull) ([]forge.Check, error) {
	runs, err := r.runs(ctx, pull.Commit)
	if err != nil {
		return nil, err
	}
	statuses, err := rest.ListIn[status](ctx, r.api, r.commitPath(pull.Commit)+"/status?"+pageSize, "statuses")
	if err != nil {
		return nil, err
	}
	// A workflow that runs again on the same commit leaves its earlier runs in the list.
	slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a.ID, b.ID) })
	runs = forge.Newest(runs, func(c run) string { return c.Name })
	return append(rest.Map(runs, run.common), rest.Map(statuses, status.common)...), nil
}

func (r *Repository) runs(ctx context.Context, commit string) ([]run, error) {
	if !r.noCheckRuns.Load() {
		runs, err := rest.ListIn[run](ctx, r.api, r.commitPath(commit)+"/check-runs?"+pageSize, "check_runs")
		if forge.CauseOf(err) != forge.Forbidden {
			return runs, err
		}
	}
	jobs, err := r.jobs(ctx, commit)
	r.noCheckRuns.Store(forge.CauseOf(err) != forge.Forbidden) // if both are forbidden, the trouble is something else
	return jobs, err
}

// jobs finds the check runs of Actions through its own API.
func (r *Repository) jobs(ctx context.Context, commit string) ([]run, error) {
	type workflow struct{ ID int64 }
	workflows, err := rest.ListIn[workflow](ctx, r.api, r.path+"/actions/runs?"+pageSize+"&exclude_pull_requests=true&head_sha="+url.QueryEscape(commit), "workflow_runs")
	if err != nil {
		return nil, err
	}
	var all []run
	for _, workflow := range workflows {
		jobs, err := rest.ListIn[run](ctx, r.api, fmt.Sprintf("%s/actions/runs/%d/jobs?%s", r.path, workflow.ID, pageSize), "jobs")
		if err != nil {
			return nil, err
		}
		for _, job := range jobs {
			job.App.Slug = actions
			all = append(all, job)
		}
	}
	return all, nil
}

// logNoise is the tidying after the last step, and the time on each line.
var logNoise = regexp.MustCompile(`(?ms)^\S+Z Post job cleanup\..*|^\x{FEFF}?\d{4}-\d\d-\d\dT[\d:.]+Z `)

func (r *Repository) LogTail(ctx context.Context, check forge.Check) (string, error) {
	if check.Job == 0 {
		return "", nil
	}
	return r.api.Tail(ctx, fmt.Sprintf("%s/actions/jobs/%d/logs", r.path, check.Job), logNoise)
}
