package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// gitHub shows a standIn as GitHub Enterprise Server does. Its answers have only the fields that matter here.
type gitHub struct {
	*standIn
	logStore string
}

func onGitHub(site *Site) {
	g := &gitHub{standIn: newStandIn(site, "owner/shop")}
	g.sharedNumbers = true
	g.startLogStore()
	routes := map[string]handler{
		"GET /api/v3/user":  func(call) (int, any) { return http.StatusOK, gitHubUser(Bot) },
		"POST /api/graphql": g.graphQL,
	}
	for route, handle := range map[string]handler{
		"GET ":                                  g.repository,
		"GET /collaborators/{login}/permission": g.permission,
		"POST /git/blobs":                       refuseEmpty,
		"GET /pulls":                            g.listPulls,
		"POST /pulls":                           g.createPull,
		"GET /pulls/{number}":                   g.withPull(g.getPull),
		"PATCH /pulls/{number}":                 g.withPull(g.editPull),
		"PUT /pulls/{number}/merge":             g.withPull(g.mergePull),
		"GET /pulls/{number}/reviews":           g.withPull(g.listReviews),
		"GET /pulls/{number}/comments":          g.withPull(g.listComments),
		"GET /commits/{ref}/status":             g.combinedStatus,
		"GET /commits/{ref}/check-runs":         g.checkRuns,
		"GET /actions/runs":                     g.workflowRuns,
		"GET /actions/runs/{id}/jobs":           g.workflowJobs,
		"GET /actions/jobs/{id}/logs":           g.jobLog,
		"GET /issues":                           g.listIssues,
		"POST /issues":                          refuseEmpty,
		"GET /issues/{number}":                  g.withIssue(g.getIssue),
		"PATCH /issues/{number}":                g.withIssue(g.editIssue),
	} {
		routes[strings.Replace(route, " ", " /api/v3/repos/{owner}/{repo}", 1)] = handle
	}
	g.serve(api{routes, g.admit})
}

func (g *gitHub) admit(c call, knownToken bool) (int, any) {
	writes := c.Method != http.MethodGet && !strings.HasPrefix(c.in.Get("query").Str, "query")
	switch {
	case !knownToken:
		return refuse(http.StatusUnauthorized, "Bad credentials")
	case c.PathValue("owner") != "" && c.PathValue("owner")+"/"+c.PathValue("repo") != g.site.Path:
		return refuse(http.StatusNotFound, "Not Found")
	case c.scope == ReadOnly && writes,
		c.scope == NoIssues && strings.Contains(c.Pattern, "/issues"),
		c.scope == NoChecks && strings.HasSuffix(c.Pattern, "/check-runs"):
		return refuse(http.StatusForbidden, "Resource not accessible by personal access token")
	}
	return 0, nil
}

func refuseEmpty(call) (int, any) { return refuse(http.StatusUnprocessableEntity, "Invalid request.") }

func gitHubUser(who Person) any {
	if who == "" {
		return nil
	}
	return object{"id": accountIDs[who], "login": who}
}

func (g *gitHub) webPage(format string, args ...any) string {
	return g.url + "/" + g.site.Path + fmt.Sprintf(format, args...)
}

func (g *gitHub) repository(call) (int, any) {
	return http.StatusOK, object{
		"id": 1, "html_url": g.webPage(""), "default_branch": "main", "private": true,
		"allow_squash_merge": true, "allow_merge_commit": true, "allow_rebase_merge": true,
		"permissions": object{"admin": g.botAdmin, "push": true, "pull": true},
	}
}

func (g *gitHub) permission(c call) (int, any) {
	who := Person(c.PathValue("login"))
	permission := map[Person]string{Bot: "write", Writer: "write", Stranger: "read"}[who]
	if permission == "" {
		return refuse(http.StatusNotFound, string(who)+" is not a user")
	}
	return http.StatusOK, object{"permission": permission, "user": gitHubUser(who)}
}

func (g *gitHub) showTopic(t *topic, page string) object {
	return object{
		"number": t.number, "html_url": g.webPage("/%s/%d", page, t.number), "title": t.title, "body": orNull(t.body), "user": gitHubUser(t.author),
		"state": gitHubState(t), "updated_at": stamp(t.updatedAt), "closed_at": stamp(t.closed),
	}
}

func gitHubState(t *topic) string { return map[bool]string{true: "open", false: "closed"}[t.open()] }

func inGitHubState(c call, t *topic) bool {
	return c.query("state") == "all" || c.query("state") == gitHubState(t)
}

func (g *gitHub) showIssue(i *standInIssue) object {
	shown := g.showTopic(&i.topic, "issues")
	if find(g.pulls, i.number) != nil {
		shown["pull_request"] = object{"html_url": g.webPage("/pull/%d", i.number)}
	}
	return shown
}

// listIssues also lists the pull requests, as if each had the label, since GitHub takes them for issues.
func (g *gitHub) listIssues(c call) (int, any) {
	all := slices.Clone(g.issues)
	for _, p := range g.pulls {
		all = append(all, &standInIssue{p.topic, []string{c.query("labels")}})
	}
	issues := newestFirst(all, c.query("sort") == "updated", func(i *standInIssue) bool {
		return inGitHubState(c, &i.topic) && slices.Contains(i.labels, c.query("labels"))
	})
	return http.StatusOK, page(g.standIn, c, issues, g.showIssue)
}

func (g *gitHub) getIssue(_ call, i *standInIssue) (int, any) { return http.StatusOK, g.showIssue(i) }

func (g *gitHub) editIssue(c call, i *standInIssue) (int, any) {
	i.setOpen(c.text("state", gitHubState(&i.topic)) == "open")
	return http.StatusOK, g.showIssue(i)
}
