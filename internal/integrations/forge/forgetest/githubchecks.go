package forgetest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

// isJob reports whether results with that name are a job of Actions: one that has had a log, on this commit.
func (g *gitHub) isJob(commit, name string) bool {
	return slices.ContainsFunc(g.statuses[commit], func(r result) bool { return r.Name == name && r.Log != "" })
}

func (g *gitHub) combinedStatus(c call) (int, any) {
	commit := c.PathValue("ref")
	statuses := slices.DeleteFunc(g.newestResults(commit), func(r result) bool { return g.isJob(commit, r.Name) })
	return http.StatusOK, object{"total_count": len(statuses), "statuses": page(g.standIn, c, statuses, func(r result) object {
		return object{"id": r.id, "context": r.Name, "state": statusWords[r.State], "description": orNull(r.Description), "target_url": ciPage(r.Status)}
	})}
}

// jobs lists every try, newest first. Each is from a workflow run of its own, which has the same id.
func (g *gitHub) jobs(commit string) []result {
	jobs := slices.DeleteFunc(slices.Clone(g.statuses[commit]), func(r result) bool { return !g.isJob(commit, r.Name) })
	slices.Reverse(jobs)
	return jobs
}

func (g *gitHub) showJob(r result) object {
	shown := object{"id": r.id, "name": r.Name, "html_url": g.webPage("/actions/runs/%d/job/%[1]d", r.id), "status": "in_progress", "conclusion": nil}
	if r.State != forge.Pending {
		shown["status"], shown["conclusion"] = "completed", statusWords[r.State]
	}
	return shown
}

func (g *gitHub) checkRuns(c call) (int, any) {
	jobs := g.jobs(c.PathValue("ref"))
	return http.StatusOK, object{"total_count": len(jobs), "check_runs": page(g.standIn, c, jobs, func(r result) object {
		shown := g.showJob(r)
		shown["app"], shown["output"] = object{"slug": "github-actions"}, object{"title": orNull(r.Description), "summary": nil}
		return shown
	})}
}

func (g *gitHub) workflowRuns(c call) (int, any) {
	jobs := g.jobs(c.query("head_sha"))
	return http.StatusOK, object{"total_count": len(jobs), "workflow_runs": page(g.standIn, c, jobs, func(r result) object { return object{"id": r.id} })}
}

func (g *gitHub) workflowJobs(c call) (int, any) {
	for _, results := range g.statuses {
		if i := slices.IndexFunc(results, func(r result) bool { return r.id == int64(c.number("id")) }); i >= 0 {
			return http.StatusOK, object{"total_count": 1, "jobs": []object{g.showJob(results[i])}}
		}
	}
	return refuse(http.StatusNotFound, "Not Found")
}

func (g *gitHub) jobLog(c call) (int, any) {
	c.header.Set("Location", fmt.Sprintf("%s/?job=%d", g.logStore, c.number("id")))
	return http.StatusFound, ""
}

// startLogStore serves the logs from another address, as GitHub does, and fails the test if a token comes there.
func (g *gitHub) startLogStore() {
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			g.site.t.Error("the token was sent to the store of logs")
		}
		defer g.lock()()
		id, _ := strconv.Atoi(r.URL.Query().Get("job"))
		job, ok := g.job(id)
		if !ok {
			http.NotFound(w, r)
			return
		}
		var log strings.Builder
		for line := range strings.Lines(strings.TrimSuffix(job.Log, "\n") + "\nPost job cleanup.\nCleaning up orphan processes\n") {
			log.WriteString("2026-01-02T03:04:05.6789012Z " + line)
		}
		_, _ = io.WriteString(w, log.String()) // the caller may have gone
	}))
	g.site.t.Cleanup(store.Close)
	g.logStore = store.URL
}
