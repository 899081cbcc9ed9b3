package formats

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// row is a card that is being read from a sheet.
type row struct {
	*sheet
	card  *Card
	cells []string
	more  extras
	// filled holds the fields that take one value, and have it.
	filled map[string]bool
	// kind is what the row says of its lane, if anything.
	kind wire.Kind
	// milestone is the one that it names, and milestoneRank the rank of that column.
	milestone     namedMilestone
	milestoneRank int
}

var totalLabel = regexp.MustCompile(`(?i)^(?:(?:grand |sub-?)?totals?|sum|summe|gesamt):?$`)

func (s *sheet) readRow(number int, cells []string) error {
	s.noteExamples(cells)
	r := &row{sheet: s, card: newCard(number), cells: cells, filled: map[string]bool{}}
	kept := make([]string, len(s.columns))
	for _, i := range s.order {
		if i >= len(cells) || isBlank(cells[i]) {
			continue
		}
		value := planfile.UnguardCell(cells[i])
		if !s.verbatim || s.columns[i].meaning != "title" && s.columns[i].meaning != "description" {
			value = strings.TrimSpace(value)
		}
		used, err := r.take(i, value)
		if err != nil {
			return err
		}
		if !used {
			kept[i] = value
		}
	}
	for i, value := range kept {
		r.more.text(s.columns[i].header, value)
	}
	for i := len(s.columns); i < len(cells); i++ {
		if value := strings.TrimSpace(cells[i]); value != "" {
			r.more.text(fmt.Sprintf("Column %d", i+1), value)
			if s.unit == "line" { // a workbook's cells cannot slip
				s.warn(r.card, "has more cells than the header, so %s went to the metadata; is a separator in its text not quoted?", say.Quote(value))
			}
		}
	}
	if r.card.Title == "" && (r.card.Key == "" || !r.filled["status"] && !r.filled["created"] && r.card.Description == "") {
		s.warn(r.card, "has no title, as with a row of totals, and was skipped")
		return nil
	}
	if r.card.Key == "" && !r.filled["status"] && totalLabel.MatchString(r.card.Title) && slices.ContainsFunc(cells, isNumber) {
		s.warn(r.card, "is a row of totals, and was skipped")
		return nil
	}
	r.card.FinishedAt = r.finishedAt()
	if s.finish != nil {
		s.finish(r)
	}
	s.putIn(r.card, r.milestone.name, r.milestone.start, r.milestone.due)
	r.card.Status = s.lane(r.card.Status, r.kind)
	return s.add(r.card, r.more)
}

// cell returns the row's value under a header, which is given squeezed.
func (r *row) cell(header string) string {
	for i, c := range r.columns[:min(len(r.columns), len(r.cells))] {
		if c.squeezed == header {
			return strings.TrimSpace(r.cells[i])
		}
	}
	return ""
}

// finishedAt returns the first date in a column that says when the card was done. It stays in the metadata too,
// so one that cannot be read is no fault.
func (r *row) finishedAt() time.Time {
	for i, c := range r.columns[:min(len(r.columns), len(r.cells))] {
		if c.meaning == "done" || c.meaning == asMetadata && slices.Contains(finishHeaders, c.squeezed) {
			if at, err := r.date(i, strings.TrimSpace(r.cells[i]), r.card.line); err == nil && !at.IsZero() {
				return at
			}
		}
	}
	return time.Time{}
}

var finishHeaders = []string{"resolved", "completed", "closed", "closedat", "doneat"}

// take writes a cell to the card, and reports whether that has kept all of it.
func (r *row) take(i int, value string) (used bool, err error) {
	c, column := r.card, r.columns[i]
	switch column.meaning {
	case ignored:
	case asMetadata:
		return false, nil
	case "id":
		c.Key, c.aliases = cmp.Or(c.Key, value), append(c.aliases, value)
		return r.verbatim, nil
	case "description":
		if c.Description != "" {
			value = section(column.header, value)
		}
		c.Description = paragraphs(c.Description, value)
	case "labels":
		c.Labels = append(c.Labels, readList(value)...)
	case "capabilities":
		c.Capabilities = append(c.Capabilities, readList(value)...)
	case "deps":
		c.needs = append(c.needs, value)
	case "blocks":
		c.blocks = append(c.blocks, value)
	case "comments":
		return true, r.takeComment(i, value)
	case "milestone":
		return r.verbatim, r.takeMilestone(i, value)
	case "done":
		c.done = c.done || isYes(value)
		return len(value) <= len("false"), nil // a date is worth keeping
	case "archived":
		c.Archived = c.Archived || isYes(value)
	default:
		if r.filled[column.meaning] {
			return false, nil
		}
		used, err = r.takeSingle(i, value)
		if r.filled[column.meaning] = used; !used && err == nil && !noRef.MatchString(value) {
			r.warn(c, "%s under %s cannot be read, and went to the metadata", say.Quote(value), say.Quote(column.header))
		}
		return used, err
	}
	return true, nil
}

func (r *row) takeSingle(i int, value string) (ok bool, err error) {
	c, column := r.card, r.columns[i]
	switch column.meaning {
	case "title":
		c.Title = value
	case "status":
		c.Status = value
	case "parent":
		c.parent = value
	case "assignee":
		if c.Assignee = value; column.squeezed == "assignees" || column.squeezed == "members" {
			r.assign(c, readList(value), &r.more)
		}
	case "due":
		due, err := r.date(i, value, c.line)
		c.Due = dayOf(due)
		return c.Due != nil, err
	case "created":
		c.CreatedAt, err = r.date(i, value, c.line)
		return !c.CreatedAt.IsZero(), err
	case "priority":
		if c.Priority, ok = readPriority(value); ok && !r.verbatim && number.MatchString(value) {
			r.once(column, "its numbers were kept as they are; here, a higher priority comes first")
		}
		return ok, nil
	case "effort":
		return r.takeEffort(column, value), nil
	}
	return true, nil
}

func (r *row) takeEffort(column column, value string) bool {
	effort, ok := readEffort(value)
	if !ok {
		return false
	}
	if unsure.MatchString(value) && !r.verbatim {
		if r.commas {
			effort, _ = readNumber(strings.Replace(value, ",", "", 1))
		}
		r.warn(r.card, "the mark in %s may be a decimal mark or group thousands; it was read as %g", value, effort)
	}
	if r.format == "jira" && column.squeezed == "originalestimate" && number.MatchString(value) {
		effort /= 3600 // it is in seconds
	}
	r.card.Effort = effort
	return true
}

// takeComment reads Jira's date;author;text, or plain text.
func (r *row) takeComment(i int, value string) error {
	if parts := strings.SplitN(value, ";", 3); len(parts) == 3 {
		if at, err := r.date(i, parts[0], r.card.line); err != nil || !at.IsZero() {
			r.card.comment(parts[1], parts[2], at)
			return err
		}
	}
	r.card.Comments = append(r.card.Comments, wire.Comment{Body: value})
	return nil
}
