package planner

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/views/kit"
)

// teammateQuestion returns what to ask first, if the team's form would remove someone, or add someone who is there
// already. A form that is wrong in another way needs none, since the write will refuse it.
func (h handlers) teammateQuestion(r *door.Request, name string) *kit.Question {
	adding := r.Text("adding") != ""
	if meant, err := h.ResolveName(r, r.ID(), name); err == nil && adding {
		name = meant.Name
	}
	known, err := h.App.Agents.Entry(r.Context(), r.By, name)
	if err != nil || known.Name == "" || r.Agreed() {
		return nil
	}
	back := "/plans/" + r.ID() + "/planner/team"
	if r.Text("leave") != "" {
		return h.leavingQuestion(r, known.Name, back)
	}
	if !adding {
		return nil
	}
	change := func(what string, from any, field string) kit.Loss {
		return kit.Loss{Text: fmt.Sprintf("%s: from %v to %s", what, from, cmp.Or(strings.TrimSpace(r.Text(field)), "none"))}
	}
	return &kit.Question{
		Title: known.Name + " is on the team already. Replace their details?",
		Text:  "These would change, in every plan:",
		Losses: []kit.Loss{
			change("Skills", cmp.Or(kit.CommaList(known.Capabilities), "none"), "capabilities"),
			change("Capacity", known.Capacity, "capacity"),
			change("Cards at a time", known.Slots, "slots"),
		},
		Yes: "Replace them", Back: back,
	}
}

func (h handlers) leavingQuestion(r *door.Request, name, back string) *kit.Question {
	question := kit.Question{
		Title: "Remove " + name + " from the team?",
		Text:  "They leave the team of every plan, with their skills and capacity.",
		Yes:   "Remove them", Back: back,
	}
	held, err := h.App.Team.WouldFree(r.Context(), r.By, name)
	switch {
	case err != nil:
		question.Text += " Their unfinished cards, in every plan, will have no assignee."
	case len(held) == 0:
		question.Text += " They have no unfinished cards to free."
	default:
		question.Text += " These cards of theirs will have no assignee:"
	}
	for _, h := range held {
		question.Losses = append(question.Losses, kit.Loss{Text: say.Count(h.Tasks, "card") + " in " + h.PlanName, Route: "/plans/" + h.PlanID})
	}
	return &question
}
