package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

var gitLabMergeStatuses = map[obstacle]string{
	none: "mergeable", unchecked: "checking", conflict: "conflict", behind: "need_rebase", failingChecks: "ci_must_pass", unapproved: "not_approved",
}

func (g gitLab) showPull(p *standInPull) object {
	shown := g.showTopic(&p.topic, "merge_requests")
	shown["draft"], shown["sha"], shown["source_branch"], shown["target_branch"] = false, p.commit, p.branch, p.base
	shown["source_project_id"], shown["target_project_id"] = map[bool]int{false: 1, true: 2}[p.fork], 1
	shown["merge_commit_sha"], shown["squash_commit_sha"], shown["merge_user"] = orNull(p.mergeCommit), nil, gitLabUser(p.mergedBy)
	if p.state() == forge.Merged {
		shown["state"], shown["merged_at"], shown["closed_at"] = "merged", stamp(p.closed), nil
	}
	return shown
}

func (g gitLab) listPulls(c call) (int, any) {
	pulls := newestFirst(g.pulls, c.query("order_by") == "updated_at", func(p *standInPull) bool {
		return (c.query("state") != "opened" || p.open()) && (c.query("source_branch") == "" || c.query("source_branch") == p.branch)
	})
	return http.StatusOK, page(g.standIn, c, pulls, g.showPull)
}

func (g gitLab) createPull(c call) (int, any) {
	p := g.addPull(Bot, forge.Draft{
		Title: c.text("title", ""), Body: c.text("description", ""), Branch: c.text("source_branch", ""), Base: c.text("target_branch", ""),
	}, false)
	if p == nil {
		return http.StatusConflict, object{"message": []string{"Another open merge request already exists for this source branch"}}
	}
	p.runQuickActions()
	shown := g.showPull(p)
	shown["sha"] = nil // it is still being prepared
	return http.StatusCreated, shown
}

// runQuickActions knows one of the commands that GitLab takes from a description.
func (p *standInPull) runQuickActions() {
	if slices.Contains(strings.Split(strings.ReplaceAll(p.body, "\r", ""), "\n"), "/close") {
		p.setOpen(false)
	}
}

func (g gitLab) getPull(_ call, p *standInPull) (int, any) {
	shown := g.showPull(p)
	shown["user"], shown["detailed_merge_status"], shown["head_pipeline"] = object{"can_merge": true}, "not_open", nil
	if p.open() {
		shown["detailed_merge_status"] = gitLabMergeStatuses[g.reportedObstacle(p)]
	}
	if g.rules.Queue {
		ref, status := "merge", "success"
		if p.unqueuedBy == theQueue {
			ref, status = "train", "failed"
		}
		shown["head_pipeline"] = object{
			"sha": trialMerge(p.commit), "ref": fmt.Sprintf("refs/merge-requests/%d/%s", p.number, ref), "status": status,
			"web_url": g.url + "/" + g.site.Path + "/-/pipelines/1", "yaml_errors": nil,
		}
	}
	return http.StatusOK, shown
}

func (g gitLab) editPull(c call, p *standInPull) (int, any) {
	p.edit(c.text("title", p.title), c.text("description", p.body))
	p.runQuickActions()
	if c.text("state_event", "") == "close" {
		p.setOpen(false)
	}
	return http.StatusOK, g.showPull(p)
}

func (g gitLab) whyNotMerge(c call, p *standInPull) (int, any) {
	switch {
	case !p.open(), g.obstacle(p) != none:
		return refuse(http.StatusMethodNotAllowed, "405 Method Not Allowed")
	case c.text("sha", p.commit) != p.commit:
		return refuse(http.StatusConflict, "SHA does not match HEAD of source branch")
	}
	return 0, nil
}

func gitLabMethod(c call) forge.Method {
	return map[bool]forge.Method{true: forge.Squash, false: forge.MergeCommit}[c.in.Get("squash").Bool()]
}

// mergePull jumps the train, if there is one.
func (g gitLab) mergePull(c call, p *standInPull) (int, any) {
	if status, refusal := g.whyNotMerge(c, p); status != 0 {
		return status, refusal
	}
	g.merge(p, Bot, gitLabMethod(c))
	return http.StatusOK, g.showPull(p)
}

func car(p *standInPull) object {
	return object{"id": p.number, "status": "fresh", "merge_request": object{"iid": p.number}}
}

func (g gitLab) getCar(_ call, p *standInPull) (int, any) {
	if p.queuedAs == "" {
		return refuse(http.StatusNotFound, "404 Merge Train Merge Request Not Found")
	}
	return http.StatusOK, car(p)
}

func (g gitLab) boardTrain(c call, p *standInPull) (int, any) {
	if status, refusal := g.whyNotMerge(c, p); status != 0 {
		return status, refusal
	}
	p.queuedAs = gitLabMethod(c)
	return http.StatusCreated, []object{car(p)}
}

func (g gitLab) leaveTrain(_ call, p *standInPull) (int, any) {
	if p.queuedAs == "" {
		return refuse(http.StatusNotAcceptable, "406 Not Acceptable")
	}
	p.queuedAs, p.unqueuedBy = "", Bot
	return http.StatusCreated, g.showPull(p)
}

func (g gitLab) listReviewers(_ call, p *standInPull) (int, any) {
	reviewers := []object{}
	for _, r := range p.verdicts() {
		state := map[bool]string{true: "approved", false: "requested_changes"}[r.approves]
		if r.dismissed {
			state = "unreviewed"
		}
		reviewers = append(reviewers, object{"user": gitLabUser(r.author), "state": state})
	}
	return http.StatusOK, reviewers
}

// listNotes shows a review as its comments, its summary, and GitLab's own note of the verdict.
func (g gitLab) listNotes(c call, p *standInPull) (int, any) {
	var notes []object
	for _, r := range p.reviews {
		add := func(id int64, body string, system bool) object {
			note := object{"id": id, "author": gitLabUser(r.author), "body": body, "system": system, "resolved": false, "internal": false}
			notes = append(notes, note)
			return note
		}
		for i, comment := range r.comments {
			note := add(r.id-int64(1+len(r.comments)-i), comment.Body, false)
			note["type"], note["position"] = "DiffNote", object{"new_path": comment.Path, "new_line": orNull(comment.Line)}
		}
		if r.body != "" {
			add(r.id-1, r.body, false)
		}
		add(r.id, map[bool]string{true: "approved this merge request", false: "requested changes"}[r.approves], true)
	}
	if c.query("sort") != "asc" {
		slices.Reverse(notes)
	}
	return http.StatusOK, page(g.standIn, c, notes, asItIs)
}
