// Package teamfile reads and writes the TOML file that lists a team of agents. It knows where each key stands, and
// leaves what the keys mean to the flags of the same names.
package teamfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// MaxAgents is how many agents a file may have.
const MaxAgents = 100

const (
	agentTable    = "agent"
	defaultsTable = "defaults"
)

// Mistake is something wrong on a line of a file.
type Mistake struct {
	Line int
	What string
}

func (m *Mistake) Error() string { return fmt.Sprintf("line %d: %s", m.Line, m.What) }

// Wrong returns a Mistake.
func Wrong(line int, format string, args ...any) error {
	return &Mistake{Line: line, What: fmt.Sprintf(format, args...)}
}

// Setting is a key, with each of its values as a flag would be given it.
type Setting struct {
	Key    string
	Line   int
	Values []string
	// IsList means that it was a list or a table, and IsBool that it was true or false.
	IsList, IsBool bool
}

// Agent is one [[agent]] table. Its settings are its own, and those of the defaults that it does not replace.
type Agent struct {
	Line     int
	Settings []Setting
}

// Find returns the setting with a key. If there is none, it has only the agent's line.
func (a Agent) Find(key string) Setting {
	if i := slices.IndexFunc(a.Settings, func(s Setting) bool { return s.Key == key }); i >= 0 {
		return a.Settings[i]
	}
	return Setting{Line: a.Line}
}

// Read returns a file's agents. Defaults stand in the table [defaults], or above every table. Its error is a *Mistake.
func Read(text string) ([]Agent, error) {
	agents, err := readAny(text)
	if err == nil && len(agents) == 0 {
		err = Wrong(1, noAgent)
	}
	return agents, err
}

const noAgent = "the file has no agent; start each with [[agent]], in double brackets"

// readAny is Read for a file that may have no agent yet.
func readAny(text string) ([]Agent, error) {
	var document map[string]any
	if err := toml.Unmarshal([]byte(text), &document); err != nil {
		return nil, syntaxMistake(text, err)
	}
	lines := findLines(text)
	defaults := map[string]Setting{}
	for _, key := range slices.Sorted(maps.Keys(document)) {
		var err error
		switch table, isTable := document[key].(map[string]any); {
		case key == agentTable:
		case key == defaultsTable && isTable:
			err = readTable(defaults, table, lines.under(defaultsTable))
		case isTable && key != "repo", isListOfTables(document[key]):
			err = Wrong(lines[key], "%q is no table of this file; start each agent with [[agent]], and what they share with [defaults]", key)
		default:
			err = readTable(defaults, map[string]any{key: document[key]}, lines)
		}
		if err != nil {
			return nil, err
		}
	}
	tables, _ := document[agentTable].([]any)
	switch {
	case document[agentTable] != nil && !isListOfTables(tables):
		return nil, Wrong(lines[agentTable], noAgent)
	case len(tables) > MaxAgents:
		return nil, Wrong(lines[fmt.Sprint(agentTable, ".", MaxAgents)], "a file may have %d agents; put the rest in another", MaxAgents)
	}
	agents := make([]Agent, len(tables))
	for i, table := range tables {
		place, own := fmt.Sprint(agentTable, ".", i), map[string]Setting{}
		fields, _ := table.(map[string]any)
		if err := readTable(own, fields, lines.under(place)); err != nil {
			return nil, err
		}
		agents[i] = Agent{Line: max(lines[place], lines[agentTable]), Settings: over(defaults, own)}
	}
	return agents, nil
}

// workers are the keys of which an agent has one, so that its own replaces any of the defaults', and what goes with that.
var workers = []string{"exec", "acp", "preset"}

func over(defaults, own map[string]Setting) []Setting {
	all := maps.Clone(defaults)
	if slices.ContainsFunc(workers, func(key string) bool { return own[key].Key != "" }) {
		for _, key := range workers {
			delete(all, key)
		}
		if own["preset"].Key == "" {
			delete(all, "args")
		}
	}
	maps.Copy(all, own)
	return slices.SortedFunc(maps.Values(all), func(a, b Setting) int { return a.Line - b.Line })
}

func isListOfTables(value any) bool {
	list, _ := value.([]any)
	return len(list) > 0 && !slices.ContainsFunc(list, func(item any) bool { _, isTable := item.(map[string]any); return !isTable })
}

func readTable(into map[string]Setting, table map[string]any, lines lineIndex) error {
	for _, written := range slices.Sorted(maps.Keys(table)) {
		setting := Setting{Key: strings.ReplaceAll(written, "_", "-"), Line: max(lines[written], lines[""])}
		if earlier, twice := into[setting.Key]; twice {
			return Wrong(max(setting.Line, earlier.Line), "%s is set twice; keep one", written)
		}
		items := []any{table[written]}
		switch value := table[written].(type) {
		case []any:
			items, setting.IsList = value, true
		case map[string]any:
			items, setting.IsList = nil, true
			for _, name := range slices.Sorted(maps.Keys(value)) {
				items = append(items, fmt.Sprint(name, "=", value[name]))
			}
		case bool:
			setting.IsBool = true
		}
		for _, item := range items {
			switch item.(type) {
			case string, int64, bool: // no flag takes a fraction, and a model 4.10 would become 4.1
				setting.Values = append(setting.Values, fmt.Sprint(item))
			default:
				return Wrong(setting.Line, "%s takes text in quotes, a whole number, true or false, or a list of those", written)
			}
		}
		into[setting.Key] = setting
	}
	return nil
}

func syntaxMistake(text string, err error) error {
	line := 1
	if decoding, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = decoding.Position()
	}
	what := strings.TrimPrefix(err.Error(), "toml: ")
	if all := strings.Split(text, "\n"); line <= len(all) && strings.ContainsAny(all[line-1], "“”‘’\u00a0") {
		what = `it has a curly quote or a non-breaking space, as a word processor writes them; type a plain " or space`
	}
	return Wrong(line, "this is not TOML: %s", what)
}

// lineIndex has the line of each table and key, by a path such as "agent.0" or "agent.0.preset".
type lineIndex map[string]int

// under returns the part for one table, with the table's own line as that of "".
func (l lineIndex) under(table string) lineIndex {
	part := lineIndex{"": max(l[table], l[strings.Split(table, ".")[0]])}
	for path, line := range l {
		if key, inside := strings.CutPrefix(path, table+"."); inside {
			part[key] = line
		}
	}
	return part
}

// findLines is for a text that has been decoded, and so has no mistake of syntax.
func findLines(text string) lineIndex {
	lines, agents := lineIndex{}, 0
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		expression := parser.Expression()
		var path []string
		var line int
		for keys := expression.Key(); keys.Next(); {
			path, line = append(path, string(keys.Node().Data)), parser.Shape(keys.Node().Raw).Start.Line
		}
		switch {
		case expression.Kind == unstable.KeyValue:
			path = slices.Concat(table, path)
		case path[0] == agentTable && (len(path) > 1 || expression.Kind == unstable.ArrayTable):
			if len(path) == 1 {
				agents++
			}
			path = slices.Insert(path, 1, strconv.Itoa(agents-1))
			table = path
		default:
			table = path
		}
		for end := range path {
			if place := strings.Join(path[:end+1], "."); lines[place] == 0 {
				lines[place] = line
			}
		}
	}
	return lines
}
