package planner

import (
	"cmp"
	"errors"
	"math"
	"net/http"
	"net/url"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	views "github.com/planboard-dev/planboard/views/planner"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) saveTeammate(w http.ResponseWriter, r *door.Request) error {
	// The registry is the server's, but the form is for those who may change this plan.
	if err := r.By.Can(wire.RoleMember, r.ID()); err != nil {
		return err
	}
	var patch wire.AgentPatch
	name, err := input.CleanName("name", r.Text("name"))
	err = errors.Join(err,
		door.ReadEdited(r, "capabilities", door.ReadCommaList, &patch.Capabilities),
		door.ReadEdited(r, "capacity", door.ReadDecimal, &patch.Capacity),
		door.ReadEdited(r, "slots", door.ReadWholeNumber, &patch.Slots))
	if question := h.teammateQuestion(r, name); err == nil && question != nil {
		return door.Ask(w, r, *question)
	}
	if err == nil && r.Text("leave") != "" {
		_, err = h.App.Team.Leave(r.Context(), r.By, name)
	} else if err == nil {
		return h.describeTeammate(w, r, name, patch)
	}
	return h.answerPlanner(w, r, views.TabTeam, views.FormTeammate, err)
}

func (h handlers) describeTeammate(w http.ResponseWriter, r *door.Request, typed string, patch wire.AgentPatch) error {
	meant, err := h.ResolveName(r, r.ID(), typed)
	if err == nil {
		_, err = h.App.Agents.Describe(r.Context(), r.By, meant.Name, patch)
	}
	if err == nil && meant.Warning != "" {
		return h.Redirect(w, "/plans/"+r.ID()+"/planner/team?stranger="+url.QueryEscape(meant.Name))
	}
	return h.answerPlanner(w, r, views.TabTeam, views.FormTeammate, err)
}

func (h handlers) saveResource(w http.ResponseWriter, r *door.Request) error {
	var in wire.ResourceUnits
	err := door.ReadEdited(r, "units", door.ReadWholeNumber, &in.Units)
	if r.Text("forget") != "" {
		_, err = h.App.Team.Forget(r.Context(), r.By, r.ID(), r.Text("name"))
	} else if err == nil {
		_, err = h.App.Team.Declare(r.Context(), r.By, r.ID(), r.Text("name"), in)
	}
	return h.answerPlanner(w, r, views.TabTeam, views.FormResource, err)
}

func (h handlers) savePace(w http.ResponseWriter, r *door.Request) error {
	var patch wire.PlanPatch
	err := door.ReadEdited(r, "effort_per_day", door.ReadDecimal, &patch.EffortPerDay)
	if err == nil {
		_, err = h.App.Plans.Update(r.Context(), r.By, r.ID(), patch)
	}
	return h.answerPlanner(w, r, views.TabTeam, views.FormPace, err)
}

func (h handlers) sendMessage(w http.ResponseWriter, r *door.Request) error {
	in, err := readMessage(r)
	if ref := strings.TrimSpace(r.Text("task_id")); err == nil && ref != "" {
		in.TaskID, err = h.App.Queries.Resolve(r.Context(), r.By, r.ID(), "task_id", ref)
	}
	if err == nil {
		_, err = h.App.Team.Send(r.Once(), r.By, r.ID(), in)
	}
	form := r.Text("type")
	if in.ReplyTo != "" {
		form = "" // its form may have gone with its negotiation
	}
	return h.answerPlanner(w, r, views.TabMessages, form, err)
}

func readMessage(r *door.Request) (in wire.NewMessage, err error) {
	in = wire.NewMessage{
		Type: wire.EventType(r.Text("type")), To: strings.TrimSpace(r.Text("to")), Body: r.Text("body"), ReplyTo: r.Text("reply_to"),
		Resource: r.Text("resource"), Close: r.Text("close") != "", Doc: strings.TrimSpace(r.Text("doc")),
	}
	if r.Text("accept") != "" {
		in.Accept = new(r.Text("accept") == "true")
	}
	var badBid, badVoters, badQuorum error
	if r.Text("bid") != "" {
		in.Bid = new(float64)
		*in.Bid, badBid = door.ReadDecimal("bid", r.Text("bid"))
	}
	in.Voters, badVoters = door.ReadCommaList("voters", r.Text("voters"))
	in.Quorum, badQuorum = door.ReadWholeNumber("quorum", r.Text("quorum"))
	return in, cmp.Or(badBid, badVoters, badQuorum, door.ReadEdited(r, "deadline_s", minutes(7), &in.DeadlineS), door.ReadEdited(r, "lease_s", minutes(1), &in.LeaseS))
}

// minutes returns a reader of up to so many days in minutes, which gives seconds.
func minutes(days int) func(name, text string) (int, error) {
	return func(name, text string) (int, error) {
		n, err := door.ReadDecimal(name, text)
		if most := float64(days * 24 * 60); err == nil && text != "" && (n <= 0 || n > most) {
			err = fault.Invalid(name, "invalid_value", "must be a number of minutes, up to %v", most)
		}
		return int(math.Ceil(n * 60)), err
	}
}

func (h handlers) mergeDocs(w http.ResponseWriter, r *door.Request) error {
	var merged wire.Merged
	names, err := door.ReadCommaList("docs", r.Text("docs"))
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
	}
	if err == nil {
		merged, err = h.App.Team.Merge(r.Once(), r.By, r.ID(), wire.Merge{Docs: names})
	}
	if err != nil {
		return h.answerPlanner(w, r, views.TabMessages, views.FormMerge, err)
	}
	return h.ToDoc(w, *merged.Doc)
}
