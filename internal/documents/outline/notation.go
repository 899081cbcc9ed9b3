package outline

import (
	"html"
	"regexp"
	"strings"
	"unicode"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// notation is what one item says of its card.
type notation struct {
	fields wire.TaskFields
	name   string
	unit   string // of its effort
	// needs are its clauses of dependencies, as they were written.
	needs []string
	// strays is set if marks seem to have been written before the end of its line.
	strays bool
	// unread is set if a clause of dependencies is left in its title.
	unread bool
	// checks counts its marks that set a check. lostOrder is set if something like such a mark is left in its text.
	checks    int
	lostOrder bool
}

const (
	// maxLineBytes bounds the search for notation in one line. A longer one is taken as text.
	maxLineBytes = 16 << 10
	quotedName   = `"(?:[^"\\]|\\.)+"`
	word         = `[\pL\pN_](?:[\pL\pN\pM_./:+#@-]*[\pL\pN\pM_+#])?`
	aside        = `\([^()]*\)`
	withAsides   = `(?:[^()]|` + aside + `)*`
	taskName     = `T\d+(?:\.\d+)*[a-z]?`
)

var (
	leadingName = regexp.MustCompile(`^(?:\*\*|\[)?(` + taskName + `)(?:\b[:.]?(?:\*\*|\])?:?)\s+(?:[-–—]\s+)?`)
	leadingTag  = regexp.MustCompile(`^\[(P|US\d+)\]\s+`)
	// Marks count only at the end of a line, so that "Upgrade @types/node first" keeps its words.
	mark = regexp.MustCompile(`^(?:([@#+])(` + quotedName + `|` + word + `)|(~)(\d+(?:[.,]\d+)?)(\pL*)|(id:)(` + word + `)|` +
		`(due:|)(\d{4}-\d\d-\d\d)|(priority:)(-?\d{1,10}))$`)
	token        = regexp.MustCompile(`[@#+]` + quotedName + `|` + orderMark + `|\S+`)
	bracedNeeds  = regexp.MustCompile(`(?i)(^|[^\\])\(\s*(?:depends\s+on|blocked\s+by)\b:?(` + withAsides + `)\)`)
	bareNeeds    = regexp.MustCompile(`[\s,;–—-]+(?i:depends\s+on):?\s+(` + taskName + `(?:(?:[\s,&–-]|and)+` + taskName + `)*)\.?(\s|$)`)
	needsLine    = regexp.MustCompile(`(?i)^\s*(?:[-*+]\s+)?[*_(]*depends on[*_]*:?[*_]*\s+(` + withAsides + `)\)?$`)
	unreadNeeds  = regexp.MustCompile(`(?i)(^|[^\\])\(\s*(?:depends\s+on|blocked\s+by)\b`)
	strayMarks   = regexp.MustCompile(`\s(?:[@#+]\pL\S*|~\d\S*)\s+(?:[@#+]\pL|~\d)`)
	escaped      = regexp.MustCompile(`\\(.)`)
	codeOrEscape = regexp.MustCompile("\\\\[[:punct:]]|&#?\\w{1,10};|`[^`]+`|\\*\\*[^*\\s](?:[^*]*[^*\\s\\\\])?\\*\\*")
)

var noBreaks = strings.NewReplacer("\u00a0", " ", "\u202f", " ")

func readNotation(line string, body []string) (n notation) {
	if len(line) <= maxLineBytes {
		line = n.takeMarks(aroundOrders(n.takeName(noBreaks.Replace(line)), n.takeNeeds))
	}
	n.strays, n.unread = strayMarks.MatchString(line), unreadNeeds.MatchString(line)
	n.lostOrder = hasLostOrder(line, body)
	// A long line that an editor has wrapped ends its dependencies further down.
	if wrapped := strings.Join(body[:firstParagraph(body)], " "); len(wrapped) <= maxLineBytes {
		for _, match := range bracedNeeds.FindAllStringSubmatch(noBreaks.Replace(wrapped), -1) {
			n.needs = append(n.needs, match[2])
		}
	}
	fenced := false
	for _, more := range body {
		fenced = fenced != strings.HasPrefix(strings.TrimSpace(more), "```")
		if match := needsLine.FindStringSubmatch(noBreaks.Replace(more)); match != nil && !fenced {
			n.needs = append(n.needs, match[1])
		}
	}
	title, description := strings.TrimSpace(plain(line)), strings.Trim(strings.Join(body, "\n"), "\n")
	if short := say.Cut(title, board.MaxTitleChars); short != title {
		title, description = short, strings.TrimSpace(line+"\n\n"+description)
	}
	n.fields.Title = wire.Set(title)
	if description != "" {
		n.fields.Description = wire.Set(description)
	}
	return n
}

// firstParagraph returns how many of an item's later lines carry on from its first.
func firstParagraph(body []string) int {
	for i, line := range body {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "```") {
			return i
		}
	}
	return len(body)
}

func (n notation) card() proposal.Card {
	return proposal.Card{TaskFields: n.fields, Name: strings.ToLower(n.name)}
}

// takeName reads the start of a line as Spec Kit writes it: T004 [P] [US1].
func (n *notation) takeName(line string) string {
	match := leadingName.FindStringSubmatch(line)
	if match == nil {
		return line
	}
	n.name, line = match[1], line[len(match[0]):]
	if strings.Count(match[0], "**") == 1 { // the bold goes on into the title
		line = "**" + line
	}
	for tag := leadingTag.FindStringSubmatch(line); tag != nil; tag = leadingTag.FindStringSubmatch(line) {
		if line = line[len(tag[0]):]; tag[1] != "P" {
			n.fields.Labels = wire.Set(append(n.fields.Labels.Value, tag[1]))
		}
	}
	return line
}

func (n *notation) takeNeeds(line string) string {
	if lower := strings.ToLower(line); !strings.Contains(lower, "depends") && !strings.Contains(lower, "blocked") {
		return line
	}
	line = bracedNeeds.ReplaceAllStringFunc(line, func(clause string) string {
		match := bracedNeeds.FindStringSubmatch(clause)
		n.needs = append(n.needs, match[2])
		return strings.TrimSpace(match[1])
	})
	return bareNeeds.ReplaceAllStringFunc(line, func(clause string) string {
		n.needs = append(n.needs, bareNeeds.FindStringSubmatch(clause)[1])
		return " "
	})
}

// plain takes the bold and the escapes out of a title, which is shown as text. Code stays as it is.
func plain(markdown string) string {
	return codeOrEscape.ReplaceAllStringFunc(markdown, func(part string) string {
		switch part[0] {
		case '\\':
			return part[1:]
		case '&':
			return html.UnescapeString(part)
		case '*':
			return plain(part[2 : len(part)-2])
		}
		return part
	})
}

func isGap(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
