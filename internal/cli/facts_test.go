package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// facts are the single things that a program may rely on, such as "Task.title is string". Each is true if it
// names something that callers must send.
type facts map[string]bool

// brokenBy lists what a newer set takes away, or newly demands of something that was there.
func (old facts) brokenBy(newer facts) (broken []string) {
	for _, fact := range slices.Sorted(maps.Keys(old)) {
		if _, kept := newer[fact]; !kept && !old[fact] {
			broken = append(broken, "it is no longer so that "+fact)
		}
	}
	for _, fact := range slices.Sorted(maps.Keys(newer)) {
		owner, _, _ := strings.Cut(fact, " needs ")
		if _, existed := old[owner]; newer[fact] && existed && !old[fact] {
			broken = append(broken, "now "+fact)
		}
	}
	return broken
}

func lineFacts(_ *testing.T, text []byte) facts {
	f := facts{}
	for line := range strings.Lines(string(text)) {
		f[strings.TrimSpace(line)] = false
	}
	return f
}

type schema struct {
	Ref        string             `json:"$ref"`
	Type       json.RawMessage    `json:"type"`
	Enum       []json.RawMessage  `json:"enum"`
	Items      *schema            `json:"items"`
	OneOf      []*schema          `json:"oneOf"`
	Properties map[string]*schema `json:"properties"`
	Required   []string           `json:"required"`
}

type content struct {
	Content map[string]struct{ Schema *schema }
}

// reader gathers facts. named holds the schemas that a $ref can point at.
type reader struct {
	facts
	named map[string]*schema
}

// read adds a schema's facts. Only in what callers send does a new required field break them.
func (r reader) read(at string, s *schema, sent bool) {
	if s == nil {
		return
	}
	r.facts[at] = false
	if name := strings.TrimPrefix(s.Ref, "#/components/schemas/"); name != "" {
		r.facts[at+" is "+name] = false
		if sent {
			name, at = name+" as sent", name
		} else {
			at = name
		}
		if _, seen := r.facts[name]; !seen {
			r.read(name, r.named[at], sent)
		}
		return
	}
	for _, kind := range strings.FieldsFunc(string(s.Type), func(c rune) bool { return c < 'a' || c > 'z' }) {
		r.facts[at+" is "+kind] = false
	}
	for _, choice := range s.Enum {
		r.facts[at+" can be "+string(choice)] = false
	}
	for _, name := range s.Required {
		if sent {
			r.facts[at+" needs "+name] = true
		} else {
			r.facts[at+" always has "+name] = false
		}
	}
	r.read(at+"[]", s.Items, sent)
	for _, choice := range s.OneOf {
		r.read(at, choice, sent)
	}
	for name, field := range s.Properties {
		r.read(at+"."+name, field, sent)
	}
}

func parse[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func apiFacts(t *testing.T, data []byte) facts {
	doc := parse[struct {
		Components struct{ Schemas map[string]*schema }
		Paths      map[string]map[string]struct {
			OperationID string
			Parameters  []struct {
				Name, In string
				Required bool
				Schema   *schema
			}
			RequestBody content
			Responses   map[string]content
		}
	}](t, data)
	r := reader{facts{}, doc.Components.Schemas}
	for path, operations := range doc.Paths {
		for method, op := range operations {
			route := strings.ToUpper(method) + " " + path
			r.facts[route], r.facts[route+" is "+op.OperationID] = false, false
			for _, p := range op.Parameters {
				if r.read(fmt.Sprint(route, " ", p.In, " ", p.Name), p.Schema, true); p.Required {
					r.facts[route+" needs "+p.Name] = true
				}
			}
			for kind, body := range op.RequestBody.Content {
				r.read(route+" takes "+kind, body.Schema, true)
			}
			for status, answer := range op.Responses {
				r.facts[route+" answers "+status] = false
				for kind, body := range answer.Content {
					r.read(route+" answers "+status+" "+kind, body.Schema, false)
				}
			}
		}
	}
	return r.facts
}

func toolFacts(t *testing.T, data []byte) facts {
	r := reader{facts: facts{}}
	for _, tool := range parse[[]struct {
		Name        string
		InputSchema *schema
	}](t, data) {
		r.read(tool.Name, tool.InputSchema, true)
	}
	return r.facts
}

func TestOnlyARemovalOrANewDemandBreaksPrograms(t *testing.T) {
	tool := func(name, fields, required string) facts {
		return toolFacts(t, fmt.Appendf(nil, `[{"name": %q, "inputSchema": {"properties": {%s}, "required": [%s]}}]`, name, fields, required))
	}
	const a, b = `"a": {"type": "string", "enum": ["x"]}`, `"b": {"type": "string"}`
	for change, c := range map[string]struct {
		now    facts
		breaks bool
	}{
		"a new field":          {tool("t", a+","+b, `"a"`), false},
		"a new choice":         {tool("t", strings.Replace(a, `"x"`, `"x", "y"`, 1), `"a"`), false},
		"one demand less":      {tool("t", a, ``), false},
		"a new required field": {tool("t", a+","+b, `"a", "b"`), true},
		"a renamed field":      {tool("t", b, ``), true},
		"a renamed tool":       {tool("u", a, `"a"`), true},
		"another type":         {tool("t", strings.Replace(a, "string", "integer", 1), `"a"`), true},
		"a lost choice":        {tool("t", strings.Replace(a, `"x"`, `"y"`, 1), `"a"`), true},
	} {
		if broken := tool("t", a, `"a"`).brokenBy(c.now); len(broken) > 0 != c.breaks {
			t.Errorf("%s: got %q", change, broken)
		}
	}
}
