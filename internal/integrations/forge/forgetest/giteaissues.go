package forgetest

import (
	"fmt"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

func (g *giteaPeople) OpenIssue(by Person, title, body string, labels ...string) int {
	number := int(g.call(by, "POST ~/issues", object{"title": title, "body": body}).Get("number").Int())
	if len(labels) > 0 {
		g.LabelIssue(number, labels...)
	}
	return number
}

func (g *giteaPeople) EditIssue(by Person, number int, title, body string) {
	g.call(by, fmt.Sprintf("PATCH ~/issues/%d", number), object{"title": title, "body": body})
}

func (g *giteaPeople) LabelIssue(number int, labels ...string) {
	known := map[string]int64{}
	for _, label := range g.list("GET ~/labels?") {
		known[label.Get("name").Str] = label.Get("id").Int()
	}
	ids := []int64{}
	for _, name := range labels {
		if known[name] == 0 {
			known[name] = g.call(Writer, "POST ~/labels", object{"name": name, "color": "#336699"}).Get("id").Int()
		}
		ids = append(ids, known[name])
	}
	g.call(Writer, fmt.Sprintf("PUT ~/issues/%d/labels", number), object{"labels": ids})
}

func (g *giteaPeople) CloseIssue(number int) {
	g.call(Writer, fmt.Sprintf("PATCH ~/issues/%d", number), object{"state": "closed"})
}

func (g *giteaPeople) ReopenIssue(number int) {
	g.call(Writer, fmt.Sprintf("PATCH ~/issues/%d", number), object{"state": "open"})
}

func (g *giteaPeople) Issues() []forge.Issue {
	var issues []forge.Issue
	for _, i := range g.list("GET ~/issues?state=all&type=issues") {
		issues = append(issues, forge.Issue{
			Number: int(i.Get("number").Int()), Title: i.Get("title").Str, Body: i.Get("body").Str, Closed: i.Get("state").Str == "closed",
		})
	}
	return issues
}
