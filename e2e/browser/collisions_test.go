package browser

import (
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestACollisionShowsWhereACardIsReviewedAndGoesWithTheOtherCard(t *testing.T) {
	s, task := repoSite(t)
	s.attempt(task, commits[0])
	other := s.card("filter", "todo")
	s.attempt(other, commits[1])
	b := s.board()
	b.open(task)

	files := wire.Conflicts{Files: []string{"shop/<b>list</b>.go", "shop/list_test.go"}, MoreFiles: 3}
	webtest.OK[wire.Task](s.agent.Do("PUT /tasks/"+task.ID+"/collisions", wire.Trials{
		Commit: commits[0],
		Tasks:  []wire.TaskTrial{{ID: other.ID, Commit: commits[1], Conflicts: files}},
		Base:   &wire.BaseTrial{Branch: "main", Commit: commits[2], Conflicts: wire.Conflicts{Files: []string{"go.mod"}}},
	}))
	const named = "Collides with #2 in shop/<b>list</b>.go, shop/list_test.go and 3 more"
	b.sees(cardOf(task), "Collides with main, #2")
	b.sees(cardOf(other), "Collides with #1")
	b.sees("#standing-collisions", named)
	b.audit(axeSource(t), "a collision")
	b.visit(s.base + "/inbox")
	b.sees("#needs", named)
	b.visit(s.base + "/tasks/" + task.ID + "/review")
	b.sees("#about-collisions", named)

	b.visit(s.base + "/tasks/" + other.ID + "/review")
	b.sees("#about-collisions", "Collides with #1")
	s.Admin.Do("POST /tasks/"+task.ID+"/move", wire.Move{Status: "todo"})
	b.seesNo("#about-collisions")
}
