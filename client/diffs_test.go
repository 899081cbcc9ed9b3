package client_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func callReviewRoutes(t *testing.T, c *client.Client) {
	const path = "a b&c.txt"
	ctx := t.Context()
	plan := ok(c.CreatePlan(ctx, wire.NewPlan{Name: "reviewed"}))
	task := ok(c.CreateTask(ctx, plan.ID, apptest.Fields[wire.NewTask](t, `"title": "a", "status": "todo", "needs_review": true`)))
	run := ok(c.Claim(ctx, plan.ID, wire.Claim{})).Run
	diff := strings.NewReader("--- /dev/null\n+++ b/" + path + "\n@@ -0,0 +1 @@\n+one\n")
	ok(c.UploadArtifact(ctx, run.ID, wire.DiffArtifact, diff, diff.Size()))
	archive := bytes.NewReader(apptest.Zip(map[string]string{wire.ContentsNew + path: "one\n"}))
	expect.Same(t, ok(c.UploadContents(ctx, run.ID, archive, archive.Size())).Entries, 1)
	ok(c.Complete(ctx, run.ID, apptest.Fields[wire.Completion](t, `"commit": "abc1234"`)))

	ok(c.MarkViewed(ctx, task.ID, wire.ViewedFile{Path: path, Viewed: true}))
	expect.Same(t, ok(c.Diff(ctx, task.ID, wire.DiffQuery{Commit: "abc1234", Since: wire.SinceReview})).Files[0].Viewed, true)
	expect.Same(t, ok(c.DiffFile(ctx, task.ID, wire.DiffQuery{Path: path, Context: 10})).Hunks[0].Lines[0].Text, "one")
	var content strings.Builder
	expect.Same(t, c.DownloadContent(ctx, task.ID, wire.ContentQuery{Path: path, Side: wire.SideNew}, &content), nil)
	expect.Same(t, content.String(), "one\n")

	ok(c.RequestChanges(ctx, task.ID, wire.ReviewComment{Comments: []wire.LineComment{{Path: path, Line: 1, Body: "Two?"}}}))
	thread := ok(c.Threads(ctx, task.ID, wire.ThreadQuery{Open: true}))[0]
	ok(c.Reply(ctx, thread.ID, wire.NewReply{Body: "No."}))
	expect.Same(t, ok(c.Thread(ctx, thread.ID)).Replies[0].Body, "No.")
	_, err := c.UpdateThread(ctx, thread.ID, wire.ThreadPatch{Resolved: wire.Set(true)})
	expect.Contains(t, err.Error(), "own_work")
}
