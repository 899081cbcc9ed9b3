package code

import (
	"strings"
	"time"

	"github.com/alecthomas/chroma"

	"github.com/planboard-dev/planboard/wire"
)

// linesAround is how far past the lines that show a lexer may read, so that it knows what they are inside.
const linesAround = 200

type colour uint8

const (
	plain colour = iota
	keyword
	typeName
	function
	quoted
	constant
	comment
)

// colourClasses are in static/css/review.css.
var colourClasses = [...]string{keyword: "k", typeName: "t", function: "f", quoted: "s", constant: "v", comment: "c"}

func colourOf(token chroma.TokenType) colour {
	switch token {
	case chroma.KeywordType, chroma.NameClass, chroma.NameTag, chroma.NameException:
		return typeName
	case chroma.NameFunction, chroma.NameBuiltin, chroma.NameDecorator, chroma.NameAttribute, chroma.GenericHeading, chroma.GenericSubheading:
		return function
	case chroma.KeywordConstant, chroma.NameConstant, chroma.NameEntity:
		return constant
	case chroma.CommentPreproc, chroma.OperatorWord:
		return keyword
	}
	switch {
	case token.InCategory(chroma.Keyword):
		return keyword
	case token.InCategory(chroma.Comment):
		return comment
	case token.InSubCategory(chroma.LiteralString):
		return quoted
	case token.InSubCategory(chroma.LiteralNumber):
		return constant
	}
	return plain
}

// painter colours the lines of one file, until its time is up.
type painter struct {
	lexer    chroma.Lexer // nil for a language that it does not know
	deadline time.Time
}

func newPainter(path string) painter {
	lexer := lexerFor(path)
	return painter{lexer, time.Now().Add(fileTime)}
}

// paint colours the lines that show. It reads those that are near each other in one go.
func (p painter) paint(lines []Line, shows []bool) {
	for from := 0; from < len(lines); from++ {
		if !shows[from] {
			continue
		}
		last := from
		for i := from; i < min(last+linesAround, len(lines)); i++ {
			if shows[i] {
				last = i
			}
		}
		start := startAbove(lines, from)
		for _, side := range wire.Sides {
			p.paintSide(lines[start:min(last+linesAround, len(lines))], last-start, side)
		}
		from = last
	}
}

// startAbove finds a line that is likely to be inside no comment or string: the first, or one that is not indented and
// follows an empty one.
func startAbove(lines []Line, from int) int {
	if from <= linesAround {
		return 0
	}
	for i := from; i > from-linesAround; i-- {
		if line := lines[i].Text; strings.TrimSpace(lines[i-1].Text) == "" && line != "" && strings.TrimSpace(line[:1]) != "" {
			return i
		}
	}
	return from
}

// paintSide reads one side's lines as a text, and colours them up to lines[last]. An unchanged line takes its colours
// from the new side.
func (p painter) paintSide(lines []Line, last int, side wire.Side) {
	var source strings.Builder
	var own []Line
	needed := 0
	for i, line := range lines {
		if line.On(side) == 0 {
			continue
		}
		own = append(own, line)
		source.WriteString(strings.ReplaceAll(line.Text, "\r", " ") + "\n")
		if i <= last && (side == wire.SideNew || line.Kind == wire.LineRemoved) {
			needed = len(own)
		}
	}
	if p.lexer == nil || needed == 0 || time.Now().After(p.deadline) {
		return
	}
	defer func() { _ = recover() }() // chroma reports a fault in a lexer's rules with a panic, and the lines can stay plain
	next, err := p.lexer.Tokenise(nil, source.String())
	if err != nil {
		return
	}
	row, at := 0, 0
	for token := next(); token != chroma.EOF && row < needed && time.Now().Before(p.deadline); token = next() {
		colour := colourOf(token.Type)
		for _, b := range []byte(token.Value) {
			if b == '\n' {
				row, at = row+1, 0
			} else if row < needed && at < len(own[row].looks) {
				own[row].looks[at].colour = colour
				at++
			}
		}
	}
}
