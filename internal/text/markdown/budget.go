package markdown

import (
	"bytes"
	"time"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Some texts make goldmark's work, or its output, grow with the square of their length. The meters here
// are hooks that parse nothing, and count what would grow.
const (
	maxDepth     = 66      // of quotes; a list takes two, and subtasks nest 32 deep
	maxMarks     = 4000    // of emphasis and links, in one paragraph
	maxCells     = 50_000  // short rows of a table are padded to its width
	maxLinkBytes = 1 << 20 // one long reference can be used many times
)

var budgetKey = parser.NewContextKey()

type budget struct {
	deadline                time.Time
	paragraph               ast.Node
	marks, cells, linkBytes int
}

func budgetOf(state parser.Context) *budget { return state.Get(budgetKey).(*budget) }

func stopIf(over bool) {
	if over {
		panic("over budget")
	}
}

func (b *budget) checkTime() { stopIf(time.Now().After(b.deadline)) }

// lineMeter sees blank lines too, each of which costs as much as the lists around it are deep.
type lineMeter struct {
	text.Reader
	spent *budget
}

func (m lineMeter) AdvanceLine() {
	m.spent.checkTime()
	m.Reader.AdvanceLine()
}

type blockMeter struct{}

func (blockMeter) Trigger() []byte { return []byte(">-+*0123456789") }

func (blockMeter) Open(parent ast.Node, _ text.Reader, state parser.Context) (ast.Node, parser.State) {
	budgetOf(state).checkTime()
	for depth := 0; parent != nil; depth, parent = depth+1, parent.Parent() {
		stopIf(depth > maxDepth)
	}
	return nil, parser.NoChildren
}

func (blockMeter) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (blockMeter) Close(ast.Node, text.Reader, parser.Context)                 {}
func (blockMeter) CanInterruptParagraph() bool                                 { return true }
func (blockMeter) CanAcceptIndentedLine() bool                                 { return false }

type inlineMeter struct{}

func (inlineMeter) Trigger() []byte { return []byte("*_~[]!<`( ") }

func (inlineMeter) Parse(paragraph ast.Node, reader text.Reader, state parser.Context) ast.Node {
	b := budgetOf(state)
	b.checkTime()
	if paragraph != b.paragraph {
		b.paragraph, b.marks = paragraph, 0
	}
	if bytes.IndexByte([]byte("*_~["), reader.Peek()) >= 0 {
		b.marks++
	}
	stopIf(b.marks > maxMarks)
	return nil
}

type tableMeter struct{}

func (tableMeter) Transform(paragraph *ast.Paragraph, reader text.Reader, state parser.Context) {
	b := budgetOf(state)
	b.checkTime()
	lines, widest, references := paragraph.Lines(), 0, 0
	for i := range lines.Len() {
		line := lines.At(i)
		widest = max(widest, bytes.Count(line.Value(reader.Source()), []byte("|")))
		references += bytes.Count(line.Value(reader.Source()), []byte("]:"))
	}
	b.cells += widest * lines.Len()
	stopIf(b.cells > maxCells || references > maxMarks)
}
