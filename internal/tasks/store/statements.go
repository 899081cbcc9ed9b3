package store

import (
	"reflect"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/wire"
)

// These select a TaskRow from tasks t.
var (
	// BriefFields leaves out the description and the metadata. Tasks that are read that way can be placed and shown on
	// a board, but their content must not be written back.
	BriefFields = selecting(slices.Concat(columnsOf[identity](), columnsOf[standing](), columnsOf[content]()))
	// AllFields leaves out nothing.
	AllFields = selecting(columnsOf[TaskRow]())
)

var (
	selectTask  = `SELECT ` + AllFields + ` FROM tasks t WHERE t.id = $1`
	selectTasks = `SELECT ` + AllFields + ` FROM tasks t WHERE t.id = ANY ($1)`
	selectBrief = `SELECT ` + BriefFields + ` FROM tasks t WHERE t.id = ANY ($1) ORDER BY t.number`
)

func columnsOf[Row any]() []string {
	names, _ := db.Columns(reflect.TypeFor[Row]())
	return names
}

func selecting(columns []string) string {
	fields := "t." + strings.Join(columns, ", t.")
	return strings.Replace(fields, "t.due,", "t.due::text AS due,", 1)
}

// Find returns a task, archived or not, or the zero task.
func Find(q db.Reader, id string) (wire.Task, error) {
	if !ident.Valid(id) {
		return wire.Task{}, nil
	}
	var r TaskRow
	found, err := q.Find(&r, selectTask, id)
	if !found {
		return wire.Task{}, fault.While("reading the task", err)
	}
	return r.Task(), nil
}

// Get returns a task that the actor may see.
func Get(q db.Reader, by auth.Actor, id string) (wire.Task, error) {
	task, err := Find(q, id)
	if err == nil && (task.ID == "" || !by.Sees(task.PlanID)) {
		return wire.Task{}, fault.NotFound("task")
	}
	return task, err
}

// PlanOf returns the plan of a task that the actor may see.
func PlanOf(q db.Reader, by auth.Actor, id string) (planID string, err error) {
	if ident.Valid(id) {
		if _, err := q.Find(&planID, `SELECT plan_id FROM tasks WHERE id = $1`, id); err != nil {
			return "", fault.While("finding the task's plan", err)
		}
	}
	if planID == "" || !by.Sees(planID) {
		return "", fault.NotFound("task")
	}
	return planID, nil
}

// Select returns some fields of the tasks t that a clause picks, such as "t.id = ANY ($1) ORDER BY t.number".
func Select(q db.Reader, fields, clause string, args ...any) ([]wire.Task, error) {
	var rows []TaskRow
	err := q.Select(&rows, `SELECT `+fields+` FROM tasks t WHERE `+clause, args...)
	return Tasks(rows), fault.While("reading tasks", err)
}
