package api_test

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func undoOf(changed ...wire.Task) (in wire.Undo) {
	for _, task := range changed {
		in.Changes = append(in.Changes, wire.Change{TaskID: task.ID, Version: task.Version})
	}
	return in
}

func TestUndoPutsThingsBackUnlessSomeoneHasChangedThem(t *testing.T) {
	c, plan := start(t)
	other, _ := c.NewToken(wire.NewToken{Name: "other"})
	a, b, d := c.Task(plan.ID, "a", "todo"), c.Task(plan.ID, "b", "todo"), c.Task(plan.ID, "d", "todo")
	undo := "POST /plans/" + plan.ID + "/undo"
	edit := func(in wire.BulkEdit) []wire.Task {
		in.TaskIDs = []string{d.ID, a.ID, b.ID}
		return webtest.OK[wire.List[wire.Task]](c.Do("POST /plans/"+plan.ID+"/tasks/edit", in)).Items
	}
	moved := edit(wire.BulkEdit{Set: wire.TaskFields{Status: wire.Set("done"), Due: wire.Set("2027-01-01")}, AddLabels: []string{"l"}})
	archived := edit(wire.BulkEdit{Archive: true})
	other.Do(undo, undoOf(archived...)).Refused(409, "not_undoable")
	webtest.OK[wire.List[wire.Task]](c.Do(undo, undoOf(archived...)))
	expect.Equal(t, "restored", c.Picture(plan.ID), "done: d a b")
	other.Patch(a.ID, `{"title": "z"}`)
	webtest.OK[wire.List[wire.Task]](c.Do(undo, undoOf(moved...)))
	expect.Equal(t, "moved back", c.Picture(plan.ID), "todo: z b d")
	expect.Equal(t, "fields", []any{c.Get(a.ID).Labels, c.Get(a.ID).Due}, []any{a.Labels, a.Due})

	raised := edit(wire.BulkEdit{Set: wire.TaskFields{Priority: wire.Set(3)}})
	other.Patch(d.ID, `{"priority": 4}`)
	expect.Contains(t, c.Do(undo, undoOf(raised...)).Refused(409, "undo_conflict").Detail, "other has since changed the priority of #3")
	expect.Equal(t, "all or none", c.Get(b.ID).Priority, 3)
}

func TestAFileIsServedSoThatItCannotRun(t *testing.T) {
	c, plan := start(t)
	files := "/tasks/" + c.Task(plan.ID, "a", "").ID + "/attachments"
	for content, want := range map[string]string{
		"<script>alert(1)</script>": "application/octet-stream attachment", `<svg onload="alert(1)"/>`: "application/octet-stream attachment", "\x89PNG\r\n\x1a\n": "image/png inline",
	} {
		file := webtest.OK[wire.Attachment](c.Do("POST "+files, wire.NewAttachment{Name: `C:\x\a.png`, Content: []byte(content)}))
		header := c.Do("GET "+files+"/"+file.ID, nil).Header
		expect.Equal(t, content, header.Get("Content-Type")+" "+header.Get("Content-Disposition"), want+"; filename=a.png")
		expect.Contains(t, header.Get("Content-Security-Policy"), "sandbox")
	}
	c.Do("POST "+files, wire.NewAttachment{Name: "big", Content: make([]byte, 10<<20+1)}).Refused(422, "too_long")
}

func TestAFileMayBeTheBodyOfItsRequestOrAPartOfAForm(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t)
	c, pages := server.Admin, server.Admin.Under(server.URL)
	files := "/tasks/" + c.Task(c.Plan("release").ID, "a", "").ID + "/attachments"
	content, tooMuch := strings.Repeat("\x00\xff{", 2<<20), strings.Repeat("x", 10<<20+1)
	asFile := []string{"Content-Type", "application/octet-stream", "HX-Request", "true"}
	form := "--b\r\nContent-Disposition: form-data; name=file; filename=form\r\n\r\n" + content + "\r\n--b--\r\n"

	webtest.OK[wire.Attachment](c.Do("POST "+files+"/upload?name=api", content))
	expect.Equal(t, "a script", pages.Do("POST "+files+"?name=script", content, asFile...).Status, 200)
	expect.Equal(t, "a form", pages.Do("POST "+files, form, "Content-Type", "multipart/form-data; boundary=b", "HX-Request", "true").Status, 200)
	expect.Equal(t, "no name", c.Do("POST "+files+"/upload", "x").Refused(422, "required").Field, "name")
	c.Do("POST "+files+"/upload?name=big", tooMuch).Refused(422, "too_long")
	expect.Contains(t, string(pages.Do("POST "+files+"?name=big", tooMuch, asFile...).Body), "The file is over 10 MB")

	var names []string
	for _, file := range webtest.OK[wire.List[wire.Attachment]](c.Do("GET "+files, nil)).Items {
		names = append(names, file.Name)
		expect.Equal(t, file.Name+" is whole", string(c.Do("GET "+files+"/"+file.ID, nil).Body) == content, true)
	}
	expect.Equal(t, "files", names, []string{"api", "script", "form"})
}

func TestAMoveToAnotherPlanMakesOneCopy(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t)
	c := server.Admin
	from, to := c.Plan("from"), c.Plan("to")
	task := c.Task(from.ID, "a", "todo")
	webtest.OK[wire.Attachment](c.Do("POST /tasks/"+task.ID+"/attachments", `{"name": "f"}`))
	move := func() wire.Task {
		return webtest.OK[wire.Task](c.Do("POST /tasks/"+task.ID+"/transfer", wire.Transfer{PlanID: to.ID}))
	}
	copied := move()
	expect.Equal(t, "a repeat", move().ID, copied.ID)
	// As if the server had died between the two plans.
	webtest.OK[wire.Task](c.Do("POST /tasks/"+task.ID+"/restore", nil))
	server.SQL(`UPDATE transfers SET finished = false`)
	expect.Equal(t, "after a crash", move().ID, copied.ID)
	expect.Equal(t, "boards", c.Picture(from.ID)+"/"+c.Picture(to.ID), "/todo: a")
	expect.Equal(t, "files", len(webtest.OK[wire.List[wire.Attachment]](c.Do("GET /tasks/"+copied.ID+"/attachments", nil)).Items), 1)
	expect.Contains(t, webtest.All[wire.Comment](c, "/tasks/"+task.ID+"/comments")[0].Body, copied.ID)
}

func TestACopyOfAPlanStartsAfresh(t *testing.T) {
	c, _ := start(t)
	plan := c.PrivatePlan("secret")
	c.Task(plan.ID, "b", "todo", c.Task(plan.ID, "a", "done").ID)
	copied := webtest.OK[wire.Plan](c.Do("POST /plans/"+plan.ID+"/copy", wire.PlanCopy{Name: "again", Tasks: true}))
	tasks := webtest.All[wire.Task](c, "/plans/"+copied.ID+"/tasks")
	expect.Equal(t, "copy", []any{copied.Private, c.Picture(copied.ID), tasks[1].Deps}, []any{true, "backlog: a b", []string{tasks[0].ID}})
}

func TestAFullActiveColumnStopsClaims(t *testing.T) {
	c, plan := start(t)
	webtest.OK[wire.Plan](c.Do("PATCH /plans/"+plan.ID+"/columns/in_progress", `{"wip_limit": 1}`))
	busy, next := c.Task(plan.ID, "a", "in_progress"), c.Task(plan.ID, "b", "todo")
	claim := "POST /plans/" + plan.ID + "/claim"
	expect.Equal(t, "any", c.Do(claim, nil).Status, 204)
	c.Do(claim, wire.Claim{TaskID: next.ID}).Refused(409, "wip_limit")
	c.Move(busy.ID, wire.Move{Status: "done"})
	expect.Equal(t, "with room", c.Do(claim, nil).Status, 200)
}
