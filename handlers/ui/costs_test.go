package ui_test

import (
	"net/http"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAPriceAndABudgetShowOnEveryPageThatHasACost(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	base := "/plans/" + plan.ID
	v.get(base+"/costs").is(http.StatusOK, "Nothing spent")
	card := "/tasks/" + s.Admin.Task(plan.ID, "<b>dear", "todo").ID
	v.get(card).submit(card, "budget_usd", "2").is(http.StatusOK, "set the budget to $2.00")
	webtest.OK[wire.Run](s.Admin.Do("POST "+claim(s.Admin, plan.ID)+"/fail", `{"usage": {"model": "acme/m", "input_tokens": 1000000}}`))
	v.get(base+"/costs").is(http.StatusOK, "<b>dear", "The cost of 1 run is unknown")

	prices := v.get("/prices").is(http.StatusOK, "Waiting for a price: acme/m")
	prices.submit("/prices", "model", "acme/m", "input_usd", "2.5").is(http.StatusUnprocessableEntity, "0 if they are free")
	prices = prices.submit("/prices", "model", "acme/m", "input_usd", "2.5", "output_usd", "0.125").is(http.StatusOK, "$2.50 input · $0.125 output")
	for _, page := range []string{card, base, base + "/costs?by=model", base + "/digest", "/inbox"} {
		v.get(page).is(http.StatusOK, "$2.50 (estimated)")
	}
	v.get(base).is(http.StatusOK, "$2.50 est.")
	v.get("/inbox").is(http.StatusOK, "its budget of $2.00 is spent", "Open it to raise the budget")
	v.get(base+"/settings").is(http.StatusOK, "$2.50 (with estimates)")
	v.get(card).is(http.StatusOK, "Stopped by its budget", "raise the budget").submit(card, "budget_usd", "").is(http.StatusOK, "removed the budget", "Retry")

	price := webtest.OK[wire.Price](s.Admin.Do("PUT /prices/acme%2Fm", `{"input_usd": 3, "output_usd": 1}`))
	expect.Same(t, price.Model, "acme/m")
	prices.submit("/prices/remove").is(http.StatusOK, "Waiting for a price")
}
