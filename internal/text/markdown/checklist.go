package markdown

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"regexp"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// A box is named by its place among the boxes and a hash of its words, so that a tick cannot mark an item
// that the reader did not see.
const boxName = "data-box"

type box struct {
	name   string
	mark   int // where its x goes in the source
	ticked bool
}

// nameBoxes gives each box of a checklist its name, and its words as a label.
func nameBoxes(document ast.Node, source []byte) (boxes []box) {
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && node.Kind() == extast.KindTaskCheckBox && node.Parent().Lines().Len() > 0 {
			line := node.Parent().Lines().At(0)
			if open := bytes.IndexByte(source[line.Start:line.Stop], '['); open >= 0 && open+3 <= line.Len() {
				words := bytes.TrimSpace(source[line.Start+open+3 : line.Stop])
				name := fmt.Sprintf("%d-%x", len(boxes), crc32.ChecksumIEEE(words))
				boxes = append(boxes, box{name: name, mark: line.Start + open + 1, ticked: node.(*extast.TaskCheckBox).IsChecked})
				node.SetAttributeString(boxName, []byte(name))
				node.SetAttributeString("aria-label", []byte(cmp.Or(fmt.Sprintf("%.200s", words), "Item")))
			}
		}
		return ast.WalkContinue, nil
	})
	return boxes
}

// anyBox finds what may be a box, so that most texts need no parsing.
var anyBox = regexp.MustCompile(`\[[\sxX]\]`)

// CountBoxes says how many boxes HTML shows for a text, and how many of them are ticked.
func CountBoxes(markdown string) (all, ticked int) {
	if !anyBox.MatchString(markdown) {
		return 0, 0
	}
	defer func() { _ = recover() }() // as in render: a text that is shown as it was typed has no boxes
	source := []byte(markdown)
	document, spent := NewPage().parse(source)
	boxes := nameBoxes(document, source)
	tameLinks(document, source, spent)
	for _, b := range boxes {
		if b.ticked {
			ticked++
		}
	}
	return len(boxes), ticked
}

// Tick returns a text with the box of that name ticked or cleared, or false if the text has no such box.
func Tick(markdown, name string, ticked bool) (_ string, ok bool) {
	defer func() { _ = recover() }() // as in render
	source := []byte(markdown)
	document, _ := NewPage().parse(source)
	for _, b := range nameBoxes(document, source) {
		if b.name == name {
			if source[b.mark] = ' '; ticked {
				source[b.mark] = 'x'
			}
			return string(source), true
		}
	}
	return "", false
}

type boxHTML struct{}

func (boxHTML) RegisterFuncs(register renderer.NodeRendererFuncRegisterer) {
	register.Register(extast.KindTaskCheckBox, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
		if entering {
			checked := map[bool]string{true: `checked="" `}[node.(*extast.TaskCheckBox).IsChecked]
			_, _ = w.WriteString(`<input ` + checked + `disabled="" type="checkbox"`) // the next write reports a failure
			goldhtml.RenderAttributes(w, node, nil)
			_, err = w.WriteString("> ")
		}
		return ast.WalkContinue, err
	})
}
