package triage

import (
	"net/http"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/triage"
	"github.com/planboard-dev/planboard/wire"
)

// cardsInPage is small, since each card's likely duplicates are looked for.
const cardsInPage = 10

func (h handlers) show(w http.ResponseWriter, r *door.Request) error {
	list, err := h.read(r)
	switch {
	case err != nil:
		return err
	case r.FromScript():
		return door.Render(w, r, http.StatusOK, views.Cards(list))
	}
	return door.Render(w, r, http.StatusOK, views.Page(list))
}

func (h handlers) read(r *door.Request) (list views.List, err error) {
	ctx := r.Context()
	if list.Plan, err = h.App.Plans.Get(ctx, r.By, r.ID()); err != nil {
		return list, err
	}
	list.Cursor = r.Query("cursor")
	page, err := h.App.Queries.Triage(ctx, r.By, r.ID(), wire.Paging{Cursor: list.Cursor, Limit: cardsInPage})
	if err != nil {
		return list, err
	}
	list.Next = page.Next
	for _, task := range page.Items {
		similar, err := h.App.Search.Similar(ctx, r.By, r.ID(), wire.SimilarQuery{TaskID: task.ID})
		if err != nil {
			return list, err
		}
		list.Cards = append(list.Cards, views.Card{Task: task, Similar: similar})
	}
	if kit.Editable(ctx, list.Plan) {
		err = h.readTeam(r, &list)
	}
	return list, err
}

func (h handlers) readTeam(r *door.Request, list *views.List) error {
	teammates, err := h.App.Auth.Teammates(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	for _, mate := range teammates {
		if mate.Kind == wire.Person {
			list.People = append(list.People, mate.Name)
		}
	}
	workers, err := h.App.Agents.Team(r.Context(), r.ID())
	for _, worker := range workers {
		if worker.Unfit() == nil && !slices.Contains(list.People, worker.Name) {
			list.Agents = append(list.Agents, worker.Name)
		}
	}
	return err
}

func (h handlers) settle(w http.ResponseWriter, r *door.Request) error {
	shown, err := h.asShown(r)
	if err != nil {
		return err
	}
	task, err := h.act(r, shown)
	if err != nil {
		return door.InPageWords(err)
	}
	if !r.FromScript() {
		return h.Redirect(w, views.Path(r.ID(), r.Query("cursor")))
	}
	list, err := h.read(r)
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Settled(list, task, outcome(task)))
}

// asShown names the form's card, if it still waits and has the text that the reader saw.
func (h handlers) asShown(r *door.Request) (none tasks.Ref, _ error) {
	if err := r.By.Can(wire.RoleMember, r.ID()); err != nil {
		return none, err
	}
	switch task, err := h.App.Queries.Task(r.Context(), r.By, r.Text("task")); {
	case fault.Is(err, fault.KindNotFound), err == nil && task.PlanID != r.ID():
		return none, board.UnknownTask("task", r.Text("task"))
	case err != nil:
		return none, err
	case task.Archived || task.State != wire.StateBacklog:
		return none, fault.Conflict("settled", "#%d has just left the backlog, so nothing was done", task.Number)
	case views.Seen(task) != r.Text("seen"):
		return none, fault.Conflict("edit_conflict", "#%d has just been edited, so nothing was done; read it again", task.Number)
	default:
		return tasks.Ref{ID: task.ID, Versions: []int64{task.Version}}, nil
	}
}

func (h handlers) act(r *door.Request, task tasks.Ref) (wire.Task, error) {
	switch r.Text("do") {
	case "accept":
		return h.accept(r, task)
	case "cancel":
		return h.App.Tasks.Close(r.Context(), r.By, task, wire.Closing{As: wire.ClosedAsCancelled})
	case "duplicate":
		return h.closeAsDuplicate(r, task)
	}
	return wire.Task{}, door.ErrDamagedForm()
}

// accept moves a card to the queue, for whomever the form names.
func (h handlers) accept(r *door.Request, task tasks.Ref) (none wire.Task, _ error) {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return none, err
	}
	queue, found := board.Columns(plan.Columns).For(wire.KindReady)
	if !found {
		return none, fault.Conflict("no_column", "the plan has no ready column to send it to; add one")
	}
	fields := wire.TaskFields{Status: wire.Set(queue.ID), Assignee: r.Edited("assignee")}
	return h.App.Tasks.Update(r.Context(), r.By, task, wire.TaskPatch{TaskFields: fields})
}

func (h handlers) closeAsDuplicate(r *door.Request, task tasks.Ref) (none wire.Task, _ error) {
	typed := strings.TrimSpace(r.Text("of"))
	if err := input.CheckFilled("of", typed); err != nil {
		return none, err
	}
	original, err := h.App.Queries.Resolve(r.Context(), r.By, r.ID(), "of", typed)
	if err != nil {
		return none, err
	}
	return h.App.Tasks.Close(r.Context(), r.By, task, wire.Closing{As: wire.ClosedAsDuplicate, Of: original})
}

// outcome says what has become of a card.
func outcome(task wire.Task) string {
	switch ref := board.Ref(task.Number); {
	case task.ClosedAs != "":
		return "Closed " + ref + " as " + say.Archived(task) + "."
	case task.Assignee != "":
		return "Accepted " + ref + " for " + task.Assignee + "."
	default:
		return "Accepted " + ref + "."
	}
}
