package api_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

const keyHeader = "Idempotency-Key"

func TestTwentyKeysSentAtOnceToTwoServersMakeTwentyThings(t *testing.T) {
	t.Parallel()
	first := webtest.Start(t)
	clients := []*webtest.Client{first.Admin, webtest.Start(t, webtest.Beside(first)).Admin}
	c := clients[0]
	plan := c.Plan("release")

	for route, body := range map[string]string{
		"POST /plans/" + plan.ID + "/tasks": `{"title": "a"}`, "POST /plans": `{"name": "a"}`, "POST /tokens": `{"name": "a"}`,
	} {
		var answers [20][8]string
		var sending sync.WaitGroup
		for key := range answers {
			for repeat := range answers[key] {
				sending.Go(func() {
					res, err := clients[repeat%2].Try(route, body, keyHeader, fmt.Sprint(route, key))
					answers[key][repeat] = fmt.Sprintf("%v %d %s", err, res.Status, res.Body)
				})
			}
		}
		sending.Wait()
		for _, repeats := range answers {
			expect.Contains(t, repeats[0], "<nil> 201 ")
			for _, answer := range repeats {
				expect.Equal(t, route, answer, repeats[0])
			}
		}
	}
	expect.Equal(t, "tasks", len(webtest.All[wire.Task](c, "/plans/"+plan.ID+"/tasks")), 20)
	expect.Equal(t, "plans", len(webtest.All[wire.Plan](c, "/plans")), 1+20)
	expect.Equal(t, "tokens, with each server's own", len(webtest.All[wire.Token](c, "/tokens")), 2+20)
}

func TestARepeatGetsTheFirstAnswerWhateverHasHappenedSince(t *testing.T) {
	c, plan := start(t)
	id := c.Task(plan.ID, "a", "").ID
	first := c.Do("POST /tasks/"+id+"/move", `{"status": "todo"}`, keyHeader, "k", "If-Match", `"1"`)
	c.Move(id, wire.Move{Status: "done"})
	webtest.OK[wire.Plan](c.Do("DELETE /plans/"+plan.ID, nil))
	repeat := c.Do("POST /tasks/"+id+"/move", `{"status": "todo"}`, keyHeader, "k", "If-Match", `"1"`)
	expect.Equal(t, "answer", string(repeat.Body), string(first.Body))
	expect.Equal(t, "status", c.Get(id).Status, "done")
}

func TestAKeyBelongsToOneRequestOfOneCredential(t *testing.T) {
	c, plan := start(t)
	add := "POST /plans/" + plan.ID + "/tasks"
	c.Do(add, `{}`, keyHeader, "k").Refused(422, "required") // a refusal does not spend the key
	first := webtest.OK[wire.Task](c.Do(add, `{"title": "a", "priority": 1}`, keyHeader, "k"))
	expect.Equal(t, "the same, written differently", webtest.OK[wire.Task](c.Do(add, `{"priority":1,"title":"a"}`, keyHeader, "k")), first)
	c.Do(add, `{"title": "b"}`, keyHeader, "k").Refused(422, "idempotency_key_reused")
	c.Do("POST /plans/"+c.Plan("other").ID+"/tasks", `{"title": "a", "priority": 1}`, keyHeader, "k").Refused(422, "idempotency_key_reused")
	c.Do(add, `{"title": "a"}`, keyHeader, strings.Repeat("k", 256)).Refused(422, "too_long")

	other, _ := c.NewToken(wire.NewToken{Name: "other"})
	webtest.OK[wire.Task](other.Do(add, `{"title": "a"}`, keyHeader, "k"))
	expect.Equal(t, "board", c.Picture(plan.ID), "backlog: a a")
}

func TestNoTokenCanBeReadFromTheDatabase(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t)
	token := webtest.OK[wire.Token](server.Admin.Do("POST /tokens", `{"name": "ops"}`, keyHeader, "k"))
	database := openDatabase(t, server)
	var rows []string
	err := database.Select(t.Context(), &rows, `SELECT t::text FROM tokens t UNION ALL SELECT k::text FROM idempotency_keys k`)
	if err != nil || len(rows) != 3 {
		t.Fatalf("got %d rows, %v", len(rows), err)
	}
	if dump := strings.Join(rows, "\n"); strings.Contains(dump, token.Token) || strings.Contains(dump, fmt.Sprintf("%x", token.Token)) {
		t.Fatalf("the secret is in:\n%s", dump)
	}
}
