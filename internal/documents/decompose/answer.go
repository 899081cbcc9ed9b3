package decompose

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// schema keeps to what both providers can enforce: every field required, no others, and no bounds.
const schema = `{
	"type": "object", "additionalProperties": false, "required": ["tasks"],
	"properties": {"tasks": {"type": "array", "items": {
		"type": "object", "additionalProperties": false,
		"required": ["id", "title", "description", "capabilities", "effort", "depends_on"],
		"properties": {
			"id": {"type": "string"},
			"title": {"type": "string"},
			"description": {"type": "string"},
			"capabilities": {"type": "array", "items": {"type": "string"}},
			"effort": {"type": "number"},
			"depends_on": {"type": "array", "items": {"type": "string"}}
		}
	}}}
}`

type answered struct {
	ID           string   `json:"id"`
	Title        string   `json:"title"`
	Description  string   `json:"description"`
	Capabilities []string `json:"capabilities"`
	Effort       float64  `json:"effort"`
	DependsOn    []string `json:"depends_on"`
}

// document checks a model's answer, and returns it as Markdown. Its error is worded for the model.
func (b brief) document(answer string) (string, error) {
	var all struct {
		Tasks []answered `json:"tasks"`
	}
	// A server that cannot enforce a schema lets its model fence the JSON.
	answer = strings.TrimPrefix(strings.Trim(strings.TrimSpace(answer), "`"), "json")
	if err := json.Unmarshal([]byte(answer), &all); err != nil {
		return "", fmt.Errorf("it is not JSON of the given schema (%s)", say.Cut(err.Error(), 200))
	}
	if len(all.Tasks) == 0 || len(all.Tasks) > MaxTasks {
		return "", fmt.Errorf("it has %d tasks, and must have 1 to %d", len(all.Tasks), MaxTasks)
	}
	entries, err := b.entries(all.Tasks)
	if err != nil {
		return "", err
	}
	text, cards := "# "+outline.Escape(b.title)+"\n\n", len(entries)
	if b.task.ID == "" {
		goal := outline.Entry{Name: "T0", Title: b.title}
		if strings.TrimSpace(b.Goal) != b.title {
			goal.Description = b.Goal
		}
		text, cards = text+goal.Markdown(), cards+1
	}
	for _, entry := range entries {
		text += entry.Markdown()
	}
	if read, err := outline.Read(text); err != nil || len(read.Cards) != cards || len(text) > documents.MaxBytes {
		return "", errors.New("its descriptions break the list that they go in; use short, plain paragraphs")
	}
	return text, nil
}

func (b brief) entries(tasks []answered) ([]outline.Entry, error) {
	names, graph, ids := map[string]string{}, board.Graph{}, make([]string, len(tasks))
	for i, task := range tasks {
		if task.ID == "" || names[task.ID] != "" {
			return nil, fmt.Errorf("the id %s is empty or used twice", say.Quote(task.ID))
		}
		names[task.ID], graph[task.ID], ids[i] = fmt.Sprint("T", i+1), task.DependsOn, task.ID
	}
	if loop := graph.Cycle(ids...); loop != nil {
		return nil, errors.New("its dependencies " + board.DependencyCycle(loop, say.Quote).Detail)
	}
	entries := make([]outline.Entry, len(tasks))
	for i, task := range tasks {
		entry := outline.Entry{Name: names[task.ID], Title: task.Title, Description: task.Description, Effort: task.Effort}
		if b.task.ID == "" {
			entry.Depth = 1
		}
		for _, dep := range task.DependsOn {
			if names[dep] == "" && !b.mayWaitFor(dep) {
				return nil, fmt.Errorf("task %s depends on %s, which is neither one of its ids nor an existing card that it can wait for", say.Quote(task.ID), say.Quote(dep))
			}
			entry.Needs = append(entry.Needs, cmp.Or(names[dep], dep))
		}
		var unmet []string
		for _, capability := range task.Capabilities {
			if known := b.capabilities[strings.ToLower(strings.TrimSpace(capability))]; known != "" {
				entry.Capabilities = append(entry.Capabilities, known)
			} else {
				unmet = append(unmet, capability)
			}
		}
		if len(unmet) > 0 { // as a requirement, it would keep every agent from the card
			entry.Description += "\n\nCalls for " + strings.Join(unmet, ", ") + ", which no agent has listed."
		}
		_, err := board.Edit(board.BlankTask(), wire.TaskFields{
			Title: wire.Set(entry.Title), Description: wire.Set(entry.Description), Effort: wire.Set(entry.Effort), Capabilities: wire.Set(entry.Capabilities),
		})
		if err != nil {
			return nil, fmt.Errorf("in task %s, %w", say.Quote(task.ID), err)
		}
		entries[i] = entry
	}
	return entries, nil
}

// mayWaitFor reports whether ref names a card that the model was shown, other than the one being broken
// down and those that wait for it.
func (b brief) mayWaitFor(ref string) bool {
	return slices.ContainsFunc(b.cards, func(card wire.Task) bool {
		return board.Ref(card.Number) == ref && card.ID != b.task.ID && !slices.Contains(card.Deps, b.task.ID)
	})
}
