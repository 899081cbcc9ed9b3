package review_test

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestAReviewAgentsVerdictIsNoPersonsLastReview(t *testing.T) {
	c := newCard(apptest.New(t))
	c.Set(`"review_agent": "critic"`)
	c.work(first, nine)
	critic := c.Agent("critic")
	c.Complete(critic, c.Claim(critic, `"kind": "review"`), `"findings": [{"path": "a.go", "line": 2, "body": "No", "blocking": true}]`)
	claimed := c.Claim(c.coder)
	const round = "--- a/a.go\n+++ b/a.go\n@@ -9 +9,2 @@\n nine\n+ten\n"
	apptest.Try(c.Runs.AddArtifact(c.Ctx, c.coder, claimed.Run.ID, files.From(wire.RoundDiffArtifact, strings.NewReader(round)))).OK(t)
	c.finish(claimed, second, nine+" ten")

	sinceReview := wire.DiffQuery{Since: wire.SinceReview}
	diff := c.diff(c.Admin, sinceReview)
	expect.Equal(t, "for a person", []any{diff.LastReviewed, diff.Files[0].Added}, []any{"", 10})
	diff = c.diff(c.Bearer(c.Claim(critic, `"kind": "review"`).Token), sinceReview)
	expect.Equal(t, "for the agent", []any{diff.LastReviewed, diff.Files[0].Added}, []any{first, 1})
}

func TestAReviewAgentIsToldWhatTheDiffLacks(t *testing.T) {
	c := newCard(apptest.New(t))
	c.Set(`"review_agent": "critic"`)
	claimed := c.Claim(c.coder)
	const cut = "--- a/a.go\n+++ b/a.go\n@@ -1 +1 @@\n-a\n+b\n" + wire.DiffCutNote + "\n"
	apptest.Try(c.Runs.AddArtifact(c.Ctx, c.coder, claimed.Run.ID, files.From(wire.DiffArtifact, strings.NewReader(cut)))).OK(t)
	c.Complete(c.coder, claimed, `"commit": "`+first+`"`)
	expect.Contains(t, c.Claim(c.Agent("critic"), `"kind": "review"`).Context.Text, "The diff is cut here")
}
