package outline

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
)

// tooDeep stops the parser, as a panic, since it has no other way to be stopped.
type tooDeep struct{ error }

// maxPeeks is several times what a megabyte of short list items takes.
const maxPeeks = 8 << 20

// meteredReader bounds what depth alone does not: each blank line is read again for every list around it.
type meteredReader struct {
	text.Reader
	peeks int
}

func (r *meteredReader) PeekLine() ([]byte, text.Segment) {
	if r.peeks++; r.peeks > maxPeeks {
		line, _ := r.Position()
		panic(tooDeep{proposal.AtLine(line+1, "too_deep", "too many lines up to here are deep inside lists; flatten them, or remove blank lines")})
	}
	return r.Reader.PeekLine()
}

// depthGuard parses nothing. Each level of nesting has the parser read a line again, so it bounds them.
type depthGuard struct{}

func (depthGuard) Trigger() []byte { return []byte(">-+*0123456789") }

func (depthGuard) Open(parent ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	depth := 0
	for ; parent != nil; parent = parent.Parent() {
		if parent.Kind() == ast.KindList || parent.Kind() == ast.KindBlockquote {
			depth++
		}
	}
	if depth > board.MaxSubtaskDepth {
		line, _ := reader.Position()
		panic(tooDeep{proposal.AtLine(line+1, "too_deep", "lists and quotes nest more than %d levels deep; flatten them", board.MaxSubtaskDepth)})
	}
	return nil, parser.NoChildren
}

func (depthGuard) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (depthGuard) Close(ast.Node, text.Reader, parser.Context)                 {}
func (depthGuard) CanInterruptParagraph() bool                                 { return true }
func (depthGuard) CanAcceptIndentedLine() bool                                 { return false }
