package outline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/wire"
)

// A line gives orders with check:`COMMAND` and paths:`PATTERN, PATTERN`. A command is always in backticks or quotes,
// straight after the colon, so that no title which merely speaks of a check is ever run.

const (
	enclosed  = "`[^`]+`|``.+?``|" + quotedName
	orderMark = `(?i:check|paths):(?:` + enclosed + `)`
)

var (
	anyOrder  = regexp.MustCompile(orderMark)
	ownOrder  = regexp.MustCompile(`^(?:((?i:check|paths)):(` + enclosed + ")|((?i:paths)):([^\\s`\"“]*[^\\s`\",]))$")
	lostOrder = regexp.MustCompile("(?im)(?:^|\\s)[*_(]*(?:check|paths?)[*_]*:(?:[*_]*[ \\t]*[`\"'“‘]|[\\w./])")
)

// SetsOrders reports whether any line sets a check or paths.
func (o Outline) SetsOrders() bool {
	return slices.ContainsFunc(o.Cards, func(card proposal.Card) bool { return card.Check.Given || card.Paths.Given })
}

// setOrder reads a token that ownOrder matches.
func (n *notation) setOrder(token string) {
	match := ownOrder.FindStringSubmatch(token)
	field, value := strings.ToLower(match[1]+match[3]), unwrap(match[2])+match[4]
	if field == "check" {
		n.checks++
		n.fields.Check = wire.Set(value)
		return
	}
	for path := range strings.SplitSeq(value, ",") {
		if path = strings.TrimSpace(path); path != "" {
			n.fields.Paths = wire.Set(append(n.fields.Paths.Value, path))
		}
	}
}

var quoteEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

func unwrap(value string) string {
	if strings.HasPrefix(value, `"`) {
		return strings.TrimSpace(quoteEscapes.Replace(value[1 : len(value)-1]))
	}
	fence := "`"
	if strings.HasPrefix(value, "``") {
		fence = "``"
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(value, fence), fence))
}

func wrap(value string) string {
	if !strings.Contains(value, "`") {
		return "`" + value + "`"
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `"`
}

// aroundOrders changes all of a line but its orders, in which nothing is notation.
func aroundOrders(line string, change func(string) string) string {
	var changed strings.Builder
	from := 0
	for _, at := range anyOrder.FindAllStringIndex(line, -1) {
		changed.WriteString(change(line[from:at[0]]) + line[at[0]:at[1]])
		from = at[1]
	}
	return changed.String() + change(line[from:])
}

// hasLostOrder reports whether what is left of an item looks as if it was meant to set a check or paths.
func hasLostOrder(title string, body []string) bool {
	return lostOrder.MatchString(title) || slices.ContainsFunc(body[:firstParagraph(body)], func(line string) bool {
		return len(line) <= maxLineBytes && lostOrder.MatchString(line)
	})
}

func (e Entry) orders() (marks []string) {
	if len(e.Paths) > 0 {
		marks = append(marks, "paths:"+wrap(strings.Join(e.Paths, ", ")))
	}
	if e.Check != "" {
		marks = append(marks, "check:"+wrap(e.Check))
	}
	return marks
}
