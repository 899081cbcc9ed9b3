package markdown

import (
	"html"
	"net/url"
	"slices"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

var linkSchemes = []string{"", "http", "https", "mailto"}

func followable(destination []byte) bool {
	parsed, err := url.Parse(string(util.URLEscape(destination, true)))
	return err == nil && slices.Contains(linkSchemes, parsed.Scheme)
}

// tameLinks leaves only links to the web and to mail. An image becomes a link too, since loading it would
// tell its host who is reading.
func tameLinks(document ast.Node, source []byte, spent *budget) {
	var found []ast.Node
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if kind := node.Kind(); entering && (kind == ast.KindLink || kind == ast.KindImage || kind == ast.KindAutoLink) {
			found = append(found, node)
		}
		return ast.WalkContinue, nil
	})
	for _, node := range found {
		link, label := ast.NewLink(), []byte(nil)
		switch n := node.(type) {
		case *ast.Link:
			link.Destination, link.Title = n.Destination, n.Title
		case *ast.Image:
			link.Destination, link.Title, label = n.Destination, n.Title, []byte("image")
		case *ast.AutoLink:
			link.Destination, label = n.URL(source), n.Label(source)
			if n.AutoLinkType == ast.AutoLinkEmail {
				link.Destination = append([]byte("mailto:"), label...)
			}
		}
		spent.linkBytes += len(link.Destination) + len(link.Title)
		stopIf(spent.linkBytes > maxLinkBytes)
		if !node.HasChildren() {
			literal := ast.NewString(label)
			literal.SetRaw(true)
			node.AppendChild(node, literal)
		}
		replace(node, link)
	}
}

// replace puts node's children in link, and link in its place; or, if the link is unsafe, the children alone.
func replace(node ast.Node, link *ast.Link) {
	parent := node.Parent()
	safe := followable(link.Destination)
	if safe {
		link.SetAttributeString("rel", []byte("noreferrer nofollow"))
		parent.InsertBefore(parent, node, link)
	}
	for child := node.FirstChild(); child != nil; child = node.FirstChild() {
		node.RemoveChild(node, child)
		if safe {
			link.AppendChild(link, child)
		} else {
			parent.InsertBefore(parent, node, child)
		}
	}
	parent.RemoveChild(parent, node)
}

// literalHTML shows raw HTML as text. goldmark would drop it, and with it the <T> of List<T>.
type literalHTML struct{}

func (literalHTML) RegisterFuncs(register renderer.NodeRendererFuncRegisterer) {
	register.Register(ast.KindRawHTML, writeLiteral)
	register.Register(ast.KindHTMLBlock, writeLiteral)
}

func writeLiteral(w util.BufWriter, source []byte, node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	switch n := node.(type) {
	case *ast.RawHTML:
		_, err = w.WriteString(html.EscapeString(string(n.Segments.Value(source))))
	case *ast.HTMLBlock:
		typed := string(n.Lines().Value(source))
		if n.HasClosure() {
			typed += string(n.ClosureLine.Value(source))
		}
		_, err = w.WriteString(`<p class="as-typed">` + html.EscapeString(typed) + `</p>`)
	}
	return ast.WalkSkipChildren, err
}
