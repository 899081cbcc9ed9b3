package formats

import (
	"cmp"

	"github.com/planboard-dev/planboard/wire"
)

// readBeads reads issues.jsonl, or what bd list --json prints.
func (b *Board) readBeads(d *document) error {
	b.Format, b.unordered = "beads", true
	b.lane("open", wire.KindReady)
	b.lane("in_progress", wire.KindActive)
	b.lane("closed", wire.KindDone)
	// A merge in git can leave an issue on two lines, of which the later counts.
	latest, tombstones := map[string]int{}, 0
	for issue := range d.records() {
		if latest[issue.Get("id").String()] = issue.Index; len(latest) > 4*MaxCards {
			return tooMany(MaxCards, "cards")
		}
	}
	for issue := range d.records() {
		o, c := objectOf(issue), newCard(d.lineOf(issue))
		c.Key, c.Title = o.fields["id"].String(), o.take("title").String()
		switch status := o.take("status").String(); {
		case cmp.Or(o.take("_type").Str, "issue") != "issue":
			b.warn(c, "is not an issue, and was skipped")
		case c.Key != "" && latest[c.Key] != issue.Index:
			b.warn(c, "a later line has the same id, and was taken instead")
		case status == "tombstone":
			tombstones++
		default:
			c.Status = b.lane(cmp.Or(status, "open"), "")
			if err := b.add(c, b.readBead(c, o)); err != nil {
				return err
			}
		}
	}
	if tombstones > 0 {
		b.Warnings.Add("deleted issues (tombstones) were skipped: %d", tombstones)
	}
	return nil
}

func (b *Board) readBead(c *Card, o object) extras {
	c.Description = paragraphs(o.take("description").String(), section("Design", o.take("design").String()),
		section("Acceptance criteria", o.take("acceptance_criteria").String()), section("Notes", o.take("notes").String()))
	c.Assignee, c.Labels = o.take("assignee").String(), namesOf(o.take("labels"), "name")
	c.CreatedAt, c.Due = b.moment(c, o.take("created_at")), dayOf(b.moment(c, o.take("due_at")))
	c.FinishedAt = timeOf(o.fields["closed_at"].String())
	if level, ok := readNumber(o.fields["priority"].String()); ok {
		c.Priority = highest - int(min(max(level, 0), highest))
		o.take("priority")
	}
	o.takePriority(c)
	if minutes := o.take("estimated_minutes"); minutes.Exists() {
		c.Effort = minutes.Float() / 60
	}
	for comment := range each(o.take("comments")) {
		c.comment(comment.Get("author").String(), nameOf(comment, "text", "body"), b.moment(c, comment.Get("created_at")))
	}
	var others extras
	for link := range each(o.take("dependencies")) {
		other := nameOf(link, "depends_on_id", "id")
		switch kind := cmp.Or(link.Get("type").Str, link.Get("dependency_type").Str, "blocks"); {
		case kind == "blocks":
			c.needs = append(c.needs, other)
		case kind == "parent-child" && c.parent == "":
			c.parent = other
		default:
			others.text(kind, other)
		}
	}
	o.take("content_hash", "dependency_count", "dependent_count", "comment_count", "dependents")
	return append(o.rest(), others...)
}
