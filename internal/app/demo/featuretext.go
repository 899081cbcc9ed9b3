package demo

const featurePlan = `# Scale a recipe

A cook picks the number of servings, and every quantity follows.

- [ ] T1 Keep quantities as fractions #backend
  A third of a cup, tripled, must be one cup.
- [ ] T2 Scale each ingredient (depends on T1) #backend
  Salt "to taste" has no quantity, and stays as it is.
- [ ] T3 Write quantities as cooks do (depends on T1) #backend
- [ ] T4 Add servings to the recipe page (depends on T2, T3) #feature
  From 1 to 48 servings.
- [ ] T5 Explain scaling in the help (depends on T4) #docs
`

// change is an agent's work on a card of the feature: one new file.
type change struct {
	title, summary, path, code string
	usd                        float64
}

var changes = []change{
	{
		title: "Keep quantities as fractions", summary: "Quantities are exact fractions, in lowest terms.", usd: 0.42,
		path: "scale/quantity.go", code: `package scale

// Quantity is an exact amount. The zero Quantity is "to taste".
type Quantity struct{ Num, Den int }

// Times returns q multiplied by num/den, in lowest terms.
func (q Quantity) Times(num, den int) Quantity {
	if q.Num == 0 {
		return q
	}
	a, b := q.Num*num, q.Den*den
	for b != 0 {
		a, b = b, a%b
	}
	return Quantity{q.Num * num / a, q.Den * den / a}
}`,
	},
	{
		title: "Scale each ingredient", summary: "`For` returns a scaled copy, so the stored recipe never changes.", usd: 0.61,
		path: "scale/recipe.go", code: `package scale

import "slices"

type Ingredient struct {
	Name, Unit string
	Amount     Quantity
}

type Recipe struct {
	Servings    int
	Ingredients []Ingredient
}

// For returns the recipe for some servings.
func (r Recipe) For(servings int) Recipe {
	scaled := Recipe{servings, slices.Clone(r.Ingredients)}
	for i, ingredient := range r.Ingredients {
		scaled.Ingredients[i].Amount = ingredient.Amount.Times(servings, r.Servings)
	}
	return scaled
}`,
	},
	{
		title: "Write quantities as cooks do", summary: "Three halves are written 1 1/2. I did not round odd fractions such as 5/7: say if you want that.", usd: 0.37,
		path: "scale/words.go", code: `package scale

import "fmt"

func (q Quantity) String() string {
	switch {
	case q.Num == 0:
		return "to taste"
	case q.Den == 1:
		return fmt.Sprint(q.Num)
	case q.Num < q.Den:
		return fmt.Sprintf("%d/%d", q.Num, q.Den)
	}
	return fmt.Sprintf("%d %d/%d", q.Num/q.Den, q.Num%q.Den, q.Den)
}`,
	},
	{
		title: "Add servings to the recipe page", summary: "The page takes `?servings=`. Anything outside 1 to 48 shows the recipe as it was written.", usd: 0.88,
		path: "web/servings.go", code: `package web

import (
	"net/http"
	"strconv"

	"recipes/scale"
)

const maxServings = 48

func asAsked(r *http.Request, recipe scale.Recipe) scale.Recipe {
	servings, err := strconv.Atoi(r.FormValue("servings"))
	if err != nil || servings < 1 || servings > maxServings {
		return recipe
	}
	return recipe.For(servings)
}`,
	},
	{
		title: "Explain scaling in the help", summary: "One short page, with the warning about baking times.", usd: 0.19,
		path: "help/scaling.md", code: `# Cook for more, or for fewer

Change **Servings** above the ingredients, and every quantity follows.

Times and oven temperatures stay as they are. A larger cake needs longer, so test it with a skewer.`,
	},
}
