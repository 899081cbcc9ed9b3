package repos

import (
	"regexp"
	"slices"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/branchname"
	"github.com/planboard-dev/planboard/wire"
)

// maxCardsOfAPull is how many cards' links in one pull request count.
const maxCardsOfAPull = 10

// cardLink finds a link to a card under any of the server's addresses.
var cardLink = regexp.MustCompile(`/tasks/([0-9a-f]{12})\b`)

// joinNamed joins a pull request to the tasks that it names, if its author may push.
func (r *round) joinNamed(pull forge.Pull, links []*link) error {
	if pull.Base != r.base || pull.State == forge.Closed && markedFor(pull) == "" {
		return nil
	}
	var linked []string
	for _, l := range links {
		if l.Number == pull.Number {
			linked = append(linked, l.TaskID)
		}
	}
	named, err := r.namedBy(pull, linked)
	if err != nil || len(named) == 0 {
		return err
	}
	if trusted, err := r.canWrite(pull.Author); !trusted {
		return err
	}
	for _, task := range named {
		l := r.newLink(task, pull)
		if pull.State == forge.Open && !r.mayJoin(task) {
			continue // it may yet, when the task's other pull request is closed
		}
		if pull.State != forge.Open {
			if err := r.readAgain(l); err != nil {
				return err
			}
		}
		if err := r.start(l, r.mayJoin); err != nil {
			return err
		}
	}
	return nil
}

// namedBy returns the tasks that a pull request names, but for those that it is linked to. One that a server opened
// names its own alone, whatever its summary says.
func (r *round) namedBy(pull forge.Pull, linked []string) ([]wire.Task, error) {
	var ids []string
	number := 0
	if own := markedFor(pull); own != "" {
		ids = []string{own}
	} else {
		number = branchname.Number(pull.Branch)
		for _, match := range cardLink.FindAllStringSubmatch(pull.Title+"\n"+pull.Body, maxCardsOfAPull) {
			ids = append(ids, match[1])
		}
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(linked, id) })
	if len(ids) == 0 && (number == 0 || len(linked) > 0) {
		return nil, nil
	}
	found, err := store.Select(r.db.With(r.ctx), store.BriefFields, `t.plan_id = $1 AND (t.id = ANY ($2) OR t.number = $3) ORDER BY t.number`,
		r.repo.PlanID, store.OrEmpty(ids), number)
	return slices.DeleteFunc(found, func(task wire.Task) bool {
		return slices.Contains(linked, task.ID) || !slices.Contains(ids, task.ID) && !branchname.IsOf(task, pull.Branch)
	}), err
}

// mayJoin reports whether a task can take a pull request of this repository. It has one at a time.
func (r *round) mayJoin(task wire.Task) bool {
	elsewhere := task.Repo() != "" && task.Repo() != r.repo.Name
	return !elsewhere && !task.Archived && !task.Planning && task.State != wire.StateDone && !task.PullRequest.IsOpen()
}
