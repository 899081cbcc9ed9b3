package forgetest

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

var gitHubMergeStates = map[obstacle]string{
	none: "clean", unchecked: "unknown", conflict: "dirty", behind: "behind", failingChecks: "blocked", unapproved: "blocked",
}

func (g *gitHub) showPull(p *standInPull) object {
	shown := g.showTopic(&p.topic, "pull")
	shown["draft"] = false
	shown["head"] = object{"ref": p.branch, "sha": p.commit, "repo": object{"id": map[bool]int{false: 1, true: 2}[p.fork]}}
	shown["base"] = object{"ref": p.base, "repo": object{"id": 1}}
	shown["merged_at"], shown["merge_commit_sha"] = nil, strings.Repeat("7", 40) // a trial merge
	if p.state() == forge.Merged {
		shown["merged_at"], shown["merge_commit_sha"] = stamp(p.closed), p.mergeCommit
	}
	return shown
}

func (g *gitHub) listPulls(c call) (int, any) {
	pulls := newestFirst(g.pulls, c.query("sort") == "updated", func(p *standInPull) bool {
		return inGitHubState(c, &p.topic) && (c.query("head") == "" || !p.fork && c.query("head") == "owner:"+p.branch)
	})
	return http.StatusOK, page(g.standIn, c, pulls, g.showPull)
}

func (g *gitHub) createPull(c call) (int, any) {
	p := g.addPull(Bot, forge.Draft{Title: c.text("title", ""), Body: c.text("body", ""), Branch: c.text("head", ""), Base: c.text("base", "")}, false)
	if p == nil {
		return http.StatusUnprocessableEntity, object{
			"message": "Validation Failed", "errors": []object{{"resource": "PullRequest", "field": "head", "code": "invalid"}},
		}
	}
	return http.StatusCreated, g.showPull(p)
}

func (g *gitHub) getPull(_ call, p *standInPull) (int, any) {
	shown := g.showPull(p)
	shown["merged_by"], shown["mergeable_state"] = gitHubUser(p.mergedBy), "unknown"
	if p.open() {
		shown["mergeable_state"] = gitHubMergeStates[g.reportedObstacle(p)]
	}
	return http.StatusOK, shown
}

func (g *gitHub) editPull(c call, p *standInPull) (int, any) {
	if p.state() == forge.Merged && c.in.Get("state").Exists() {
		return refuse(http.StatusUnprocessableEntity, "Validation Failed")
	}
	p.edit(c.text("title", p.title), c.text("body", p.body))
	p.setOpen(c.text("state", gitHubState(&p.topic)) == "open")
	return http.StatusOK, g.showPull(p)
}

// mergePull lets an administrator past the rules and the queue, as GitHub does.
func (g *gitHub) mergePull(c call, p *standInPull) (int, any) {
	switch {
	case !p.open(), g.obstacle(p) == conflict:
		return refuse(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	case c.text("sha", p.commit) != p.commit:
		return refuse(http.StatusConflict, "Head branch was modified.")
	case !g.botAdmin && (g.obstacle(p) != none || g.rules.Queue):
		return refuse(http.StatusMethodNotAllowed, "Repository rule violations found")
	}
	g.merge(p, Bot, forge.Method(c.text("merge_method", "merge")))
	return http.StatusOK, object{"merged": true, "sha": p.mergeCommit}
}

func (g *gitHub) listReviews(c call, p *standInPull) (int, any) {
	return http.StatusOK, page(g.standIn, c, p.reviews, func(r *standInReview) object {
		state := map[bool]string{true: "APPROVED", false: "CHANGES_REQUESTED"}[r.approves]
		if r.dismissed {
			state = "DISMISSED"
		}
		return object{"id": r.id, "user": gitHubUser(r.author), "state": state, "body": r.body, "author_association": "MEMBER"}
	})
}

func (g *gitHub) listComments(c call, p *standInPull) (int, any) {
	var comments []object
	for _, r := range p.reviews {
		for _, comment := range r.comments {
			comments = append(comments, object{
				"pull_request_review_id": r.id, "user": gitHubUser(r.author), "path": comment.Path, "body": comment.Body,
				"line": comment.Line, "original_line": comment.Line, "side": "RIGHT", "subject_type": "line",
			})
		}
	}
	return http.StatusOK, page(g.standIn, c, comments, asItIs)
}

// graphQL knows an operation by its name. A pull request's id is its number.
func (g *gitHub) graphQL(c call) (int, any) {
	operation, _, _ := strings.Cut(c.in.Get("query").Str, "(")
	p := find(g.pulls, int(c.in.Get("variables.number").Int()+c.in.Get("variables.id").Int()))
	fail := func(kind, message string) (int, any) {
		return http.StatusOK, object{"errors": []object{{"type": kind, "message": message}}}
	}
	done := object{"clientMutationId": nil}
	switch {
	case p == nil:
		return fail("NOT_FOUND", "Could not resolve to a PullRequest.")
	case operation == "query Standing":
		return http.StatusOK, object{"data": object{"viewer": object{"login": Bot}, "repository": object{"pullRequest": g.standing(p)}}}
	case operation == "mutation Enqueue" && g.rules.Queue && g.obstacle(p) == none && p.queuedAs == "" && c.text("variables.commit", "") == p.commit:
		p.queuedAs = forge.Squash
		return http.StatusOK, object{"data": object{"enqueuePullRequest": done}}
	case operation == "mutation Dequeue" && p.queuedAs != "":
		p.queuedAs, p.unqueuedBy = "", Bot
		return http.StatusOK, object{"data": object{"dequeuePullRequest": done}}
	}
	return fail("UNPROCESSABLE", "The merge queue refuses this pull request.")
}

func (g *gitHub) standing(p *standInPull) object {
	last := object{"__typename": "PullRequestCommit"}
	if p.unqueuedBy != "" {
		last = object{
			"__typename": "RemovedFromMergeQueueEvent", "actor": object{"__typename": "Bot", "login": p.unqueuedBy},
			"reason": map[Person]string{Bot: "manual", theQueue: "failed_checks"}[p.unqueuedBy],
		}
	}
	var decision any
	if g.rules.Approvals > 0 {
		decision = map[bool]string{true: "APPROVED", false: "REVIEW_REQUIRED"}[g.approved(p)]
	}
	return object{
		"id": strconv.Itoa(p.number), "mergeStateStatus": strings.ToUpper(gitHubMergeStates[g.obstacle(p)]), "reviewDecision": decision,
		"isMergeQueueEnabled": g.rules.Queue, "isInMergeQueue": p.queuedAs != "", "timelineItems": object{"nodes": []object{last}},
	}
}
