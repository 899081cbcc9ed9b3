package outline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// takeMarks reads the marks that end a line. The first word is always the title's.
func (n *notation) takeMarks(line string) string {
	tokens := token.FindAllStringIndex(line, -1)
	var marks [][]string
	for t := len(tokens) - 1; t > 0; t-- {
		match := readMark(line[tokens[t][0]:tokens[t][1]])
		if match == nil {
			break
		}
		marks = append(marks, match)
	}
	slices.Reverse(marks)
	for len(marks) > 0 && marks[0][9] != "" && marks[0][8] == "" { // as in "Launch on 2027-01-31"
		marks = marks[1:]
	}
	if len(marks) == 0 {
		return line
	}
	line = line[:tokens[len(tokens)-len(marks)][0]]
	for _, m := range marks {
		if m[1] == "@" && n.fields.Assignee.Given {
			line += m[0] + " " // a card has one assignee, so the others stay in sight
			continue
		}
		n.set(m)
	}
	return line
}

// readMark returns the groups of mark, or nil if a token is none. An order has only its whole text.
func readMark(token string) []string {
	if ownOrder.MatchString(token) {
		return append([]string{token}, make([]string, mark.NumSubexp())...)
	}
	match := mark.FindStringSubmatch(token)
	if match == nil {
		return nil
	}
	if _, numeric := input.ParseRef(match[2]); numeric { // as in "Fix #12"
		return nil
	}
	return match
}

func (n *notation) set(m []string) {
	f, name := &n.fields, m[2]
	if strings.HasPrefix(name, `"`) {
		name = escaped.ReplaceAllString(name[1:len(name)-1], "$1")
	}
	switch {
	case m[1] == "@":
		f.Assignee = wire.Set(name)
	case m[1] == "#":
		f.Labels = wire.Set(append(f.Labels.Value, name))
	case m[1] == "+":
		f.Capabilities = wire.Set(append(f.Capabilities.Value, name))
	case m[3] != "":
		effort, _ := strconv.ParseFloat(strings.Replace(m[4], ",", ".", 1), 64) // too large is refused with the card
		f.Effort, n.unit = wire.Set(effort), strings.ToLower(m[5])
	case m[6] != "":
		n.name = m[7]
	case m[9] != "":
		f.Due = wire.Set(m[9])
	case m[10] != "":
		priority, _ := strconv.Atoi(m[11])
		f.Priority = wire.Set(priority)
	default:
		n.setOrder(m[0])
	}
}
