package ui

import (
	"cmp"
	"errors"
	"math"
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

func (d door) saveTeammate(w http.ResponseWriter, r *request) error {
	// The registry is the server's, but the form is for those who may change this plan.
	if err := r.by.Can(wire.RoleMember, r.id()); err != nil {
		return err
	}
	var patch wire.AgentPatch
	name, err := input.CleanName("name", r.text("name"))
	err = errors.Join(err,
		readEdited(r, "capabilities", readCommaList, &patch.Capabilities),
		readEdited(r, "capacity", readDecimal, &patch.Capacity),
		readEdited(r, "slots", wholeNumber, &patch.Slots))
	if err == nil && r.text("leave") != "" {
		_, err = d.app.Team.Leave(r.Context(), r.by, name)
	} else if err == nil {
		_, err = d.app.Agents.Describe(r.Context(), r.by, name, patch)
	}
	return d.answerPlanner(w, r, views.PlannerTeam, views.FormTeammate, err)
}

func (d door) saveResource(w http.ResponseWriter, r *request) error {
	var in wire.ResourceUnits
	err := readEdited(r, "units", wholeNumber, &in.Units)
	if r.text("forget") != "" {
		_, err = d.app.Team.Forget(r.Context(), r.by, r.id(), r.text("name"))
	} else if err == nil {
		_, err = d.app.Team.Declare(r.Context(), r.by, r.id(), r.text("name"), in)
	}
	return d.answerPlanner(w, r, views.PlannerTeam, views.FormResource, err)
}

func (d door) savePace(w http.ResponseWriter, r *request) error {
	var patch wire.PlanPatch
	err := readEdited(r, "effort_per_day", readDecimal, &patch.EffortPerDay)
	if err == nil {
		_, err = d.app.Plans.Update(r.Context(), r.by, r.id(), patch)
	}
	return d.answerPlanner(w, r, views.PlannerTeam, views.FormPace, err)
}

func (d door) sendMessage(w http.ResponseWriter, r *request) error {
	in, err := readMessage(r)
	if ref := strings.TrimSpace(r.text("task_id")); err == nil && ref != "" {
		in.TaskID, err = d.app.Tasks.Resolve(r.Context(), r.by, r.id(), "task_id", ref)
	}
	if err == nil {
		_, err = d.app.Team.Send(r.once(), r.by, r.id(), in)
	}
	form := r.text("type")
	if in.ReplyTo != "" {
		form = "" // its form may have gone with its negotiation
	}
	return d.answerPlanner(w, r, views.PlannerMessages, form, err)
}

func readMessage(r *request) (in wire.NewMessage, err error) {
	in = wire.NewMessage{
		Type: wire.EventType(r.text("type")), To: strings.TrimSpace(r.text("to")), Body: r.text("body"), ReplyTo: r.text("reply_to"),
		Resource: r.text("resource"), Close: r.text("close") != "", Doc: strings.TrimSpace(r.text("doc")),
	}
	if r.text("accept") != "" {
		in.Accept = new(r.text("accept") == "true")
	}
	var badBid, badVoters, badQuorum error
	if r.text("bid") != "" {
		in.Bid = new(float64)
		*in.Bid, badBid = readDecimal("bid", r.text("bid"))
	}
	in.Voters, badVoters = readCommaList("voters", r.text("voters"))
	in.Quorum, badQuorum = wholeNumber("quorum", r.text("quorum"))
	return in, cmp.Or(badBid, badVoters, badQuorum, readEdited(r, "deadline_s", minutes(7), &in.DeadlineS), readEdited(r, "lease_s", minutes(1), &in.LeaseS))
}

// minutes returns a reader of up to so many days in minutes, which gives seconds.
func minutes(days int) func(name, text string) (int, error) {
	return func(name, text string) (int, error) {
		n, err := readDecimal(name, text)
		if most := float64(days * 24 * 60); err == nil && text != "" && (n <= 0 || n > most) {
			err = fault.Invalid(name, "invalid_value", "must be a number of minutes, up to %v", most)
		}
		return int(math.Ceil(n * 60)), err
	}
}

func (d door) mergeDocs(w http.ResponseWriter, r *request) error {
	var merged wire.Merged
	names, err := readCommaList("docs", r.text("docs"))
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
	}
	if err == nil {
		merged, err = d.app.Team.Merge(r.once(), r.by, r.id(), wire.Merge{Docs: names})
	}
	if err != nil {
		return d.answerPlanner(w, r, views.PlannerMessages, views.FormMerge, err)
	}
	return d.toDoc(w, *merged.Doc)
}
