package forge_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func (t trial) issueTitles(label string, since time.Time) []string {
	var titles []string
	for _, issue := range must(t.repo.Issues(t.Context(), label, since)) {
		titles = append(titles, issue.Title)
	}
	slices.Sort(titles)
	return titles
}

func TestIssuesAreListedByLabel(t *testing.T) {
	onEachForge(t, func(t trial) {
		const label = "for agents & us"
		start := time.Now()
		number := t.site.OpenIssue(forgetest.Stranger, "Cart is slow", "It takes 5 s.", label, "bug")
		other := t.site.OpenIssue(forgetest.Writer, "Other", "", "bug")
		expect.Equal(t, "with the label", t.issueTitles(label, time.Time{}), []string{"Cart is slow"})
		expect.Same(t, len(t.issueTitles("no such label", time.Time{})), 0)

		t.site.EditIssue(forgetest.Stranger, number, "Cart is very slow", "It takes 9 s.")
		t.site.LabelIssue(other, label)
		t.ok(t.repo.DropIssue(t.Context(), number))
		t.ok(t.repo.CloseIssue(t.Context(), number))
		issue := must(t.repo.Issue(t.Context(), number))
		expect.Contains(t, issue.URL, t.site.Path)
		expect.Same(t, forge.NotBefore(issue.UpdatedAt, start), true)
		expect.Equal(t, "the issue", issue, forge.Issue{
			Number: number, URL: issue.URL, Title: "Cart is very slow", Body: "It takes 9 s.",
			Author: t.site.Account(forgetest.Stranger), Closed: true, UpdatedAt: issue.UpdatedAt,
		})
		expect.Equal(t, "open", t.issueTitles(label, time.Time{}), []string{"Other"})
		expect.Equal(t, "changed", t.issueTitles(label, start), []string{"Cart is very slow", "Other"})
		expect.Same(t, len(t.issueTitles(label, start.Add(time.Hour))), 0)

		_, err := t.repo.Issue(t.Context(), 99)
		t.fails(err, forge.NotFound)
	})
}

func TestAListIsReadToItsLastPage(t *testing.T) {
	onEachForge(t, func(t trial) {
		var want []string
		for i := range t.site.PageSize() + 1 {
			want = append(want, fmt.Sprintf("Issue %03d", i))
			t.site.OpenIssue(forgetest.Writer, want[i], "", "board")
		}
		// The forge's links to further pages do not name the proxy.
		proxy := t.site.Proxy()
		t.repo = t.open(proxy.URL, t.site.Token)
		expect.Equal(t, "the titles", t.issueTitles("board", time.Time{}), want)
		expect.Same(t, proxy.Counts().Requests, 2)
	})
}
