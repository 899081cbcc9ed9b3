package formats

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/text/say"
)

var (
	// Obsidian's Kanban and Tasks plugins write a due date in these ways, and end a line with its block's id.
	obsidianDue = regexp.MustCompile(`\s*(?:@\{([^{}]+)\}|@\[\[(\d{4}-\d\d-\d\d)\]\]|📅\s*(\d{4}-\d\d-\d\d))`)
	obsidianEnd = regexp.MustCompile(`\s*@@\{[^{}]*\}|\s+\^[a-z0-9]+$|\s*✅\s*\d{4}-\d\d-\d\d`)
	// partOf names a parent that is in another column.
	partOf = regexp.MustCompile(` \(part of (T\d+)\)$`)
)

// card reads an item in the notation that documents have.
func (l *list) card(it *item) (*Card, extras) {
	c, first := newCard(it.line), it.first
	c.Parent, c.done = it.parent, strings.EqualFold(it.box, "x")
	if match := partOf.FindStringSubmatch(first); match != nil && l.own {
		c.parent, first = match[1], first[:len(first)-len(match[0])]
	}
	var due string
	if !l.own {
		if match := obsidianDue.FindStringSubmatch(first); match != nil {
			due, first = match[1]+match[2]+match[3], strings.Replace(first, match[0], "", 1)
		}
		first = strings.TrimPrefix(obsidianEnd.ReplaceAllString(first, ""), "# ")
		if before, after, ok := strings.Cut(first, "<br>"); ok && l.obsidian {
			first, it.body = before, append(strings.Split(after, "<br>"), it.body...)
		}
	}
	read := outline.ReadItem(first, it.body)
	f := read.Fields
	c.Key, c.needs, c.Title, c.Description = read.Name, read.Needs, f.Title.Value, f.Description.Value
	c.Assignee, c.Labels, c.Capabilities = f.Assignee.Value, f.Labels.Value, f.Capabilities.Value
	c.Effort, c.Priority = f.Effort.Or(c.Effort), f.Priority.Value
	if l.own {
		c.Description = outline.Unguard(c.Description)
	}
	var more extras
	if due = cmp.Or(f.Due.Value, due); due != "" {
		dmy, mdy := readDate(due)
		if l.options.DateOrder == monthFirst || l.options.DateOrder == "" && dmy.IsZero() {
			dmy = mdy
		}
		if l.options.DateOrder != "" || mdy.IsZero() || dmy.Equal(mdy) {
			c.Due = dayOf(dmy)
		}
		if c.Due == nil {
			more.text("due", due)
			l.warn(c, "the date %s cannot be read, or needs date_order, and went to the metadata", say.Quote(due))
		}
	}
	if f.Check.Given || f.Paths.Given {
		more.text("check", f.Check.Value)
		more.text("paths", strings.Join(f.Paths.Value, ", "))
		l.warn(c, "an import sets no check or paths, so they went to the metadata; to set them, apply the file as a document")
	}
	switch it.box {
	case "/", "~", ">":
		c.Status = "in_progress"
	case "-":
		c.Status = "cancelled"
	}
	if !l.own {
		more.text("id", read.Name)
	}
	if h := l.under[it.index]; h != nil && !l.own && !l.obsidian && !h.surelyALane() && h.above != nil {
		more.text("section", h.text)
	}
	return c, more
}
