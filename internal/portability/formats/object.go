package formats

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// each returns the items of a list, or of GraphQL's wrapper around one. Anything else has none.
func each(list gjson.Result) iter.Seq[gjson.Result] {
	edges := list.IsObject() && !list.Get("nodes").Exists()
	if list.IsObject() {
		list = either(list.Get("nodes"), list.Get("edges"))
	}
	return func(yield func(gjson.Result) bool) {
		if !list.IsArray() {
			return
		}
		list.ForEach(func(_, item gjson.Result) bool {
			if edges {
				item = item.Get("node")
			}
			return yield(item)
		})
	}
}

// object is a record whose fields are taken one by one. Those that are left go to the metadata.
type object struct {
	names  []string
	fields map[string]gjson.Result
}

func objectOf(value gjson.Result) object {
	o := object{fields: map[string]gjson.Result{}}
	value.ForEach(func(name, field gjson.Result) bool {
		if field.Type != gjson.Null {
			o.names, o.fields[name.Str] = append(o.names, name.Str), field
		}
		return len(o.names) < maxColumns
	})
	return o
}

// take removes the named fields, and returns the first that is there.
func (o object) take(names ...string) (value gjson.Result) {
	for _, name := range slices.Backward(names) {
		if field, ok := o.fields[name]; ok {
			value = field
			delete(o.fields, name)
		}
	}
	return value
}

// takePriority leaves one that cannot be read for the metadata.
func (o object) takePriority(c *Card) {
	if priority, ok := readPriority(o.fields["priority"].String()); ok {
		c.Priority = priority
		o.take("priority")
	}
}

func (o object) rest() (more extras) {
	for _, name := range o.names {
		more.raw(name, o.take(name).Raw)
	}
	return more
}

// moment reads a time, and warns if there is one that cannot be read.
func (b *Board) moment(c *Card, value gjson.Result) time.Time {
	dmy, mdy := readDate(value.String())
	if dmy.Equal(mdy) && (!dmy.IsZero() || value.String() == "" || strings.HasPrefix(value.Str, "0001")) {
		return dmy
	}
	b.warn(c, "the time %s cannot be read, and was left out", say.Quote(value.String()))
	return time.Time{}
}

// timeOf reads a time that also stays in the metadata. It is zero if the text is none, or could be two.
func timeOf(text string) time.Time {
	if dmy, mdy := readDate(text); dmy.Equal(mdy) {
		return dmy
	}
	return time.Time{}
}

// nameOf returns a value that is a name, or the first of its fields that is one.
func nameOf(value gjson.Result, fields ...string) string {
	if !value.IsObject() {
		return value.String()
	}
	for _, field := range fields {
		if name := value.Get(field).String(); name != "" {
			return name
		}
	}
	return ""
}

func namesOf(list gjson.Result, fields ...string) (names []string) {
	if list.Type == gjson.String {
		return readList(list.Str)
	}
	for item := range each(list) {
		if name := nameOf(item, fields...); name != "" && len(names) <= board.MaxDeps {
			names = append(names, name)
		}
	}
	return names
}

// either picks between two spellings of a field.
func either(first, second gjson.Result) gjson.Result {
	if first.Exists() {
		return first
	}
	return second
}
