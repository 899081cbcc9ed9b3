package intake_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestARepeatCountsOnADuplicateWhileItsOriginalIsOpen(t *testing.T) {
	s := newSite(t)
	own := webtest.OK[wire.Task](s.Admin.Do("POST "+s.plan+"/tasks", `{"title": "Disks fill up"}`))
	alerts := s.intake(`{"name": "Alerts"}`)
	const report = `{"title": "The disk is full", "key": "disk"}`
	s.post(alerts, report)
	waiting := webtest.All[wire.Task](s.Admin, s.plan+"/triage?limit=1")
	expect.Equal(t, "the order of triage", []int{waiting[0].Number, waiting[1].Number}, []int{2, 1})

	webtest.OK[wire.Task](s.Admin.Do("POST /tasks/"+waiting[0].ID+"/close", wire.Closing{As: wire.ClosedAsDuplicate, Of: own.ID}))
	expect.Contains(t, s.post(alerts, report), "200 ", `"count":2`)
	expect.Same(t, len(s.cards()), 1)

	s.Admin.Move(own.ID, wire.Move{Status: "done"})
	expect.Contains(t, s.post(alerts, report), "201 ", `"number":3`)
}
