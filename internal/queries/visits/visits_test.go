package visits_test

import (
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func visit(w *apptest.World, by auth.Actor, in wire.Visit) {
	w.T.Helper()
	apptest.Try(w.Visits.Record(w.Ctx, by, w.Plan.ID, in)).OK(w.T)
}

func TestWhoIsHereIsTheSameOnEveryServer(t *testing.T) {
	w := apptest.New(t)
	card := w.Card("a")
	w.Mark()
	other, ana, bo := w.Beside(), w.Person("ana", wire.RoleViewer), w.Person("bo", wire.RoleMember)
	visitors := func() []wire.Visitor {
		return apptest.Try(other.Visits.Visitors(w.Ctx, w.Admin, w.Plan.ID)).OK(t).Items
	}

	visit(w, bo, wire.Visit{})
	visit(w, ana, wire.Visit{TaskID: card.ID})
	anas := wire.Visitor{ID: ana.ID, Name: "ana", TaskID: card.ID}
	expect.Equal(t, "both", visitors(), []wire.Visitor{anas, {ID: bo.ID, Name: "bo"}})
	visit(w, bo, wire.Visit{Leaving: true})
	expect.Equal(t, "when one has left", visitors(), []wire.Visitor{anas})
	w.SQL(`UPDATE visits SET seen_at = now() - interval '16 seconds'`)
	expect.Equal(t, "after a silence", visitors(), []wire.Visitor{})

	apptest.Try(w.Visits.Record(w.Ctx, w.Agent("ops"), w.Plan.ID, wire.Visit{})).Refused(t, "forbidden")
	apptest.Try(w.Visits.Record(w.Ctx, ana, w.Plan.ID, wire.Visit{TaskID: "x"})).Refused(t, "unknown_task")
	w.Happened("")
}

func TestWhatIsNewsToSomeoneWhoComesBack(t *testing.T) {
	w := apptest.New(t)
	ana := w.Person("ana", wire.RoleMember)
	news := func(w *apptest.World) (any, error) {
		w.Mark()
		news, err := w.Visits.News(w.Ctx, ana, w.Plan.ID)
		return "[" + apptest.Join(news.TaskIDs, func(id string) string { return w.Task(id).Title }) + "]", err
	}
	w.Run([]apptest.Scenario{
		{Name: "nothing on a first visit", Answer: "[]", Do: func(w *apptest.World) (any, error) {
			w.Card("a")
			return news(w)
		}},
		{Name: "what others changed, the latest first", Answer: "[a c]", Do: func(w *apptest.World) (any, error) {
			a, b := w.Card("a"), w.Card("b")
			visit(w, ana, wire.Visit{Seq: w.Mark()})
			w.Card("c")
			w.Comment(w.Admin, a.ID, "another's")
			w.Comment(ana, b.ID, "her own")
			return news(w)
		}},
		{Name: "an old tab does not bring old news back", Answer: "[]", Do: func(w *apptest.World) (any, error) {
			w.Card("a")
			visit(w, ana, wire.Visit{Seq: w.Mark()})
			visit(w, ana, wire.Visit{Seq: 1})
			return news(w)
		}},
		{Name: "a seq past the head hides nothing", Answer: "[a]", Do: func(w *apptest.World) (any, error) {
			visit(w, ana, wire.Visit{Seq: 99})
			w.Card("a")
			return news(w)
		}},
	})
}
