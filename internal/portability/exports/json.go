package exports

import (
	"cmp"
	"reflect"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// The ways to a plan's rows. A session plan is left out, since only its session and people may read it.
const (
	ofTasks = `tasks t JOIN % r ON r.task_id = t.id WHERE t.plan_id = $1 ORDER BY t.number, `
	ofRuns  = `runs u JOIN % r ON r.run_id = u.id WHERE u.plan_id = $1 ORDER BY u.started_at, u.id, `
	ofDocs  = ` AND r.plan_id = $1 WHERE d.plan_id = $1 AND d.name NOT LIKE 'session._%' ORDER BY d.name, `
)

// fromElsewhere leaves out that a plan is the copy of an export, since the copy of this one will have that to say instead.
const fromElsewhere = `source NOT LIKE '` + planfile.Name + `:%'`

// json writes one record on each line.
func (e export) json() error {
	head, err := wire.Encode(planfile.Head{Format: planfile.Name, Version: planfile.Version, ExportedAt: time.Now().UTC().Truncate(time.Second), Plan: e.plan.Wire()})
	_ = e.print(strings.TrimSuffix(string(head), "}"))
	id, files := e.plan.ID, ""
	if e.options.NoFiles {
		files = ` LIMIT 0`
	}
	for _, write := range []func() error{
		list(e, "tasks", func(item func(planfile.Task) error) error { return queries.EachTask(e.ctx, e.q, id, item) }),
		list(e, "comments", func(item func(wire.Comment) error) error { return queries.EachComment(e.ctx, e.q, id, item) }),
		records[planfile.Run](e, 100, ofTasks+`r.ordinal`),
		records[planfile.Log](e, 50, ofRuns+`r.start`+files),
		records[planfile.Step](e, 100, ofRuns+`r.position`+files),
		records[planfile.Artifact](e, 1, ofRuns+`r.name`+files),
		records[planfile.Contents](e, 1, ofRuns+`r.run_id`+files),
		records[planfile.Thread](e, 50, ofTasks+`r.ordinal`),
		records[planfile.Reply](e, 100, ofTasks+`r.ordinal`),
		records[planfile.Attachment](e, 1, ofTasks+`r.created_at, r.id`+files),
		records[planfile.Doc](e, 100, `docs d JOIN % r ON r.id = d.id`+ofDocs+`r.id`),
		records[planfile.Revision](e, 10, `docs d JOIN % r ON r.doc_id = d.id`+ofDocs+`r.revision`),
		records[planfile.DocTask](e, 100, `docs d JOIN % r ON r.source = d.id`+ofDocs+`r.position`),
		records[planfile.Resource](e, 1000, `% r WHERE r.plan_id = $1 ORDER BY r.name`),
		records[planfile.View](e, 100, `% r WHERE r.plan_id = $1 ORDER BY r.name`),
		records[planfile.Milestone](e, 1000, `(SELECT `+store.MilestoneFields+` FROM % WHERE plan_id = $1) r ORDER BY r.number`),
		records[planfile.ImportedTask](e, 200, `tasks t JOIN % r ON r.task_id = t.id AND `+fromElsewhere+`
			WHERE t.plan_id = $1 ORDER BY t.number, r.source`),
		records[planfile.ImportedLanes](e, 100, `% r WHERE r.plan_id = $1 AND `+fromElsewhere+` ORDER BY r.source`),
		list(e, "events", func(item func(planfile.Raw) error) error {
			return db.Each(e.ctx, e.q, 200, item, `SELECT body FROM events WHERE plan_id = $1 AND NOT $2 ORDER BY seq`, id, e.options.NoHistory)
		}),
	} {
		if err == nil {
			err = write()
		}
	}
	if err != nil {
		return err // with no closing brace, so that the file cannot pass for a whole one
	}
	return e.print("}\n")
}

func list[T any](e export, name string, each func(item func(T) error) error) func() error {
	return func() error {
		_ = e.print(",\n\"", name, "\":[")
		separator := "\n"
		err := each(func(item T) error {
			encoded, err := wire.Encode(item)
			err, separator = cmp.Or(err, e.print(separator, string(encoded))), ",\n"
			return err
		})
		return cmp.Or(err, e.print("]"))
	}
}

// records writes the list of planfile.Records that holds T. In from, the first % stands for its table.
func records[T any](e export, batch int, from string) func() error {
	var tag reflect.StructTag
	for field := range reflect.TypeFor[planfile.Records]().Fields() {
		if field.Type.Elem() == reflect.TypeFor[T]() {
			tag = field.Tag
		}
	}
	var columns []string
	for field := range reflect.TypeFor[T]().Fields() {
		if name := field.Tag.Get("db"); name != "" && field.Tag.Get("json") != "-" {
			columns = append(columns, "r."+name)
		}
	}
	query := `SELECT ` + strings.Join(columns, ", ") + ` FROM ` + strings.Replace(from, "%", tag.Get("table"), 1)
	return list(e, tag.Get("json"), func(item func(T) error) error { return db.Each(e.ctx, e.q, batch, item, query, e.plan.ID) })
}
