package shares_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/access/shares"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

const site = "https://board.example.com"

func create(w *apptest.World, by auth.Actor, fields ...string) (wire.Share, error) {
	return w.Shares.Create(w.Ctx, by, site, w.Plan.ID, apptest.Fields[wire.NewShare](w.T, fields...))
}

func open(w *apptest.World, share wire.Share) (shares.Opened, error) {
	return w.Shares.Open(w.Ctx, strings.TrimPrefix(share.URL, site+shares.Path))
}

// opened makes a share as Admin, and opens it.
func opened(w *apptest.World, fields ...string) shares.Opened {
	w.T.Helper()
	return apptest.Try(open(w, apptest.Try(create(w, w.Admin, fields...)).OK(w.T))).OK(w.T)
}

func TestBadInputMakesNoShare(t *testing.T) {
	w := apptest.New(t)
	for fields, field := range map[string]string{
		`"origins": ["https://a.example; script-src *"]`: "origins[0]",
		`"origins": ["https://a.example/path"]`:          "origins[0]",
		`"origins": ["*"]`:                               "origins[0]",
		`"fields": ["description"]`:                      "fields[0]",
		`"filter": {"states": ["asleep"]}`:               "filter.states[0]",
		`"expires_at": "2020-01-01T00:00:00Z"`:           "expires_at",
	} {
		expect.Equal(t, fields, apptest.Try(create(w, w.Admin, fields)).Refused(t, "invalid_value").Field, field)
	}
	expect.Equal(t, "shares", w.Count(`SELECT count(*) FROM shares`), 0)
}

func TestWhoMakesAShareAndWhenItEnds(t *testing.T) {
	w := apptest.New(t)
	others, hidden := w.Plan.ID, w.WithPlan(wire.NewPlan{Name: "private", Private: true}).Plan.ID
	// Each scenario has a member of its own, who is the admin of its plan.
	lead := func(w *apptest.World) auth.Actor {
		return w.Grant(w.Person(w.Plan.ID, wire.RoleMember), wire.RoleAdmin)
	}
	openAfter := func(change func(w *apptest.World, maker auth.Actor, share wire.Share)) func(*apptest.World) (any, error) {
		return func(w *apptest.World) (any, error) {
			maker := lead(w)
			share := apptest.Try(create(w, maker)).OK(w.T)
			apptest.Try(open(w, share)).OK(w.T)
			change(w, maker, share)
			return open(w, share)
		}
	}
	w.Run([]apptest.Scenario{
		{Name: "a member makes none", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return create(w, w.Agent("ops"))
		}},
		{Name: "a further plan needs its admin too", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return create(w, lead(w), fmt.Sprintf(`"plan_ids": [%q]`, others))
		}},
		{Name: "a further plan that is out of sight", Refused: "unknown_plan", Field: "plan_ids[0]", Do: func(w *apptest.World) (any, error) {
			return create(w, lead(w), fmt.Sprintf(`"plan_ids": [%q]`, hidden))
		}},
		{Name: "a member cannot revoke it", Do: openAfter(func(w *apptest.World, _ auth.Actor, share wire.Share) {
			apptest.Done(w.Shares.Revoke(w.Ctx, w.Agent("ops"), share.ID)).Refused(w.T, "forbidden")
		})},
		{Name: "it is revoked, once", Refused: "not_found", Do: openAfter(func(w *apptest.World, maker auth.Actor, share wire.Share) {
			results := apptest.AtOnce(3, func(int) error { return w.Shares.Revoke(w.Ctx, maker, share.ID) })
			expect.Equal(w.T, "results", results, map[string]int{"ok": 1, "not_found": 2})
		})},
		{Name: "it expires", Refused: "not_found", Do: openAfter(func(w *apptest.World, _ auth.Actor, share wire.Share) {
			w.SQL(`UPDATE shares SET expires_at = now() WHERE id = $1`, share.ID)
		})},
		{Name: "its maker is deactivated", Refused: "not_found", Do: openAfter(func(w *apptest.World, maker auth.Actor, _ wire.Share) {
			apptest.Try(w.People.Update(w.Ctx, w.Admin, maker.ID, wire.AccountPatch{Active: wire.Set(false)})).OK(w.T)
		})},
	})
}

func TestAPreviewIsWhatTheShareThenShows(t *testing.T) {
	w := apptest.New(t)
	w.Card("a", `"labels": ["public"], "assignee": "ana", "priority": 3`)
	w.Card("b", `"labels": ["public"], "status": "done"`)
	w.Card("c", `"labels": ["public"], "status": "done"`)
	w.Card("hidden")
	const fields = `"fields": ["priority"], "filter": {"labels": ["public"]}`
	extent := shares.Extent{Cards: 10}

	preview := apptest.Try(w.Shares.Preview(w.Ctx, w.Admin, w.Plan.ID, apptest.Fields[wire.NewShare](t, fields), extent)).OK(t)
	expect.Equal(t, "shares", w.Count(`SELECT count(*) FROM shares`), 0)
	expect.Equal(t, "total, done and percent", []int{preview.Total, preview.Done, preview.Percent}, []int{3, 2, 66})
	card := preview.Plans[0].Columns[1].Tasks[0]
	expect.Equal(t, "a card", card, wire.SharedTask{ID: card.ID, Number: 1, Rank: card.Rank, Priority: 3})
	expect.Equal(t, "the share", apptest.Try(w.Shares.Board(w.Ctx, opened(w, fields), extent)).OK(t), preview)
}

func TestASharesChartsHaveOnlyItsFields(t *testing.T) {
	w := apptest.New(t)
	w.Card("a")
	w.Complete(w.Admin, w.Claim(w.Admin), `"usage": {"cost_usd": 2}`)
	charts := func(fields string) apptest.Answer[wire.Charts] {
		return apptest.Try(w.Shares.Charts(w.Ctx, opened(w, `"fields": `+fields), "", 0))
	}
	charts(`["title"]`).Refused(t, "not_found")
	bare := charts(`["state"]`).OK(t)
	expect.Equal(t, "a title", bare.CycleTime.Items[0].Title, "")
	expect.Equal(t, "agents", len(bare.Agents), 0)
	expect.Equal(t, "a cost that is not shared", charts(`["state", "assignee"]`).OK(t).Agents[0].CostUSD, nil)
	expect.Equal(t, "one that is", charts(`["state", "assignee", "cost"]`).OK(t).Agents[0].CostUSD, new(2.0))

	other := w.WithPlan(wire.NewPlan{Name: "other"}).Plan
	apptest.Try(w.Shares.Charts(w.Ctx, opened(w), other.ID, 0)).Refused(t, "not_found")
}
