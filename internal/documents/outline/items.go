package outline

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/input"
)

// blocks parses no inline markup, which is where Markdown can cost more than its length.
var blocks = parser.NewParser(parser.WithBlockParsers(append(parser.DefaultBlockParsers(), util.Prioritized(depthGuard{}, 0))...))

// item is a list item that is a card.
type item struct {
	line   int // from 1
	parent int // an index, or -1
	step   int // its number, if it is a step at the top
	done   bool
	first  string
	body   []string
	indent int // of its content
}

var (
	box    = regexp.MustCompile(`^\[([ \txX])\](?:\s+|$)`)
	oddBox = regexp.MustCompile(`^\[[^\pL\pN]?\]\s|^\[[ xX]\][^\s(\[:]`)
	number = regexp.MustCompile(`(\d+)[.)]\s*$`)
)

// reader walks a document's blocks in order.
type reader struct {
	*Outline
	source string
	starts []int // of each line
	// stepsAreCards takes the items of numbered lists, as well as those with a box.
	stepsAreCards bool
	found         []item
	next          int // the first line that no item has been given yet
}

func (o *Outline) items(markdown string, withSteps bool) (_ []item, err error) {
	r := reader{Outline: o, source: Normal(markdown), starts: []int{0}, stepsAreCards: withSteps}
	for line := range strings.Lines(r.source) {
		r.starts = append(r.starts, r.starts[len(r.starts)-1]+len(line))
	}
	defer func() {
		if cause := recover(); cause != nil {
			stop, ok := cause.(tooDeep)
			if !ok {
				panic(cause)
			}
			err = stop.error
		}
	}()
	document := blocks.Parse(&meteredReader{Reader: text.NewReader([]byte(r.source))})
	if r.walk(document, -1); len(r.found) == 0 {
		r.stepsAreCards, r.Steps = true, nil
		r.walk(document, -1)
	}
	return r.found, nil
}

func (r *reader) lineOf(offset int) int { return sort.SearchInts(r.starts, offset+1) - 1 }

func (r *reader) text(line int) string {
	return strings.TrimRight(r.source[r.starts[line]:r.starts[line+1]], " \t\n")
}

// walk reads the blocks in node, which are part of the item at owner, or of none.
func (r *reader) walk(node ast.Node, owner int) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		switch {
		case child.Kind() == ast.KindBlockquote: // what is quoted is not proposed
			r.give(owner, r.lastLine(child))
		case child.Kind() == ast.KindListItem:
			r.walk(child, r.open(child, owner))
		case holdsBlocks(child):
			r.walk(child, owner)
		default:
			r.give(owner, r.lastLine(child))
		}
	}
}

func holdsBlocks(node ast.Node) bool {
	return node.HasChildren() && node.FirstChild().Type() == ast.TypeBlock
}

// lastLine returns the last line that a block has text on, or -1.
func (r *reader) lastLine(node ast.Node) int {
	for holdsBlocks(node) {
		node = node.LastChild()
	}
	lines := node.Lines()
	if lines.Len() == 0 {
		return -1
	}
	last := r.lineOf(lines.At(lines.Len() - 1).Start)
	if html, ok := node.(*ast.HTMLBlock); ok && html.HasClosure() {
		return r.lineOf(html.ClosureLine.Start)
	}
	if node.Kind() == ast.KindFencedCodeBlock && last+2 < len(r.starts) && strings.Trim(r.text(last+1), " \t>`~") == "" {
		last++ // its closing fence
	}
	return last
}

// give adds the lines up to last to an item's description.
func (r *reader) give(owner, last int) {
	for ; r.next <= last; r.next++ {
		if owner >= 0 {
			line := r.text(r.next)
			margin := len(line) - len(strings.TrimLeft(line, " \t"))
			r.found[owner].body = append(r.found[owner].body, line[min(margin, r.found[owner].indent):])
		}
	}
}

// open returns the item that a list item's blocks belong to: a new one if it is a card.
func (r *reader) open(node ast.Node, owner int) int {
	first := node.FirstChild()
	if first == nil || first.Lines().Len() == 0 || !slices.Contains([]ast.NodeKind{ast.KindParagraph, ast.KindTextBlock, ast.KindHeading}, first.Kind()) {
		return owner
	}
	start := first.Lines().At(0).Start
	line := r.lineOf(start)
	lead := r.source[r.starts[line]:start]
	it := item{line: line + 1, parent: owner, first: strings.TrimSpace(r.source[start:r.starts[line+1]]), indent: len(lead)}
	mark := box.FindStringSubmatch(it.first)
	switch {
	case mark != nil:
		it.first, it.done = it.first[len(mark[0]):], strings.EqualFold(mark[1], "x")
	case !r.stepsAreCards && oddBox.MatchString(it.first):
		r.warn(it.line, "is not a card, since its box is not [ ] or [x] with a space after it")
		return owner
	case !node.Parent().(*ast.List).IsOrdered():
		return owner
	case !r.stepsAreCards:
		if owner < 0 && len(r.Steps) < board.MaxBatch {
			r.Steps = append(r.Steps, readNotation(it.first, nil).fields.Title.Value)
		}
		return owner
	}
	if it.first == "" {
		return owner
	}
	if written := number.FindStringSubmatch(lead); written != nil && owner < 0 {
		it.step, _ = input.ParseRef(written[1])
	}
	r.found, r.next = append(r.found, it), line+1
	return len(r.found) - 1
}
