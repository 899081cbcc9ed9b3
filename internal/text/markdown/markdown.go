// Package markdown turns what users wrote into HTML that is safe to show, in bounded time.
package markdown

import (
	"html"
	"strings"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const pageTime = time.Second

var engine = goldmark.New(
	goldmark.WithExtensions(
		extension.Linkify, extension.Strikethrough, extension.TaskList,
		// The default is a style attribute, which the content security policy forbids.
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
	),
	goldmark.WithParserOptions(
		parser.WithBlockParsers(util.Prioritized(blockMeter{}, 0)),
		parser.WithInlineParsers(util.Prioritized(inlineMeter{}, -1)),
		parser.WithParagraphTransformers(util.Prioritized(tableMeter{}, 0)),
	),
	goldmark.WithRendererOptions(
		goldhtml.WithHardWraps(),
		renderer.WithNodeRenderers(util.Prioritized(literalHTML{}, 0), util.Prioritized(boxHTML{}, 0)),
	),
)

// Page renders the texts of one page, which share an allowance of time.
type Page struct{ deadline time.Time }

// NewPage starts the allowance.
func NewPage() Page { return Page{time.Now().Add(pageTime)} }

// HTML renders GitHub-flavoured Markdown. A text that would cost too much is shown as it was typed.
func (p Page) HTML(markdown string) string { return p.Annotated(markdown, nil) }

// Annotated is HTML with notes, which must be safe HTML, after the list items that start on those lines.
func (p Page) Annotated(markdown string, notes map[int]string) string {
	if out, ok := p.render([]byte(markdown), notes); ok {
		return out
	}
	return `<p class="as-typed">` + html.EscapeString(markdown) + `</p>`
}

func (p Page) render(source []byte, notes map[int]string) (_ string, ok bool) {
	// goldmark cannot be cancelled, so the meters stop it with a panic. One of its own ends the same way.
	defer func() { _ = recover() }()
	document, spent := p.parse(source)
	nameBoxes(document, source)
	tameLinks(document, source, spent)
	if len(notes) > 0 {
		annotate(document, source, notes)
	}
	var out strings.Builder
	err := engine.Renderer().Render(&out, source, document)
	return out.String(), err == nil
}

func (p Page) parse(source []byte) (ast.Node, *budget) {
	spent := &budget{deadline: p.deadline}
	spent.checkTime()
	state := parser.NewContext()
	state.Set(budgetKey, spent)
	return engine.Parser().Parse(lineMeter{text.NewReader(source), spent}, parser.WithContext(state)), spent
}
