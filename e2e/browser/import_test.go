package browser

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAFileIsDroppedCorrectedImportedAndACardPurged(t *testing.T) {
	s := newSite(t)
	b := s.board()
	b.visit(s.base + "/import")
	b.eval(`(() => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File(["Title;Painter;Due;Depends on\nSand;first;01/02/2027;Nowhere\n"], "door.csv"));
		return document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	})()`)
	pick := func(selector, value string) {
		b.eval(`((s) => { s.value = "` + value + `"; return s.dispatchEvent(new Event("change", {bubbles: true})); })(` + find(selector) + `)`)
	}
	b.sees("#import-result", "could be 1 February or 2 January")
	pick("#date_order", "dmy")
	b.sees("#import-summary", "1 new card")
	b.sees(".import-warnings", `"Nowhere" is not in the file`)
	pick("#column-2", "#2=assignee")
	b.until(find("#import-progress")+".hidden", "true")
	b.click("#import-go")
	b.sees(column("todo"), "Sand")

	c := s.Admin
	task := webtest.All[wire.Task](c, "/plans/"+webtest.All[wire.Plan](c, "/plans")[1].ID+"/tasks")[0]
	if task.Assignee != "first" || *task.Due != "2027-02-01" {
		t.Fatalf("got %+v", task)
	}
	b.linkIs("live")
	c.Do("POST /tasks/"+task.ID+"/purge", nil)
	b.seesNo(cardOf(task))
}

func TestAFileIsMergedInItsOwnEncodingAndUndone(t *testing.T) {
	const header = "ID,Title,Status,Owner\n"
	s := newSite(t)
	webtest.OK[wire.Imported](s.Admin.Do("POST /imports?plan_id="+s.plan.ID, header+"1,Sand,todo,ana\n2,Paint,todo,\n"))
	cards := webtest.All[wire.Task](s.Admin, "/plans/"+s.plan.ID+"/tasks")
	s.Admin.Patch(cards[0].ID, `{"assignee": "bo"}`)
	b := s.board()
	b.visit(s.base + "/import?plan_id=" + s.plan.ID)
	b.chooseFile("door.csv", header+"1,Sand,todo,cy\n2,Paint,done,\n3,\xc4\xe2\xe5\xf0\xfc,todo,\n")
	b.sees(".import-warnings", "choose its encoding under Options")
	b.until(find("#import-options")+".open", "true")
	b.eval(`((s) => { s.value = "windows-1251"; return s.dispatchEvent(new Event("change", {bubbles: true})); })(` + find("#encoding") + `)`)
	b.sees("#edits-added", "Дверь")
	b.sees("#edits-kept .stays", "bo")
	b.sees("#edits-kept .wanted", "cy")
	b.sees("#edits-changed .new", "Done")
	b.click("#import-go")
	b.sees(column("todo"), "Дверь")

	s.Admin.Patch(cards[1].ID, `{"status": "doing"}`)
	b.visit(s.base + "/plans/" + s.plan.ID + "/data")
	b.click("#imports a")
	b.sees("#undo-kept", "has since changed its column")
	b.click("#undo-import")
	b.sees("h1", "partly undone")
	b.sees("#undo-summary", "Archived 1 card")
}

// chooseFile gives the import page's file field a file.
func (b *tab) chooseFile(name, text string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), name)
	b.must(os.WriteFile(path, []byte(text), 0o600))
	field, err := proto.RuntimeEvaluate{Expression: find("#import-file")}.Call(b.page)
	b.must(err)
	b.must(proto.DOMSetFileInputFiles{Files: []string{path}, ObjectID: field.Result.ObjectID}.Call(b.page))
}

func TestTheImportFormWorksWithNoScript(t *testing.T) {
	const file = "Title,Painter,Due\nSand,first,01/02/2027\n"
	s := newSite(t)
	b := s.board()
	b.expectRefusals()
	b.must(proto.EmulationSetScriptExecutionDisabled{Value: true}.Call(b.page))
	b.visit(s.base + "/import")
	send := func(button, answer string) {
		b.chooseFile("door.csv", file) // a browser forgets it with each page
		b.click(button)
		b.sees("main", answer)
		b.until("document.readyState", "complete")
	}
	send("#import-preview", "could be 1 February or 2 January")
	b.choose("#date_order", "mdy")
	send("#import-preview", "Choose the file again")
	b.sees("#import-summary", "1 new card")
	b.holds("#date_order", "mdy")
	if plans := webtest.All[wire.Plan](s.Admin, "/plans"); len(plans) != 1 {
		t.Fatalf("a preview made a plan: %+v", plans)
	}
	b.choose("#column-2", "#2=assignee")
	send("#import-go", "door")
	b.sees(column("todo"), "Sand")
	task := webtest.All[wire.Task](s.Admin, "/plans/"+webtest.All[wire.Plan](s.Admin, "/plans")[1].ID+"/tasks")[0]
	if task.Assignee != "first" || *task.Due != "2027-01-02" {
		t.Fatalf("got %+v", task)
	}
}

func TestACardAndAPlanArePurgedWithTheirButtons(t *testing.T) {
	s := newSite(t)
	task := s.card("Pasted secret", "todo")
	b := s.board()
	b.expectRefusals()
	b.open(task)
	b.seesNo("#purge-menu")
	s.Admin.Do("DELETE /tasks/"+task.ID, nil)
	b.click("#purge-menu summary")
	b.click("#purge")
	b.until("location.pathname", "/plans/"+s.plan.ID)
	s.Admin.Do("GET /tasks/"+task.ID, nil).Refused(404, "not_found")

	b.linkIs("live")
	b.pick("/data")
	b.fill("#confirm", "Lunch")
	b.click("#purge-plan")
	b.sees("main", "be the plan's name, Launch")
	b.fill("#confirm", "Launch")
	b.click("#purge-plan")
	b.until("location.pathname", "/")
	s.Admin.Do("GET /plans/"+s.plan.ID, nil).Refused(404, "not_found")
}
