package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

// gitLab shows a standIn as GitLab does. Its answers have only the fields that matter here.
type gitLab struct{ *standIn }

func onGitLab(site *Site) {
	g := gitLab{newStandIn(site, "owner/web/shop")}
	routes := map[string]handler{
		"GET /api/v4/user":                        func(call) (int, any) { return http.StatusOK, gitLabUser(Bot) },
		"GET /api/v4/personal_access_tokens/self": g.token,
	}
	for route, handle := range map[string]handler{
		"GET ":                                   g.project,
		"GET /members/all/{id}":                  g.member,
		"GET /repository/branches/{name}":        g.branch,
		"GET /repository/commits/{sha}":          g.commit,
		"GET /repository/commits/{sha}/statuses": g.listStatuses,
		"GET /jobs/{id}/trace":                   g.trace,
		"GET /issues":                            g.listIssues,
		"GET /issues/{number}":                   g.withIssue(g.getIssue),
		"PUT /issues/{number}":                   g.withIssue(g.editIssue),
		"GET /merge_requests":                    g.listPulls,
		"POST /merge_requests":                   g.createPull,
		"GET /merge_requests/{number}":           g.withPull(g.getPull),
		"PUT /merge_requests/{number}":           g.withPull(g.editPull),
		"PUT /merge_requests/{number}/merge":     g.withPull(g.mergePull),
		"GET /merge_requests/{number}/reviewers": g.withPull(g.listReviewers),
		"GET /merge_requests/{number}/notes":     g.withPull(g.listNotes),

		"GET /merge_trains/merge_requests/{number}":                         g.withPull(g.getCar),
		"POST /merge_trains/merge_requests/{number}":                        g.withPull(g.boardTrain),
		"POST /merge_requests/{number}/cancel_merge_when_pipeline_succeeds": g.withPull(g.leaveTrain),
	} {
		routes[strings.Replace(route, " ", " /api/v4/projects/{project}", 1)] = handle
	}
	g.serve(api{routes, g.admit})
}

func (g gitLab) admit(c call, knownToken bool) (int, any) {
	switch {
	case !knownToken:
		return http.StatusUnauthorized, object{"error": "invalid_token", "error_description": "Token was revoked."}
	case c.scope == ReadOnly && c.Method != http.MethodGet:
		return http.StatusForbidden, object{"error": "insufficient_scope", "scope": "api"}
	case c.PathValue("project") != "" && c.PathValue("project") != g.site.Path:
		return refuse(http.StatusNotFound, "404 Project Not Found")
	}
	return 0, nil
}

func gitLabUser(who Person) any {
	if who == "" {
		return nil
	}
	return object{"id": accountIDs[who], "username": who}
}

func (g gitLab) token(c call) (int, any) {
	scope := map[bool]string{true: "read_api", false: "api"}[c.scope == ReadOnly]
	return http.StatusOK, object{"user_id": accountIDs[Bot], "scopes": []string{scope}}
}

func (g gitLab) project(call) (int, any) {
	return http.StatusOK, object{
		"id": 1, "web_url": g.url + "/" + g.site.Path, "default_branch": "main",
		"merge_method": "merge", "squash_option": "default_off", "merge_trains_enabled": g.rules.Queue,
	}
}

func (g gitLab) member(c call) (int, any) {
	level := map[int64]int{accountIDs[Bot]: 40, accountIDs[Writer]: 30, accountIDs[Stranger]: 20}[int64(c.number("id"))]
	if level == 0 {
		return refuse(http.StatusNotFound, "404 Not found")
	}
	return http.StatusOK, object{"id": c.number("id"), "access_level": level}
}

func (g gitLab) branch(c call) (int, any) {
	if head := g.head(c.PathValue("name")); head != "" {
		return http.StatusOK, object{"name": c.PathValue("name"), "commit": object{"id": head}}
	}
	return refuse(http.StatusNotFound, "404 Branch Not Found")
}

// With trains, pipelines run on a trial merge of a commit. Its id is the commit's backwards, so nothing need be kept.
func trialMerge(commit string) string {
	id := []byte(commit)
	slices.Reverse(id)
	return string(id)
}

func (g gitLab) commit(c call) (int, any) {
	return http.StatusOK, object{"id": c.PathValue("sha"), "parent_ids": []string{g.head("main"), trialMerge(c.PathValue("sha"))}}
}

func (g gitLab) listStatuses(c call) (int, any) {
	commit := c.PathValue("sha")
	if g.rules.Queue {
		commit = trialMerge(commit)
	}
	return http.StatusOK, page(g.standIn, c, g.statuses[commit], func(r result) object {
		shown := object{"id": r.id, "name": r.Name, "description": orNull(r.Description), "allow_failure": false, "target_url": nil}
		shown["status"] = map[forge.CheckState]string{forge.Pending: "running", forge.Passed: "success", forge.Failed: "failed"}[r.State]
		if r.Log == "" {
			shown["target_url"] = ciPage(r.Status)
		}
		return shown
	})
}

func (g gitLab) trace(c call) (int, any) {
	if job, ok := g.job(c.number("id")); ok {
		return http.StatusOK, "section_start:1767323045:step_script\r\x1b[0K" + job.Log + "section_end:1767323046:step_script\r\x1b[0K"
	}
	return refuse(http.StatusNotFound, "404 Not found")
}

func (g gitLab) showTopic(t *topic, page string) object {
	return object{
		"id": 5000 + t.number, "iid": t.number, "web_url": fmt.Sprintf("%s/%s/-/%s/%d", g.url, g.site.Path, page, t.number),
		"title": t.title, "description": orNull(t.body), "author": gitLabUser(t.author),
		"state": map[bool]string{true: "opened", false: "closed"}[t.open()], "updated_at": stamp(t.updatedAt), "closed_at": stamp(t.closed),
	}
}

func (g gitLab) showIssue(i *standInIssue) object {
	shown := g.showTopic(&i.topic, "issues")
	shown["labels"] = append([]string{}, i.labels...)
	return shown
}

func (g gitLab) listIssues(c call) (int, any) {
	issues := newestFirst(g.issues, c.query("order_by") == "updated_at", func(i *standInIssue) bool {
		return (c.query("state") != "opened" || i.open()) && slices.Contains(i.labels, c.query("labels"))
	})
	return http.StatusOK, page(g.standIn, c, issues, g.showIssue)
}

func (g gitLab) getIssue(_ call, i *standInIssue) (int, any) { return http.StatusOK, g.showIssue(i) }

func (g gitLab) editIssue(c call, i *standInIssue) (int, any) {
	if c.text("state_event", "") == "close" {
		i.setOpen(false)
	}
	return http.StatusOK, g.showIssue(i)
}
