package formats

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/planboard-dev/planboard/wire"
)

var issueURL = regexp.MustCompile(`([^/]+/[^/]+)/(issues|pulls?)/(\d+)$`)

// issueKey returns an issue's number, with its repository unless that is home.
func issueKey(issue gjson.Result, home string) string {
	if issue.IsObject() && !issue.Get("url").Exists() && !issue.Get("html_url").Exists() {
		return issue.Get("number").String()
	}
	match := issueURL.FindStringSubmatch(nameOf(issue, "html_url", "url"))
	switch {
	case match == nil:
		return nameOf(issue, "number")
	case match[1] == home:
		return match[3]
	}
	return match[1] + "#" + match[3]
}

// readGitHub reads issues as gh or the REST API gives them, with any of their fields.
func (b *Board) readGitHub(d *document) error {
	b.Format, b.unordered = "github", true
	b.usualLanes()
	carried, pulls := map[string]bool{}, 0
	for issue := range d.records() {
		o := objectOf(issue)
		link := issueURL.FindStringSubmatch(nameOf(issue, "html_url", "url"))
		if o.take("pull_request", "headRefName", "isDraft", "head").Exists() || o.take("isPullRequest").Bool() || link != nil && link[2] != "issues" {
			pulls++
			continue
		}
		if link != nil && b.Name == "" {
			b.Name = link[1]
		}
		issue.ForEach(func(name, _ gjson.Result) bool { carried[name.Str] = true; return len(carried) < maxColumns })
		c := newCard(d.lineOf(issue))
		if c.Key = cmp.Or(issueKey(issue, b.Name), o.fields["id"].String()); b.seen[c.Key] > 0 {
			continue // pages overlap when an issue is opened between them
		}
		more := b.readIssue(c, o)
		if err := b.add(c, more); err != nil {
			return err
		}
	}
	if pulls > 0 {
		b.Warnings.Add("pull requests were skipped: %d", pulls)
	}
	for field, sources := range map[string][]string{
		"title": {"title"}, "description": {"body"}, "status": {"state", "closed"}, "assignee": {"assignee", "assignees"}, "labels": {"labels"},
		"due": {"milestone"}, "milestone": {"milestone"}, "parent": {"parent", "parent_issue_url", "subIssues"}, "deps": {"blockedBy", "blocking"}, "priority": nil, "effort": nil, "archived": nil,
	} {
		b.Lacks[field] = !slices.ContainsFunc(sources, func(name string) bool { return carried[name] })
	}
	return nil
}

func (b *Board) readIssue(c *Card, o object) (more extras) {
	c.Title, c.Description = o.take("title").String(), strings.ReplaceAll(o.take("body", "description").String(), "\r\n", "\n")
	c.Labels, c.CreatedAt = namesOf(o.take("labels"), "name"), b.moment(c, o.take("created_at", "createdAt"))
	c.FinishedAt = timeOf(cmp.Or(o.fields["closed_at"].String(), o.fields["closedAt"].String()))
	assignees := namesOf(o.take("assignees"), "login", "name")
	if one := nameOf(o.take("assignee"), "login"); assignees == nil && one != "" {
		assignees = []string{one}
	}
	b.assign(c, assignees, &more)

	state, closed := o.take("state").Str, o.take("closed").Bool()
	closed = closed || strings.EqualFold(state, "closed") || state == "" && !b.moment(c, either(o.fields["closed_at"], o.fields["closedAt"])).IsZero()
	switch reason := squeeze(o.take("state_reason", "stateReason").Str); {
	case !closed:
		c.Status = "todo"
	case reason == "notplanned", reason == "duplicate":
		c.Status = b.lane("not_planned", dropped)
	default:
		c.Status = "done"
	}
	milestone := o.take("milestone")
	c.Due = dayOf(b.readGitHubMilestone(c, milestone))
	comments := o.take("comments")
	for comment := range each(comments) {
		author := nameOf(either(comment.Get("author"), comment.Get("user")), "login")
		c.comment(author, nameOf(comment, "body"), b.moment(c, either(comment.Get("createdAt"), comment.Get("created_at"))))
	}
	if comments.Type == gjson.Number && comments.Int() > 0 && !b.Lacks["comments"] {
		b.Lacks["comments"] = true
		b.Warnings.Add("the REST API gives only the number of comments; to keep them, export with gh issue list --json, and name comments among the fields")
	}
	c.parent = issueKey(o.take("parent", "parent_issue_url"), b.Name)
	for field, refs := range map[string]*[]string{"blockedBy": &c.needs, "blocking": &c.blocks, "subIssues": &c.children} {
		for other := range each(o.take(field)) {
			*refs = append(*refs, issueKey(other, b.Name))
		}
	}
	more.text("url", o.take("html_url", "url").Str)
	more.text("author", nameOf(o.take("user", "author"), "login"))
	more.text("closed_by", nameOf(o.take("closed_by"), "login"))
	more.text("milestone", nameOf(milestone, "title"))
	more.text("type", nameOf(o.take("type", "issueType"), "name"))
	o.take("id", "node_id", "repository_url", "labels_url", "comments_url", "events_url", "timeline_url", "reactions", "reactionGroups",
		"sub_issues_summary", "issue_dependencies_summary", "repository", "performed_via_github_app", "score")
	return append(more, o.rest()...)
}

// readGitHubMilestone puts a card in its milestone, if it has one, and returns when that is due. gh leaves out the state.
func (b *Board) readGitHubMilestone(c *Card, milestone gjson.Result) time.Time {
	due := b.moment(c, either(milestone.Get("due_on"), milestone.Get("dueOn")))
	b.putIn(c, nameOf(milestone, "title"), time.Time{}, due)
	if state := milestone.Get("state").Str; state != "" && c.Milestone != nil {
		c.Milestone.Closed = wire.Set(strings.EqualFold(state, "closed"))
	}
	return due
}

// readGitHubIteration is for a project's item, whose iteration has a first day and a number of days.
func (b *Board) readGitHubIteration(c *Card, iteration gjson.Result) {
	var due time.Time
	start := b.moment(c, iteration.Get("startDate"))
	if days := iteration.Get("duration").Int(); !start.IsZero() && days > 0 && days <= 366 {
		due = inRange(start.AddDate(0, 0, int(days)-1))
	}
	b.putIn(c, nameOf(iteration, "title"), start, due)
}
