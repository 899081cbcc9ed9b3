// Package outline reads the cards that a Markdown document proposes, and writes cards as Markdown.
// docs/reference/documents.md describes the notation.
package outline

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const maxWarnings = 20

// Outline is what a document proposes.
type Outline struct {
	// Cards are in the document's order, with the dependencies that their nesting implies.
	Cards []proposal.Card
	// Warnings name the lines that may not have been read as they were meant.
	Warnings []string
	// Steps holds the titles of the numbered steps that are no cards, since there is a task list.
	Steps []string
}

func (o *Outline) warn(line int, format string, args ...any) {
	if len(o.Warnings) < maxWarnings {
		o.Warnings = append(o.Warnings, fmt.Sprintf("line %d: ", line)+fmt.Sprintf(format, args...))
	}
}

// Read returns the cards of a document's task lists or, if it has none, of its numbered steps.
func Read(markdown string) (Outline, error) { return read(markdown, false) }

// ReadWithSteps is Read for a document whose numbered steps are cards, even beside a task list.
func ReadWithSteps(markdown string) (Outline, error) { return read(markdown, true) }

func read(markdown string, withSteps bool) (Outline, error) {
	var o Outline
	items, err := o.items(markdown, withSteps)
	if err != nil {
		return o, err
	}
	if len(o.Steps) > len(items) {
		o.warn(items[0].line, `has a checkbox, so only items with one are cards, and the numbered steps (%s) are not; `+
			`if they should be, give each a box, as in "1. [ ] Title"`, say.Some(o.Steps, 3))
	}
	if len(items) > board.MaxBatch {
		return o, fault.Invalid("content", "too_many", "lists %d cards; split it into documents of up to %d", len(items), board.MaxBatch)
	}
	refs := newReferences()
	notes := make([]notation, len(items))
	unit := ""
	for i, it := range items {
		notes[i] = readNotation(it.first, it.body)
		card := notes[i].card()
		card.Line, card.Done, card.Key = it.line, it.done, fmt.Sprintf("line %d", it.line)
		if card.Name != "" {
			card.Key = fmt.Sprintf("%s (line %d)", notes[i].name, it.line)
		}
		if it.parent >= 0 {
			card.ParentID = wire.Set(o.Cards[it.parent].Key)
		}
		if u := notes[i].unit; u != "" && unit != "" && u != unit {
			o.warn(it.line, "effort is in %q here and in %q above; only the numbers are kept, so use one unit", u, unit)
		}
		if notes[i].strays {
			o.warn(it.line, "has marks such as @name or #label in its title; they count only at the end of the line")
		}
		if notes[i].unread {
			o.warn(it.line, "its dependencies could not be read, since the brackets do not close on this line or nest too deep; write them as (depends on T1, T2)")
		}
		if notes[i].lostOrder {
			o.warn(it.line, "seems to name a check or paths, which are not read there; to set them, end the item's first line with check:`COMMAND` or paths:`PATH, PATH`")
		}
		if notes[i].checks > 1 {
			return o, proposal.AtLine(it.line, "invalid_value", "has %d checks, and a card has one; join them with &&", notes[i].checks)
		}
		unit = cmp.Or(unit, notes[i].unit)
		if err := refs.add(card, it.step); err != nil {
			return o, err
		}
		o.Cards = append(o.Cards, card)
	}
	graph, keys, lines := board.Graph{}, make([]string, len(items)), map[string]int{}
	total := 0
	for i := range o.Cards {
		card := &o.Cards[i]
		if err := o.link(card, notes[i], refs); err != nil {
			return o, err
		}
		if total += len(card.Deps.Value); total > board.MaxBatchDeps {
			return o, proposal.AtLine(card.Line, "too_many", "makes over %d dependencies in all; split the document", board.MaxBatchDeps)
		}
		graph[card.Key], keys[i], lines[card.Key] = card.Deps.Value, card.Key, card.Line
	}
	if loop := graph.Cycle(keys...); loop != nil {
		cycle := board.DependencyCycle(loop, func(key string) string { return key })
		return o, proposal.AtLine(lines[loop[0]], cycle.Code, "%s", cycle.Detail)
	}
	return o, proposal.Nest(o.Cards)
}

var heading = regexp.MustCompile(`(?m)^#{1,3}[ \t]+(\S.*?)[ \t#]*$`)

// Title returns the first heading of a document, if one comes before any code.
func Title(markdown string) string {
	start, _, _ := strings.Cut(Normal(markdown[:min(len(markdown), 8<<10)]), "```")
	if match := heading.FindStringSubmatch(start); match != nil {
		return say.Cut(strings.Join(strings.FieldsFunc(plain(strings.ToValidUTF8(match[1], "")), isGap), " "), input.MaxNameChars)
	}
	return ""
}

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// Text pasted from a page has no-break spaces where a list needs plain ones.
	listStart = regexp.MustCompile(`(?m)^[ \t\x{a0}]*(?:[-*+]|\d+[.)])[ \t\x{a0}]+(?:\[[ \x{a0}xX]\][ \t\x{a0}]?)?`)
)

// Normal undoes what editors do to a text's lines. Every line keeps its number.
func Normal(markdown string) string {
	markdown = lineEnds.Replace(strings.TrimLeft(markdown, "\ufeff"))
	if !strings.Contains(markdown, "\u00a0") {
		return markdown
	}
	return listStart.ReplaceAllStringFunc(markdown, func(start string) string { return strings.ReplaceAll(start, "\u00a0", " ") })
}
