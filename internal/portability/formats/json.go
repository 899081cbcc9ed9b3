package formats

import (
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/text/say"
)

const maxNesting = 64

// document is JSON that has been checked. It may be several values in a row, as in JSON Lines. Its parts are
// read with gjson, which copies nothing and takes an id as a number or as a string.
type document struct {
	text   string
	values []gjson.Result
	// offset is the place up to which line has counted.
	offset, line int
}

func (b *Board) readJSON(text string) error {
	d := &document{text: text}
	if err := d.split(); err != nil {
		return err
	}
	top := d.values[0]
	var first gjson.Result
	for first = range d.records() {
		break
	}
	has := func(value gjson.Result, paths ...string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return value.Get(path).Exists() })
	}
	single := len(d.values) == 1 && top.IsObject()
	switch {
	case single && top.Get("format").Str == planfile.Name:
		return b.readOwn(d, top)
	case single && top.Get("lists").IsArray() && top.Get("cards").IsArray():
		return b.readTrello(d, top)
	case first.Get("idList").Type == gjson.String && has(first, "name"):
		return b.readTrelloCards(d)
	case first.Get("content.type").Type == gjson.String && has(first, "title", "content.title"):
		return b.readGitHubProject(d)
	case single && len(taskMasterTags(top)) > 0:
		return b.readTaskMaster(d, top)
	case first.Get("id").Type == gjson.String && !has(first, "number", "state", "url", "body", "createdAt") && has(first, "issue_type", "status", "created_at", "priority"):
		return b.readBeads(d)
	case has(first, "title", "number") && (!single || top.Index != first.Index || has(first, "number")):
		return b.readGitHub(d)
	case top.IsArray() && !first.Exists():
		return fault.Invalid("file", "no_cards", "line %d is an empty list; export the file again with some cards", d.lineOf(top))
	}
	return unknownFormat("the JSON from line 1 is none that planboard knows")
}

// split finds the values, and checks each. Depth comes first, since the checker recurses.
func (d *document) split() error {
	depth, start, quoted := 0, 0, false
	for i := 0; i < len(d.text); i++ {
		switch c := d.text[i]; {
		case quoted && c == '\\':
			i++
		case quoted:
			if quoted = c != '"'; c == '\n' {
				return damaged(d.lineAt(i), "a text stops before its closing quote; export the file again")
			}
		case c == '{' || c == '[':
			if depth++; depth == 1 {
				start = i
			} else if depth > maxNesting {
				return fault.Invalid("file", "too_deep", "line %d: nests over %d levels deep; flatten it", d.lineAt(i), maxNesting)
			}
		case depth == 0 && c > ' ':
			return damaged(d.lineAt(i), "has %s where JSON should go on or end; correct it, or export the file again", say.Quote(input.Storable(d.text[i:min(i+20, len(d.text))])))
		case c == '"':
			quoted = true
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				if err := d.accept(start, i+1); err != nil {
					return err
				}
			}
		}
	}
	if depth > 0 {
		return d.explain(start, len(d.text))
	}
	return nil
}

func (d *document) accept(start, end int) error {
	if len(d.values) == 4*MaxCards { // some may be skipped
		return tooMany(MaxCards, "cards")
	}
	if !gjson.Valid(d.text[start:end]) {
		return d.explain(start, end)
	}
	d.values = append(d.values, gjson.Result{Type: gjson.JSON, Raw: d.text[start:end], Index: start})
	return nil
}

func (d *document) explain(start, end int) error {
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(d.text[start:end]), new(struct{})))
	if ok && !strings.Contains(syntax.Error(), "unexpected end") {
		return damaged(d.lineAt(start+int(syntax.Offset)-1), "is not valid JSON (%v); correct it, or export the file again", syntax)
	}
	return damaged(d.lineAt(len(strings.TrimSpace(d.text))), "the JSON stops before its end, as when a file is cut short; export it again")
}

// lineAt costs little as long as it is asked in order.
func (d *document) lineAt(offset int) int {
	if offset = min(max(offset, 0), len(d.text)); offset < d.offset {
		d.line -= strings.Count(d.text[offset:d.offset], "\n")
	} else {
		d.line += strings.Count(d.text[d.offset:offset], "\n")
	}
	d.offset = offset
	return d.line + 1
}

func (d *document) lineOf(value gjson.Result) int { return d.lineAt(value.Index) }

// records returns the objects of a list, however it is wrapped: one on each line, in pages, or in a search's answer.
func (d *document) records() iter.Seq[gjson.Result] {
	var walk func(value gjson.Result, yield func(gjson.Result) bool) bool
	walk = func(value gjson.Result, yield func(gjson.Result) bool) bool {
		if value.IsObject() {
			wrapped := listIn(value)
			if !wrapped.Exists() {
				return yield(value)
			}
			value = wrapped
		}
		for item := range each(value) {
			if !walk(item, yield) {
				return false
			}
		}
		return true
	}
	return func(yield func(gjson.Result) bool) {
		for _, value := range d.values {
			if !walk(value, yield) {
				return
			}
		}
	}
}

// listIn returns the list that an object only wraps, if it does.
func listIn(value gjson.Result) (list gjson.Result) {
	if value.Get("title").Exists() {
		return list
	}
	for _, wrapper := range []string{"items", "issues"} {
		if wrapped := value.Get(wrapper); wrapped.IsArray() {
			return wrapped
		}
	}
	return value.Get("data.repository.issues")
}
