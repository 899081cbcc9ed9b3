package search_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func TestSimilarTitlesAreFoundInTheirOwnPlan(t *testing.T) {
	w := apptest.New(t)
	crash := w.Card("The login page crashes on Safari")
	w.Card("Login page crashed", `"status": "done"`)
	w.Card("Fix the header of the page")
	w.Card("Café menu prices")
	w.Card("登录页面崩溃")
	other := w.WithPlan(wire.NewPlan{Name: "Other"})
	elsewhere := other.Card("The login page crashes on Safari")
	similar := func(in wire.SimilarQuery) string {
		found := apptest.Try(w.Search.Similar(w.Ctx, w.Admin, w.Plan.ID, in)).OK(t)
		return apptest.Join(found, func(task wire.SimilarTask) string { return task.Title + ": " + say.SimilarStanding(task) + "." })
	}
	check := func() {
		for title, want := range map[string]string{
			"safari crashing at login": "The login page crashes on Safari: todo. Login page crashed: already done.",
			"CAFE price":               "Café menu prices: todo.",
			"登录页面会崩溃":                  "登录页面崩溃: todo.",
			"Fix the footer of a page": "",
			"the":                      "",
		} {
			expect.Equal(t, title, similar(wire.SimilarQuery{Title: title}), want)
		}
		expect.Same(t, similar(wire.SimilarQuery{TaskID: crash.ID}), "Login page crashed: already done.")
	}
	check()
	apptest.Done(w.Search.Fill(w.Ctx)).OK(t)
	w.SQL(`UPDATE plans SET last_number = 1000 WHERE id = $1`, w.Plan.ID) // so only the index finds them
	check()
	apptest.Try(w.Search.Similar(w.Ctx, w.Admin, w.Plan.ID, wire.SimilarQuery{TaskID: elsewhere.ID})).Refused(t, "unknown_task")
	apptest.Try(w.Search.Similar(w.Ctx, w.Admin, w.Plan.ID, wire.SimilarQuery{})).Refused(t, "invalid_value")
	outsider := w.Token(wire.NewToken{Name: "outsider", Role: wire.RoleMember, PlanID: other.Plan.ID})
	apptest.Try(w.Search.Similar(w.Ctx, outsider, w.Plan.ID, wire.SimilarQuery{Title: "login page"})).Refused(t, "not_found")
}
