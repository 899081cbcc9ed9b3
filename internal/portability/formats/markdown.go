package formats

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/fault"
)

var (
	boxLine      = regexp.MustCompile(`(?m)^[ \t\x{a0}]*(?:[-*+]|\d+[.)])[ \t\x{a0}]+\[.?\]`)
	bareBox      = regexp.MustCompile(`(?m)^[ \t]*\[([ xX]?)\][ \t]+`) // with no bullet before it
	laneAndList  = regexp.MustCompile(`(?im)^#{1,6}[ \t]+(?:to[ -]?do|backlog|in progress|doing|done)\b.*\s+[-*+] `)
	obsidianMark = regexp.MustCompile(`^\s*---\s(?:.*\n){0,30}.*kanban-plugin:`)
	frontMatter  = regexp.MustCompile(`^---[ \t]*\n(?:(?:[\w-]+:.*|[ \t].*|)\n)*---[ \t]*\n`)
	listItem     = regexp.MustCompile(`^((?:[-*+]|\d{1,9}[.)])[ \t]+)(?:\[([ xX/~>-]?)\](?:[ \t]+|$|([^(\[:])))?`)
	underline    = regexp.MustCompile(`^(?:==+|--+)$`)
	quoteMark    = regexp.MustCompile(`(?m)^> ?`)
	headingLine  = regexp.MustCompile(`^(#{1,6})[ \t]+(.*?)(?:[ \t]+#+)?$`)
)

// ownMark is in the TODO.md that planboard writes.
const ownMark = "<!-- planboard -->"

func looksLikeMarkdown(text string) bool {
	return boxLine.MatchString(text) || bareBox.MatchString(text) || strings.Contains(text, ownMark) || obsidianMark.MatchString(text) || laneAndList.MatchString(text)
}

// list reads Markdown line by line. A parser's tree of a file this large would not fit in memory.
type list struct {
	*Board
	// bare means that an item at the top is a card even with no box.
	bare, own, obsidian bool
	// unlisted means that the boxes have no bullets.
	unlisted bool

	headings []*heading
	under    []*heading // of each card
	open     []*item    // the last card, and those that it is nested in
	pending  []*item    // the cards since the last one at the top, whose lines may go on
	intro    []string
	// above is the last line if it was plain text, which an underline makes a heading.
	above string
	// fence closes the code or the comment that the line is in, which began at the depth of fenceIndent.
	fence       string
	fenceIndent int
}

type item struct {
	line, index, parent int
	indent, content     int
	box, first          string
	body                []string
}

func (b *Board) readMarkdown(text string) error {
	text = outline.Normal(text)
	l := &list{Board: b, own: strings.Contains(text, ownMark), obsidian: obsidianMark.MatchString(text)}
	noItems := !l.own && !boxLine.MatchString(text)
	l.unlisted = noItems && bareBox.MatchString(text)
	b.Format, l.bare = "markdown", l.obsidian || noItems && !l.unlisted
	b.Exported = l.own
	b.Lacks[asMetadata], b.Lacks["archived"] = l.own, !l.obsidian
	skipped := len(frontMatter.FindString(text))
	number := strings.Count(text[:skipped], "\n")
	for line := range strings.Lines(text[skipped:]) {
		number++
		if err := l.readLine(number, strings.TrimRight(line, " \t\n")); err != nil {
			return err
		}
	}
	if err := l.closeItems(); err != nil {
		return err
	}
	if b.Description = strings.TrimSpace(strings.Join(l.intro, "\n")); l.own {
		b.Description = quoteMark.ReplaceAllString(b.Description, "")
	}
	l.placeUnderHeadings()
	return nil
}

func (l *list) readLine(number int, line string) error {
	text, indent := unindent(line, len(line)*4)
	above := l.above
	if l.above = ""; text != "" && indent < l.fenceIndent {
		l.fence = "" // it has ended with its item
	}
	if l.fence != "" || text == "" {
		if strings.HasPrefix(text, l.fence) && strings.Trim(text, "`~") == "" || l.fence == "-->" && strings.Contains(text, l.fence) {
			l.fence = ""
		}
		l.keep(line)
		return nil
	}
	for len(l.open) > 0 && indent < l.open[len(l.open)-1].indent+2 {
		l.open = l.open[:len(l.open)-1]
	}
	if l.unlisted {
		if match := bareBox.FindStringSubmatch(text); match != nil {
			return l.openItem(&item{line: number, indent: indent, content: indent + 2, box: match[1], first: text[len(match[0]):]})
		}
	}
	if match := listItem.FindStringSubmatchIndex(text); match != nil && (match[4] >= 0 || l.bare && len(l.open) == 0 && len(l.headings) > 0) {
		it := &item{line: number, indent: indent, content: indent + match[3], first: text[match[1]:]}
		if match[4] >= 0 {
			it.box = text[match[4]:match[5]]
		}
		if match[6] >= 0 {
			it.first = text[match[6]:]
		}
		return l.openItem(it)
	}
	if match := headingLine.FindStringSubmatch(text); match != nil && len(l.open) == 0 {
		return cmp.Or(l.closeItems(), l.openHeading(len(match[1]), match[2]))
	}
	if above != "" && underline.MatchString(text) {
		if last := len(l.intro) - 1; last >= 0 && strings.TrimSpace(l.intro[last]) == above {
			l.intro = l.intro[:last]
		}
		return cmp.Or(l.closeItems(), l.openHeading(strings.IndexByte("=-", text[0])+1, above))
	}
	if l.fenceIndent = 0; len(l.open) > 0 {
		l.fenceIndent = l.open[len(l.open)-1].indent + 2
	}
	switch {
	case strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`"), strings.HasPrefix(text, "~~~"):
		l.fence = text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
	case strings.HasPrefix(text, "<!--") && !strings.Contains(text, "-->"):
		l.fence = "-->"
	case text == "**Complete**" && len(l.headings) > 0: // Obsidian's mark on a done lane
		l.headings[len(l.headings)-1].kind = "done"
	case text == ownMark:
		return nil
	case len(l.open) == 0 && !l.own && !l.obsidian && !markedLine.MatchString(text):
		l.above = text
	}
	l.keep(line)
	return nil
}

// unindent removes up to most columns of a line's indentation, and says how many that was.
func unindent(line string, most int) (_ string, columns int) {
	for ; line != "" && columns < most && (line[0] == ' ' || line[0] == '\t'); line = line[1:] {
		if columns++; line[0] == '\t' {
			columns += 3 - (columns-1)%4
		}
	}
	return line, columns
}

// keep gives a line to the card that it is under or, near the top, to the board.
func (l *list) keep(line string) {
	const mostLines = 20_000 // with more, a description is over its limit or mostly blank
	if len(l.open) > 0 {
		if it := l.open[len(l.open)-1]; len(it.body) < mostLines {
			line, _ = unindent(line, it.content)
			it.body = append(it.body, line)
		} else if line != "" && len(it.body) == mostLines {
			it.body = append(it.body, "…")
			l.Warnings.Add("line %d: the description was cut to %d lines", it.line, mostLines)
		}
	} else if len(l.headings) == 1 && l.headings[0].level == 1 && len(l.under) == 0 && len(l.intro) < mostLines {
		l.intro = append(l.intro, line)
	}
}

func (l *list) openItem(it *item) error {
	if strings.TrimSpace(it.first) == "" {
		return nil
	}
	if it.index, it.parent = len(l.under), -1; len(l.open) > 0 {
		it.parent = l.open[len(l.open)-1].index
	} else if err := l.closeItems(); err != nil {
		return err
	}
	switch {
	case len(l.open) > board.MaxSubtaskDepth:
		return fault.Invalid("file", "too_deep", "line %d: lists nest over %d levels deep; flatten them", it.line, board.MaxSubtaskDepth)
	case it.index == MaxCards:
		return tooMany(MaxCards, "cards")
	}
	var above *heading
	if len(l.headings) > 0 {
		above = l.headings[len(l.headings)-1]
	}
	for h := above; h != nil && it.parent < 0 && it.box == " " && !h.unticked; h = h.above {
		h.unticked = true
	}
	l.open, l.pending, l.under = append(l.open, it), append(l.pending, it), append(l.under, above)
	return nil
}

func (l *list) closeItems() error {
	for _, it := range l.pending {
		if err := l.add(l.card(it)); err != nil {
			return err
		}
	}
	l.pending = l.pending[:0]
	return nil
}
