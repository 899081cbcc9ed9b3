package queries

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

type conditions struct {
	terms []string
	args  []any
}

// add takes a term with a ? for each argument.
func (c *conditions) add(term string, args ...any) {
	for _, arg := range args {
		c.args = append(c.args, arg)
		term = strings.Replace(term, "?", "$"+strconv.Itoa(len(c.args)), 1)
	}
	c.terms = append(c.terms, term)
}

func conditionsOf(f wire.TaskFilter) (where conditions, err error) {
	err = errors.Join(
		input.CheckStorable("assignee", f.Assignee), input.CheckStorable("label", f.Label),
		input.CheckStorable("milestone", f.Milestone), input.CheckStorable("parent_id", f.ParentID), input.CheckStorable("q", f.Q))
	if err != nil {
		return where, err
	}
	archived, live, err := input.ReadArchived(f.Archived)
	if err != nil {
		return where, err
	}
	if archived != live {
		where.add(`t.archived = ?`, archived)
	} else {
		where.add(`true`)
	}
	if f.State != "" {
		if err := input.CheckChoice("state", f.State, wire.States); err != nil {
			return where, err
		}
		where.add(`t.state = ?`, f.State)
	}
	if f.Assignee == None {
		where.add(`t.assignee = ''`)
	} else if f.Assignee != "" {
		where.add(`t.assignee = ?`, f.Assignee)
	}
	if f.Label == None {
		where.add(`t.labels = '{}'`)
	} else if f.Label != "" {
		where.add(`? = ANY (t.labels)`, f.Label)
	}
	if f.Milestone == None {
		where.add(`t.milestone_id IS NULL`)
	} else if f.Milestone != "" { // ids differ between plans, so the namesakes in others match nothing
		where.add(`t.milestone_id = ANY (?::text || ARRAY(SELECT id FROM milestones WHERE folded = ? AND NOT deleted))`, f.Milestone, board.Fold(f.Milestone))
	}
	if f.ParentID != "" {
		where.add(`t.parent_id = ?`, f.ParentID)
	}
	if f.Priority != "" {
		least, err := strconv.ParseInt(f.Priority, 10, 32)
		if err != nil {
			return where, fault.Invalid("priority", "invalid_value", "must be a whole number")
		}
		where.add(`t.priority >= ?`, least)
	}
	number, words, err := input.ReadSearch(f.Q)
	if number > 0 {
		where.add(`t.number = ?`, number)
	}
	for _, word := range words {
		where.add(HasWord("?"), word, word, word, word)
	}
	err = cmp.Or(err, where.due(f))
	return where, err
}

// None, in a filter, matches the tasks that have no assignee, no label or no milestone.
const None = "-"

// HasWord returns SQL for whether the task t has the text of a parameter in its title, labels, description or comments,
// or as its id in another tool.
func HasWord(parameter string) string {
	word := `(SELECT search_fold(` + parameter + `))` // once, and not for each task
	return `(strpos(search_fold(concat_ws(E'\n', t.title, array_to_string(t.labels, E'\n'), t.description)), ` + word + `) > 0
		OR (SELECT bool_or(strpos(search_fold(body), ` + word + `) > 0) FROM comments WHERE task_id = t.id)
		OR strpos(` + word + `, '-') > 0 AND (SELECT bool_or(search_fold(key COLLATE "default") = ` + word + `) FROM ` + ForeignIDs + `))`
}

// ForeignIDs picks the rows whose key is an id that the task t has in another tool, such as ENG-41.
const ForeignIDs = `imported_tasks WHERE task_id = t.id AND key ~ '^\w+-\w+' AND NOT starts_with(key, 'pb-')`

func (c *conditions) due(f wire.TaskFilter) error {
	day, err := input.ReadToday(f.Today, time.Now())
	if err != nil {
		return err
	}
	switch today := day.Format(time.DateOnly); f.Due {
	case "":
	case "none":
		c.add(`t.due IS NULL`)
	case "overdue":
		c.add(`t.due < ? AND t.state <> 'done'`, today)
	case "today":
		c.add(`t.due = ?`, today)
	case "week":
		c.add(`t.due - ?::date BETWEEN 0 AND 7`, today)
	default:
		if last, err := time.Parse(time.DateOnly, f.Due); err != nil || last.Year() == 0 {
			return fault.Invalid("due", "invalid_value", "must be overdue, today, week, none, or a date such as 2027-01-31")
		}
		c.add(`t.due <= ?`, f.Due)
	}
	return nil
}

func (c conditions) sql() string { return strings.Join(c.terms, " AND ") }
