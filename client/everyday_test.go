package client_test

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func callEverydayRoutes(t *testing.T, c *client.Client, person webtest.Person) {
	ctx := t.Context()
	me := c.WithToken(webtest.OK[wire.Token](person.Do("POST /tokens", `{"name": "laptop", "kind": "person"}`)).Token)
	plan := ok(c.CreatePlan(ctx, wire.NewPlan{Name: "everyday"})).ID
	task := ok(c.QuickAdd(ctx, plan, wire.QuickAdd{Text: "one"}))[0]
	edited := ok(c.EditTasks(ctx, plan, wire.BulkEdit{TaskIDs: []string{task.ID}, AddLabels: []string{"a"}}))[0]
	ok(c.Undo(ctx, plan, wire.Undo{Changes: []wire.Change{{TaskID: task.ID, Version: edited.Version}}}))
	file := ok(c.AddAttachment(ctx, task.ID, wire.NewAttachment{Name: "a.bin", Content: []byte{0, 0xff}}))
	if content := ok(c.Attachment(ctx, task.ID, ok(c.Attachments(ctx, task.ID))[0].ID)); string(content) != "\x00\xff" {
		t.Errorf("got the attachment %q", content)
	}
	ok(c.DeleteAttachment(ctx, task.ID, file.ID))
	file = ok(c.UploadAttachment(ctx, task.ID, "b &.bin", strings.NewReader("\x00\xff"), 2))
	var downloaded strings.Builder
	if ok(0, c.DownloadAttachment(ctx, task.ID, file.ID, &downloaded)); file.Name != "b &.bin" || downloaded.String() != "\x00\xff" {
		t.Errorf("got the attachment %q, which holds %q", file.Name, &downloaded)
	}
	ok(c.SaveView(ctx, plan, wire.NewSavedView{Name: "all"}))
	ok(c.DeleteView(ctx, plan, ok(c.Views(ctx, plan))[0].ID))
	ok(client.Collect(c.Search(ctx, wire.Search{Q: "one"})))
	ok(client.Collect(c.MyTasks(ctx)))
	ok(me.Inbox(ctx, "2027-01-31"))
	ok(0, me.DismissInboxItem(ctx, "mention.a.1"))
	ok(me.WatchTask(ctx, task.ID, "me"))
	ok(0, me.UnwatchTask(ctx, task.ID, ok(c.Watchers(ctx, task.ID)).Items[0].PersonID))
	ok(me.UpdateNotifications(ctx, wire.NotificationsPatch{Kinds: ok(me.Notifications(ctx)).Kinds}))
	ok(me.RecordVisit(ctx, plan, wire.Visit{}))
	ok(c.Visitors(ctx, plan))
	ok(me.News(ctx, plan))
	ok(c.Replay(ctx, plan, 1, 0))
	other := wire.Transfer{PlanID: ok(c.CopyPlan(ctx, plan, wire.PlanCopy{Name: "again"})).ID}
	ok(c.CopyTask(ctx, task.ID, other))
	ok(c.TransferTask(ctx, task.ID, other))
}
