package formats

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/planboard-dev/planboard/wire"
)

// masterTag is the tag of a file that has none.
const masterTag = "master"

type taskMasterTag struct {
	name  string
	tasks gjson.Result
}

func taskMasterTags(top gjson.Result) (tags []taskMasterTag) {
	var visit func(name, value gjson.Result) bool
	visit = func(name, value gjson.Result) bool {
		switch {
		case name.Str == "tasks" && value.IsArray():
			tags = append(tags, taskMasterTag{masterTag, value})
		case value.IsObject() && value.Get("tasks").IsArray():
			tags = append(tags, taskMasterTag{name.Str, value.Get("tasks")})
		case name.Str == "tags" && value.IsObject():
			value.ForEach(visit)
		}
		return len(tags) < maxColumns
	}
	top.ForEach(visit)
	return tags
}

// readTaskMaster reads tasks.json. Each tag counts its tasks from 1, so a key holds both.
func (b *Board) readTaskMaster(d *document, top gjson.Result) error {
	b.Format, b.unordered = "taskmaster", true
	b.Name = cmp.Or(top.Get("metadata.projectName").Str, top.Get("meta.projectName").Str)
	b.lane("pending", wire.KindReady)
	b.lane("in-progress", wire.KindActive)
	b.lane("done", wire.KindDone)
	tags := taskMasterTags(top)
	for _, tag := range tags {
		var labels []string
		if len(tags) > 1 {
			labels = []string{tag.name}
		}
		if err := b.readMasterTasks(d, tag.tasks, tag.name+"/", "", labels); err != nil {
			return err
		}
	}
	return nil
}

// readMasterTasks reads the tasks of a tag, or the subtasks of the one whose id is parent.
func (b *Board) readMasterTasks(d *document, list gjson.Result, tag, parent string, labels []string) error {
	// within returns the full id of a sibling, which a subtask may give as 2 or as 7.2.
	within := func(id string) string {
		if parent == "" || strings.Contains(id, ".") {
			return id
		}
		return parent + "." + id
	}
	siblings := map[string]bool{}
	for task := range each(list) {
		if siblings[within(idText(task.Get("id")))] = true; len(siblings) > MaxCards {
			return tooMany(MaxCards, "cards")
		}
	}
	parentIndex := len(b.Cards) - 1
	for task := range each(list) {
		o, c := objectOf(task), newCard(d.lineOf(task))
		id := within(idText(o.take("id")))
		if id != "" && id != parent+"." {
			c.Key = tag + id
		}
		if parent != "" {
			c.Parent = parentIndex
		}
		c.Title = cmp.Or(o.take("title", "name").String(), task.Str)
		c.Description = paragraphs(o.take("description").String(), section("Details", o.take("details").String()),
			section("Test strategy", o.take("testStrategy").String()))
		c.Status, c.Assignee = b.lane(cmp.Or(o.take("status").String(), "pending"), ""), o.take("assignee").String()
		c.Labels, c.CreatedAt = append(namesOf(o.take("tags", "labels"), "name"), labels...), b.moment(c, o.take("createdAt"))
		o.takePriority(c)
		for dep := range each(o.take("dependencies")) {
			// With no such sibling, a bare number can only mean a task.
			if ref := idText(dep); siblings[within(ref)] {
				c.needs = append(c.needs, tag+within(ref))
			} else {
				c.needs = append(c.needs, tag+ref)
			}
		}
		subtasks := o.take("subtasks")
		o.take("parentTaskId", "parentId")
		more := o.rest()
		more.text("id", id)
		if err := b.add(c, more); err != nil {
			return err
		}
		if err := b.readMasterTasks(d, subtasks, tag, cmp.Or(id, "?"), labels); err != nil {
			return err
		}
	}
	return nil
}

// idText keeps the last zero of 7.10, when that is written as a number.
func idText(id gjson.Result) string {
	if id.Type == gjson.Number {
		return strings.TrimSuffix(id.Raw, ".0")
	}
	return id.String()
}
