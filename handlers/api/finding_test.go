package api_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestSearchFindsTheSameWithAndWithoutItsIndex(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t)
	c := server.Admin
	plan, hidden := c.Plan("release"), c.PrivatePlan("hidden")
	roamer, _ := c.NewToken(wire.NewToken{Name: "roamer"})
	c.Task(hidden.ID, "Authentication secrets", "")
	login, tokyo, large := c.Task(plan.ID, "Authentication", ""), c.Task(plan.ID, "東京の会議室を予約", ""), c.Task(plan.ID, "large", "")
	c.Patch(tokyo.ID, `{"description": "100% of O'Neil's rooms"}`)
	comment := func(id, body string) {
		webtest.OK[wire.Comment](c.Do("POST /tasks/"+id+"/comments", wire.NewComment{Body: body}))
	}
	comment(login.ID, "the cookie expires")
	for range 3 {
		comment(large.ID, strings.Repeat("x", 200_000)+" needle")
	}
	webtest.OK[wire.List[wire.Task]](c.Do("POST /plans/"+plan.ID+"/tasks/quick", wire.QuickAdd{Text: strings.Repeat("filler\n", 320)}))
	found := func(q string) (numbers []int) {
		for _, hit := range webtest.All[wire.Hit](roamer, "/search?q="+url.QueryEscape(q)) {
			numbers = append(numbers, hit.Number)
		}
		return numbers
	}
	for range 2 {
		for q, want := range map[string][]int{
			"THENTIC": {1}, "cookie auth": {1}, "#2": {2}, "会議": {2}, "京": {2}, "0%": {2}, "o'neil": {2}, "needle": {3}, "secrets": nil, "cookie 会議": nil, "a_t": nil,
		} {
			expect.Equal(t, q, found(q), want)
		}
		expect.Equal(t, "every page of a common word", len(slices.Compact(found("fill"))), 320)
		expect.Equal(t, "fill", server.App.Search.Fill(t.Context()), nil)
	}
	c.Patch(login.ID, `{"title": "Signing in"}`)
	expect.Equal(t, "the old title", found("thentic"), nil)
	expect.Equal(t, "the new one", found("signing"), []int{1})
	expect.Equal(t, "excerpt", webtest.All[wire.Hit](c, "/search?q=cookie&plan_id="+plan.ID)[0].Excerpt, "the cookie expires")
	c.Do("GET /search?q=%00", nil).Refused(422, "invalid_text")
}

func TestAListIsFilteredAndSorted(t *testing.T) {
	c, plan := start(t)
	c.Patch(c.Task(plan.ID, "b", "todo").ID, `{"priority": 2, "due": "2027-01-01", "assignee": "x"}`)
	c.Patch(c.Task(plan.ID, "C", "done").ID, `{"due": "2027-01-02", "labels": ["l"]}`)
	c.Patch(c.Task(plan.ID, "a", "backlog").ID, `{"priority": 1, "due": "2027-01-09"}`)
	for query, want := range map[string]string{
		"sort=title": "a b C", "sort=-status": "C b a", "sort=-priority": "b a C", "sort=-due&label=-": "a b", "assignee=-": "C a", "priority=1": "b a",
		"due=overdue&today=2027-01-03": "b", "due=week&today=2027-01-02": "C a", "due=today&today=2027-01-09": "a", "due=2027-01-02": "b C", "due=none": "",
	} {
		expect.Equal(t, query, titles(webtest.All[wire.Task](c, "/plans/"+plan.ID+"/tasks?limit=1&"+query)), want)
	}
	for _, query := range []string{"sort=rank", "due=soon", "due=0000-01-01", "priority=high", "today=x"} {
		c.Do("GET /plans/"+plan.ID+"/tasks?"+query, nil).Refused(422, "invalid_value")
	}
}

func TestReplayGivesEachBoardThatWasSeen(t *testing.T) {
	c, plan := start(t)
	seen := map[int64][]wire.BoardColumn{}
	look := func(wire.Task) { seen[head(c, plan.ID)] = c.Board(plan.ID).Columns }
	a := c.Task(plan.ID, "a", "todo")
	look(c.Task(plan.ID, "b", "todo", a.ID))
	look(c.Patch(a.ID, `{"title": "z", "labels": ["l"], "due": "2027-01-01"}`))
	run := webtest.OK[wire.Claimed](c.Do("POST /plans/"+plan.ID+"/claim", nil))
	look(run.Task)
	webtest.OK[wire.Run](c.Do("POST /runs/"+run.Run.ID+"/complete", nil))
	look(a)
	webtest.OK[wire.Plan](c.Do("PATCH /plans/"+plan.ID+"/columns/todo", `{"name": "next"}`))
	look(webtest.OK[wire.Task](c.Do("DELETE /tasks/"+a.ID, nil)))
	for seq, want := range seen {
		expect.Equal(t, fmt.Sprint("seq ", seq), webtest.OK[wire.Moment](c.Do(fmt.Sprint("GET /plans/", plan.ID, "/replay?seq=", seq), nil)).Columns, want)
	}
}

func TestTheInboxHoldsWhatItsReaderCanSettle(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t)
	c, member, viewer := server.Admin, server.Invite("member", wire.RoleMember), server.Invite("viewer", wire.RoleViewer)
	plan, hidden := c.Plan("release"), c.PrivatePlan("hidden")
	agent, _ := c.NewToken(wire.NewToken{Name: "builder"})
	end := func(fields, how, body string) {
		c.Patch(c.Task(plan.ID, how, "todo").ID, fields)
		run := webtest.OK[wire.Claimed](agent.Do("POST /plans/"+plan.ID+"/claim", nil)).Run
		webtest.OK[wire.Run](agent.Do("POST /runs/"+run.ID+"/"+how, body))
	}
	end(`{}`, "block", `{"reason": "Which port?"}`)
	end(`{"max_retries": 1}`, "fail", `{"error": "no"}`)
	end(`{"needs_review": true}`, "complete", `{"usage": {"input_tokens": 9}}`)
	webtest.OK[wire.Plan](c.Do("PATCH /plans/"+plan.ID, `{"caps": {"tokens_per_day": 5}}`))
	webtest.OK[wire.Doc](c.Do("PUT /plans/"+plan.ID+"/docs/next", `{"content": "- a"}`))
	webtest.OK[wire.DocInfo](c.Do("POST /plans/"+plan.ID+"/docs/next/request-review", nil))
	webtest.OK[wire.AgentInfo](agent.Do("PUT /agents/builder/pause", `{"reason": "no key", "for_s": 600}`))
	server.SQL(`INSERT INTO agents (name, runner, last_seen_at) VALUES ('gone', true, now() - interval '1 hour')`)
	for _, p := range []wire.Plan{plan, hidden} {
		c.Patch(c.Task(p.ID, "late", "").ID, `{"assignee": "member", "due": "2020-01-01", "description": "cc @member and @viewer"}`)
	}
	read := func(reader webtest.Person) (kinds string, items []wire.InboxItem) {
		items = webtest.OK[wire.Inbox](reader.Do("GET /inbox", nil)).Items
		for _, item := range items {
			kinds += " " + string(item.Kind)
		}
		return kinds, items
	}
	kinds, items := read(member)
	expect.Equal(t, "a member's", kinds, " question review plan gave_up cap runner_paused runner_gone mention overdue")
	expect.Equal(t, "the question", items[0].Detail, "Which port?")
	for _, item := range items[1:] {
		expect.Equal(t, item.ID, member.Do("DELETE /inbox/"+item.ID, nil).Status, 204)
	}
	kinds, _ = read(member)
	expect.Equal(t, "after dismissing", kinds, " question")
	webtest.OK[wire.Doc](c.Do("PUT /plans/"+plan.ID+"/session-plan", `{"content": "- [ ] a"}`))
	webtest.OK[wire.DocInfo](c.Do("POST /plans/"+plan.ID+"/session-plan/request-review", nil))
	kinds, _ = read(member)
	expect.Equal(t, "with a session plan", kinds, " question plan")
	expect.Equal(t, "an agent sees no session plan", len(webtest.OK[wire.Inbox](agent.Do("GET /inbox", nil)).Items), 7)
	kinds, _ = read(viewer)
	expect.Equal(t, "a viewer's", kinds, " mention")
	expect.Equal(t, "my tasks", len(webtest.All[wire.Hit](member.Client, "/me/tasks")), 1)
}

func TestVisitsAreSeenAcrossServers(t *testing.T) {
	t.Parallel()
	first := webtest.Start(t)
	second, c, reader := webtest.Start(t, webtest.Beside(first)), first.Admin, first.Invite("reader", wire.RoleMember)
	plan := c.Plan("release")
	old := c.Task(plan.ID, "old", "")
	webtest.OK[wire.List[wire.Visitor]](reader.Do("PUT /plans/"+plan.ID+"/visit", wire.Visit{TaskID: old.ID, Seq: 2}))
	expect.Equal(t, "visitors", webtest.OK[wire.List[wire.Visitor]](second.Admin.Do("GET /plans/"+plan.ID+"/visitors", nil)).Items, []wire.Visitor{{ID: reader.ID, Name: "reader", TaskID: old.ID}})
	reader.Task(plan.ID, "own", "")
	fresh := c.Task(plan.ID, "fresh", "")
	expect.Equal(t, "news", webtest.OK[wire.News](reader.At(second).Do("GET /plans/"+plan.ID+"/news", nil)), wire.News{Since: 2, TaskIDs: []string{fresh.ID}})
	first.SQL(`UPDATE visits SET seen_at = now() - interval '16 seconds'`)
	expect.Equal(t, "after silence", len(webtest.OK[wire.List[wire.Visitor]](c.Do("GET /plans/"+plan.ID+"/visitors", nil)).Items), 0)
}
