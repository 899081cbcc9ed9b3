package ui_test

import (
	"net/http"
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAReviewAgentIsNamedInTheSettingsAndShowsOnItsCard(t *testing.T) {
	s, v := start(t)
	plan := webtest.OK[wire.Plan](s.Admin.Do("POST /plans", `{"name": "Launch", "template": "agents", "defaults": {"needs_review": true}}`))
	builder, _ := s.Admin.NewToken(wire.NewToken{Name: "builder"})
	critic, _ := s.Admin.NewToken(wire.NewToken{Name: "critic"})
	base := "/plans/" + plan.ID
	v.get(base+"/settings").submit(base+"/workflow", "review_agent", "Critic").is(http.StatusOK, "Saved")
	review := func(title string) (card, run string) {
		card = "/tasks/" + s.Admin.Task(plan.ID, title, "todo").ID
		builder.Do("POST "+claim(builder, plan.ID)+"/complete", `{"summary": "The work"}`)
		return card, "/runs/" + webtest.OK[wire.Claimed](critic.Do("POST "+base+"/claim", `{"kind": "review"}`)).Run.ID
	}

	card, _ := review("approved at once")
	v.get(base).is(http.StatusOK, "An agent is reviewing")
	v.get(card).is(http.StatusOK, "critic is reviewing it.", "started reviewing attempt 1").
		submit(card+"/approve").is(http.StatusOK, "did not finish its review", "approved it")

	card, run := review("left to a person")
	critic.Do("POST "+run+"/fail", `{"error": "<b>no</b> key", "usage": {"cost_usd": 0.25}}`)
	v.get(card).is(http.StatusOK, "critic did not finish its review: <b>no</b> key. It waits for a person.", "Review of attempt 1", "$0.25")
	v.get("/inbox").is(http.StatusOK, "left to a person", "critic did not finish its review", "The work")
}
