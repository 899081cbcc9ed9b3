package gitlab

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

type pipeline struct {
	SHA, Ref, Status string
	URL              string `json:"web_url"`
	YAMLErrors       string `json:"yaml_errors"`
}

// A status is a job of GitLab's own CI, or else what another CI has reported, with a link.
type status struct {
	ID                        int64
	Name, Status, Description string
	URL                       string `json:"target_url"`
	MayFail                   bool   `json:"allow_failure"`
}

func (s status) state() forge.CheckState {
	switch {
	case s.Status == "success", s.Status == "skipped", s.MayFail && (s.Status == "failed" || s.Status == "manual"):
		return forge.Passed
	case s.Status == "failed":
		return forge.Failed
	}
	return forge.Pending
}

func (r *Repository) Checks(ctx context.Context, of forge.Pull) ([]forge.Check, error) {
	current, err := r.pull(ctx, of.Number)
	if err != nil {
		return nil, err
	}
	tested, err := r.testedCommit(ctx, current.Pipeline, of.Commit)
	if err != nil {
		return nil, err
	}
	if head := current.Pipeline; head.SHA == tested && head.YAMLErrors != "" { // it has no jobs to say so
		return []forge.Check{{Name: "pipeline", State: forge.Failed, Description: head.YAMLErrors, URL: head.URL}}, nil
	}
	statuses, err := rest.List[status](ctx, r.api, r.commitPath(tested)+"/statuses?"+pageSize)
	slices.SortFunc(statuses, func(a, b status) int { return cmp.Compare(a.ID, b.ID) })
	projectPage, _, _ := strings.Cut(current.URL, "/-/")
	return rest.Map(forge.Newest(statuses, func(s status) string { return s.Name }), func(s status) forge.Check {
		check := forge.Check{Name: s.Name, State: s.state(), Description: s.Description, URL: s.URL}
		if s.URL == "" {
			check.Job, check.URL = s.ID, fmt.Sprintf("%s/-/jobs/%d", projectPage, s.ID)
		}
		return check
	}), err
}

// testedCommit returns the commit that has the jobs. A pipeline for merged results runs on a trial merge of ours.
// Just after a push, the merge request's pipeline is still that of an earlier commit, and does not count.
func (r *Repository) testedCommit(ctx context.Context, head pipeline, commit string) (string, error) {
	if head.SHA == "" || head.SHA == commit || !strings.HasPrefix(head.Ref, "refs/merge-requests/") {
		return commit, nil
	}
	var trial struct {
		Parents []string `json:"parent_ids"`
	}
	err := r.api.Get(ctx, r.commitPath(head.SHA), &trial)
	if len(trial.Parents) == 2 && trial.Parents[1] == commit {
		return head.SHA, nil
	}
	if forge.CauseOf(err) == forge.NotFound {
		return commit, nil
	}
	return commit, err
}

func (r *Repository) commitPath(commit string) string {
	return r.path + "/repository/commits/" + url.PathEscape(commit)
}

// logNoise is the marks around a section, and the time and stream that a newer runner puts on each line.
var logNoise = regexp.MustCompile(`(?m)section_(?:start|end):\d+:[^\r\n]*\r|^\d{4}-\d\d-\d\dT[\d:.]+Z \d\d[OE][ +]`)

func (r *Repository) LogTail(ctx context.Context, check forge.Check) (string, error) {
	if check.Job == 0 {
		return "", nil
	}
	return r.api.Tail(ctx, fmt.Sprintf("%s/jobs/%d/trace", r.path, check.Job), logNoise)
}
