package inout_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// notExported has the tables that planfile.Records does not, and why. Before adding one, see that package purge
// empties it, and that furnish fills it.
var notExported = map[string]string{
	"in the file by other names":  "plans tasks task_deps comments events",
	"access, which holds secrets": "people members sessions tokens shares forges repos pull_requests forge_issues webhooks deliveries invitations account_mails password_links setup_links sign_in_attempts handshakes access_version idempotency_keys push_keys push_devices",
	"what acts by itself":         "intakes intake_keys recurring",
	"the server's own":            "agents agent_instructions prices audit planboard_migrations uncounted_checklists",
	"derived, or soon over":       "search_index watch_cursors task_calls chart_cursors chart_cards chart_days pending_notes upload_pieces negotiations transfers imports replaced_imported_tasks",
	"one person's":                "mentions watchers notice_settings notice_queues dismissals visits viewed_files",
}

func TestEveryTableIsExportedOrLeftOutOnPurpose(t *testing.T) {
	var listed []string
	for _, tables := range notExported {
		listed = append(listed, strings.Fields(tables)...)
	}
	for field := range reflect.TypeFor[planfile.Records]().Fields() {
		listed = append(listed, field.Tag.Get("table"))
	}
	expect.Equal(t, "tables", slices.Sorted(slices.Values(db.KnownSchema().Tables)), slices.Sorted(slices.Values(listed)))
}

// holding returns the tables that have a text anywhere in a row, as text or as bytes.
func holding(t *testing.T, s *webtest.Server, text string) (tables []string) {
	database, err := db.Open(t.Context(), s.DatabaseURL)
	expect.Equal(t, "error", err, nil)
	defer database.Close()
	for _, table := range db.KnownSchema().Tables {
		found, err := database.Find(t.Context(), new(int), `SELECT 1 FROM `+table+` r WHERE r::text ILIKE ANY (ARRAY[$1, $2]) LIMIT 1`, "%"+text+"%", fmt.Sprintf("%%%x%%", text))
		if expect.Equal(t, "error", err, nil); found {
			tables = append(tables, table)
		}
	}
	return tables
}

func TestAPurgedCardLeavesNothingButItsSeqs(t *testing.T) {
	const secret = "hunter-two"
	s, c := start(t)
	plan := c.Plan("leak")
	c.Delivered(t, plan.ID)
	in, live := "/plans/"+plan.ID, c.Dial("/plans/"+plan.ID+"/live")
	task := furnish(s, plan, secret)
	repeat := func() webtest.Response {
		return c.Do("POST /tasks/"+task.ID+"/comments", wire.NewComment{Body: secret}, "Idempotency-Key", "again")
	}
	repeat()
	webtest.OK[wire.Charts](c.Do("GET "+in+"/charts", nil))
	before := c.Events(plan.ID)
	for range 2 {
		expect.Equal(t, "status", c.Do("POST /tasks/"+task.ID+"/purge", nil, "Idempotency-Key", "purge").Status, 204)
	}
	for live.Next().Type != wire.TaskPurged {
		continue
	}
	expect.Equal(t, "tables with the secret", holding(t, s, secret), nil)
	c.Do("GET /tasks/"+task.ID, nil).Refused(404, "not_found")
	repeat().Refused(409, "answer_purged")
	after, late := c.Events(plan.ID), c.Dial(in+"/live?since=0")
	for i, event := range before {
		if event.TaskID == task.ID {
			event.Type, event.Set, event.Was, event.Data = wire.TaskBlanked, nil, nil, nil
		}
		expect.Equal(t, "an event", after[i], event)
		expect.Equal(t, "an event from the server's memory", late.Next(), event)
	}
	checkFolds(t, c, plan.ID)
	webtest.OK[wire.Charts](c.Do("GET "+in+"/charts", nil))
	expect.Equal(t, "total", c.Board(plan.ID).Plan.Total, len(cards(c, plan.ID)))
	checkEqualAfterImport(t, c, plan.ID)
}

func TestAPurgedPlanLeavesOnlyAnAuditEntry(t *testing.T) {
	s, c := start(t)
	plan, other := bring(c, "", sheet).Plan, c.Plan("other")
	c.Do("POST /plans/"+plan.ID+"/columns", `{"name": "todo"}`)
	c.Delivered(t, plan.ID)
	furnish(s, plan, "hunter-two")
	kept := c.Task(other.ID, "Stays", "")
	c.Grant(plan.ID, s.Invite("viewer", wire.RoleViewer), wire.RoleViewer)
	webtest.OK[wire.Share](c.Do("POST /plans/"+plan.ID+"/shares", nil))
	owner, _ := c.NewToken(wire.NewToken{Name: "owner", Role: wire.RoleAdmin, PlanID: plan.ID})
	expect.Equal(t, "status", owner.Do("POST /plans/"+plan.ID+"/purge", nil).Status, 204)
	expect.Equal(t, "tables that name the plan", holding(t, s, plan.ID), []string{"idempotency_keys", "audit"})
	expect.Equal(t, "tables with its text", holding(t, s, "hunter-two"), nil)
	expect.Equal(t, "another plan's card", c.Get(kept.ID), kept)
}
