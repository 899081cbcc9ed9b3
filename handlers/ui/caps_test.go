package ui_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestACapOfZeroIsRefusedAndOneThatIsReachedIsShown(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	base := "/plans/" + plan.ID
	settings := v.get(base+"/settings").submit(base+"/policy", "caps.usd_per_day", "1").is(http.StatusOK, "Saved")
	for _, field := range []string{"caps.usd_per_day", "caps.tokens_per_day", "caps.runs_at_once"} {
		settings.submit(base+"/policy", field, "0").is(http.StatusUnprocessableEntity, "to have agents spend nothing, pause the plan")
	}
	expect.Same(t, webtest.OK[wire.Plan](s.Admin.Do("GET "+base, nil)).Caps.USDPerDay.Value, 1.0)

	pages := []string{base, base + "/cap", base + "/digest", "/agents"}
	for _, page := range pages {
		expect.Equal(t, "a notice on "+page, strings.Contains(v.get(page).is(http.StatusOK).source, "Cap reached"), false)
	}
	task := s.Admin.Task(plan.ID, "a", "todo")
	run := claim(s.Admin, plan.ID)
	webtest.OK[wire.Run](s.Admin.Do("POST "+run+"/complete", `{"usage": {"input_tokens": 50, "cost_usd": 1.25, "incomplete": true}}`))
	for _, page := range pages {
		v.get(page).is(http.StatusOK, "Cap reached", "have cost $1.25, and the cap is $1.00")
	}
	for _, page := range []string{base + "/digest", base + "/settings", "/tasks/" + task.ID} {
		v.get(page).is(http.StatusOK, "At least $1.25", "At least 50")
	}
}
