package ui_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAnImportedCommentCanBeDeletedButNotEdited(t *testing.T) {
	s, v := start(t)
	plan := webtest.OK[wire.Imported](s.Admin.Do("POST /imports", "ID,Title,Comment\n1,Sand,2025-01-02T10:00:00Z;Zoe Park;I refuse\n")).Plan
	task := "/tasks/" + webtest.All[wire.Task](s.Admin, "/plans/"+plan.ID+"/tasks")[0].ID
	comment := task + "/comments/" + webtest.All[wire.Comment](s.Admin, task+"/comments")[0].ID

	page := v.get(task).is(http.StatusOK, "Zoe Park", "You imported this comment.")
	_, actions := page.with("action")
	expect.Equal(t, "a form to edit it", slices.Contains(actions, comment), false)
	page.submit(comment + "/delete")
	expect.Equal(t, "comments", len(webtest.All[wire.Comment](s.Admin, task+"/comments")), 0)
}
