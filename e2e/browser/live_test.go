package browser

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestTwoBrowsersAndAProgramSeeOneBoard(t *testing.T) {
	s := newSite(t)
	a, b := s.card("a", "todo"), s.card("b", "todo")
	second := launch(t)
	t.Cleanup(func() { second.quit(t) })
	one, other := s.board(), s.boardIn(second)
	everyoneSees := func(picture string) {
		t.Helper()
		s.stores(picture)
		one.shows(picture)
		other.shows(picture)
	}

	one.lift(a)
	one.drop(column("doing"), 0.5, "todo: b | doing: a")
	everyoneSees("todo: b | doing: a")

	s.agent.Move(b.ID, wire.Move{Before: a.ID})
	everyoneSees("doing: b a")

	other.fill(column("done")+" [name=title]", "c")
	other.press(input.Enter)
	everyoneSees("doing: b a | done: c")
	one.sees("#progress", "1 of 3 done")
	one.sees(column("doing")+" .count", "2")
}

func TestAReconnectShowsThatTheBoardIsStaleAndMissesNothing(t *testing.T) {
	s := newSite(t)
	a, gone := s.card("a", "todo"), s.card("gone", "todo")
	b := s.board()
	b.expectRefusals()
	b.eval("window.loadedOnce = true")

	s.proxy.cutRequests()
	b.sees("#link", "may be out of date")
	s.agent.Move(a.ID, wire.Move{Status: "done"})
	s.agent.Patch(a.ID, `{"title": "renamed"}`)
	s.card("new", "doing")
	webtest.OK[wire.Task](s.agent.Do("DELETE /tasks/"+gone.ID, nil))
	b.shows("todo: a gone")

	s.proxy.mend()
	b.linkIs("live")
	b.shows("doing: new | done: renamed")
	b.until("window.loadedOnce", "true")
}

func TestABoardIsFetchedAgainAfterItsLogIsReset(t *testing.T) {
	s := newSite(t)
	task := s.card("a", "todo")
	b := s.board()
	b.expectRefusals()
	b.open(task)

	// As a restore from a backup does, this changes the plan without an event.
	database, err := sql.Open("postgres", s.DatabaseURL)
	b.must(err)
	defer database.Close()
	s.proxy.cutSockets()
	_, err = database.Exec(`UPDATE tasks SET title = 'restored'; UPDATE plans SET epoch = epoch + 1`)
	b.must(err)
	s.proxy.mend()

	b.shows("todo: restored")
	b.holds("#task-title", "restored")
	s.card("later", "done")
	b.shows("todo: restored | done: later")
}

func TestOneCardsChangeSendsOneCard(t *testing.T) {
	s := newSite(t)
	moved := s.card("a", "todo")
	s.card("b", "todo")
	s.card("c", "done")
	b := s.board()
	b.traffic()

	s.agent.Move(moved.ID, wire.Move{Status: "done"})
	b.shows("todo: b | done: c a")
	var sent, asked string
	eventually(t, "cards sent", "1", func() string {
		frames, requests := b.traffic()
		sent, asked = sent+strings.Join(frames, ""), asked+strings.Join(requests, " ")
		return fmt.Sprint(strings.Count(sent, "data-task-id"))
	})
	if strings.Contains(asked, s.plan.ID) {
		t.Errorf("the browser also fetched %s", asked)
	}
}

func TestAColumnRenameArrivesLiveAndKeepsWhatIsBeingTyped(t *testing.T) {
	s := newSite(t)
	a := s.card("a", "doing")
	b := s.board()
	b.fill(column("doing")+" [name=title]", "half")

	webtest.OK[wire.Plan](s.Admin.Do("PATCH /plans/"+s.plan.ID+"/columns/doing", `{"name": "Building", "wip_limit": 1}`))
	b.shows("Building: a")
	b.write("way")
	b.press(input.Enter)
	b.shows("Building: a halfway")
	b.sees(column("Building")+" .count", "2 / 1 over limit")

	b.lift(a)
	b.drop(column("done"), 0.5, "Building: halfway | done: a")
	s.stores("Building: halfway | done: a")

	webtest.OK[wire.Plan](s.Admin.Do("DELETE /plans/"+s.plan.ID, nil))
	b.sees("#board .notice", "read-only")
	b.seesNo(".quick-add")
}

func TestALongColumnLoadsMoreAsItScrolls(t *testing.T) {
	s := newSite(t)
	var batch wire.Batch
	for i := range 130 {
		batch.Tasks = append(batch.Tasks, wire.BatchTask{TaskFields: wire.TaskFields{Title: wire.Set(fmt.Sprint(i))}})
	}
	made := webtest.OK[wire.List[wire.Task]](s.agent.Do("POST /plans/"+s.plan.ID+"/tasks/batch", batch)).Items
	b := s.board()
	const loaded = `document.querySelectorAll("[data-task-id]").length`
	b.until(loaded, "50")

	// One card leaves the loaded part, one enters it, and one is added beyond it.
	s.agent.Move(made[0].ID, wire.Move{After: made[70].ID})
	s.agent.Move(made[120].ID, wire.Move{Before: made[1].ID})
	s.card("last", "todo")
	b.sees(column("todo")+" .count", "131")
	b.until(loaded, "50")

	b.until(`(`+find(".column-scroll")+`.scrollTop = 1e6, `+loaded+`)`, "131")
	b.shows(s.Admin.Picture(s.plan.ID))

	scrolled := b.eval(find(".column-scroll") + ".scrollTop")
	webtest.OK[wire.Plan](s.Admin.Do("PATCH /plans/"+s.plan.ID, `{"name": "Renamed"}`))
	b.sees("h1", "Renamed")
	b.until(loaded, "131")
	b.until(find(".column-scroll")+".scrollTop", scrolled)
}

func TestABoardWhoseSessionEndsGoesToSignIn(t *testing.T) {
	s := newSite(t)
	b := s.board()
	b.expectRefusals()
	admin, err := s.App.Auth.Session(t.Context(), s.session)
	b.must(err)
	b.must(s.App.Auth.SignOut(t.Context(), admin))
	b.sees("h1", "Sign in")
	b.holds("[name=next]", "/plans/"+s.plan.ID)
}

func TestTheBoardEndsUpAsStoredAfterManyChangesAndCuts(t *testing.T) {
	s := newSite(t)
	var cards []wire.Task
	for i := range 12 {
		cards = append(cards, s.card(fmt.Sprint(i), s.plan.Columns[i%3].Name))
	}
	b := s.board()
	b.expectRefusals()
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 4 {
		if round%2 == 1 {
			s.proxy.cutSockets() // what follows then comes in one frame
		}
		for range 60 {
			task, other := "/tasks/"+cards[random.IntN(len(cards))].ID, cards[random.IntN(len(cards))].ID
			// Some of these are refused, which changes nothing.
			switch random.IntN(8) {
			case 0:
				s.agent.Do("DELETE "+task, nil)
			case 1, 2:
				s.agent.Do("POST "+task+"/restore", nil)
			case 3:
				s.agent.Do("POST "+task+"/move", wire.Move{Status: s.plan.Columns[random.IntN(3)].Name})
			case 4, 5:
				s.agent.Do("POST "+task+"/move", wire.Move{After: other})
			default:
				s.agent.Do("POST "+task+"/move", wire.Move{Before: other})
			}
		}
		s.proxy.mend()
		b.shows(s.Admin.Picture(s.plan.ID))
	}
}
