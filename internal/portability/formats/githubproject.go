package formats

import (
	"cmp"
	"strings"
)

// readGitHubProject reads what gh project item-list prints. Every item is a card of that board: a draft, an issue
// or a pull request. A project's own fields are beside the usual ones, in lower case.
func (b *Board) readGitHubProject(d *document) error {
	b.Format, b.unordered = "github", true
	for _, field := range []string{"parent", "deps", "archived"} {
		b.Lacks[field] = true
	}
	for item := range d.records() {
		o, c := objectOf(item), newCard(d.lineOf(item))
		var more extras
		content := o.take("content")
		c.Key, c.Title = o.take("id").Str, cmp.Or(o.take("title").Str, content.Get("title").Str)
		c.Description, c.Status = strings.ReplaceAll(content.Get("body").Str, "\r\n", "\n"), b.lane(o.take("status").String(), "")
		c.Labels = namesOf(o.take("labels"), "name")
		b.assign(c, namesOf(o.take("assignees"), "login"), &more)
		c.Due = dayOf(b.moment(c, either(o.take("due date", "target date", "end date"), o.fields["milestone"].Get("dueOn"))))
		if b.readGitHubIteration(c, either(o.fields["iteration"], o.fields["sprint"])); c.Milestone == nil {
			b.readGitHubMilestone(c, o.fields["milestone"])
		}
		o.takePriority(c)
		for _, name := range []string{"estimate", "story points", "size"} {
			if effort, ok := readEffort(o.fields[name].String()); ok {
				c.Effort = effort
				o.take(name)
				break
			}
		}
		more.text("url", content.Get("url").Str)
		if err := b.add(c, append(more, o.rest()...)); err != nil {
			return err
		}
	}
	if total := d.values[0].Get("totalCount").Int(); total > int64(len(b.Cards)) {
		b.Warnings.Add("the file has only %d of the project's %d items; list them again with --limit %[2]d", len(b.Cards), total)
	}
	return nil
}
