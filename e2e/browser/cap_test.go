package browser

import (
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAnOpenBoardSaysWhenAHeartbeatReachesTheCap(t *testing.T) {
	s := newSite(t)
	plan := "/plans/" + s.plan.ID
	webtest.OK[wire.Plan](s.Admin.Do("PATCH "+plan, `{"caps": {"usd_per_day": 1}}`))
	s.card("a", "todo")
	run := webtest.OK[wire.Claimed](s.Admin.Do("POST "+plan+"/claim", `{"agent": "ada"}`)).Run
	b := s.board()
	b.seesNo("#cap .notice")

	webtest.OK[wire.Run](s.Admin.Do("POST /runs/"+run.ID+"/heartbeat", `{"usage": {"cost_usd": 1}}`))
	b.sees("#cap .notice", "Cap reached")
}
