package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
)

// annotate ends the first line of list items with HTML of the caller's, by the line's number from 1.
func annotate(document ast.Node, source []byte, notes map[int]string) {
	line, counted := 1, 0
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if node.Type() == ast.TypeInline {
			return ast.WalkSkipChildren, nil
		}
		block := node.FirstChild()
		if !entering || node.Kind() != ast.KindListItem || block == nil || block.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		start := max(counted, block.Lines().At(0).Start)
		line, counted = line+bytes.Count(source[counted:start], []byte("\n")), start
		if note := notes[line]; note != "" && block.HasChildren() {
			endFirstLine(block, note)
		}
		return ast.WalkContinue, nil
	})
}

func endFirstLine(block ast.Node, html string) {
	last := block.LastChild()
	for child := block.FirstChild(); child != nil; child = child.NextSibling() {
		if text, ok := child.(*ast.Text); ok && (text.SoftLineBreak() || text.HardLineBreak()) {
			text.SetSoftLineBreak(false)
			text.SetHardLineBreak(false)
			last, html = child, html+"<br>\n"
			break
		}
	}
	note := ast.NewString([]byte(html))
	note.SetCode(true) // which goldmark writes as it is
	block.InsertAfter(block, last, note)
}
