package imports

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

const mostCycles = 100

// link is a dependency, or a parent.
type link struct {
	from, to string
	parent   bool
}

func linksOf(task wire.Task, f *proposal.Field) []string {
	switch {
	case f == proposal.Deps:
		return task.Deps
	case task.ParentID != nil:
		return []string{*task.ParentID}
	}
	return nil
}

func (s *stored) links() wire.Task { return wire.Task{ID: s.ID, Deps: s.Deps, ParentID: s.ParentID} }

// breakCycles drops the file's links that would close a loop through those on the board. The file alone has none.
func (a *applying) breakCycles() error {
	if len(a.stored) == 0 {
		return nil
	}
	for _, f := range links {
		graph, err := a.mergedLinks(f)
		if err == nil {
			err = a.do(func() error { return a.breakCyclesIn(graph, f) })
		}
		if err != nil {
			return err
		}
		if f == proposal.Parent {
			return checkDepth(graph)
		}
	}
	return nil
}

// mergedLinks returns one kind of link as it will be once the file is in.
func (a *applying) mergedLinks(f *proposal.Field) (board.Graph, error) {
	graph := make(board.Graph, len(a.stored))
	for id, s := range a.stored {
		graph[id] = linksOf(s.links(), f)
	}
	for i, id := range a.ids {
		task := a.proposed(i)
		if match := a.matches[i]; match != nil {
			if !a.differs(i, f, task) {
				continue
			}
			var err error
			if task, _, err = a.merge(i, match.links(), task, []*proposal.Field{f}); err != nil {
				return nil, err
			}
		}
		graph[id] = linksOf(task, f)
	}
	return graph, nil
}

func (a *applying) breakCyclesIn(graph board.Graph, f *proposal.Field) error {
	onBoard := func(from, to string) bool {
		return a.stored[from] != nil && slices.Contains(linksOf(a.stored[from].links(), f), to)
	}
	for loop := graph.Cycle(a.ids...); loop != nil; loop = graph.Cycle(a.ids...) {
		if len(a.cut) == mostCycles {
			return fault.Conflict("dependency_cycle", "the file's links make over %d cycles with those on the board; import it as a new plan", mostCycles)
		}
		for onBoard(loop[0], loop[1]) { // the board alone has no loop either
			loop = loop[1:]
		}
		from, to := loop[0], loop[1]
		a.cut[link{from, to, f == proposal.Parent}] = true
		graph[from] = slices.DeleteFunc(slices.Clone(graph[from]), func(id string) bool { return id == to })
		if s := a.stored[from]; f == proposal.Parent && s != nil {
			graph[from] = linksOf(s.links(), f) // it keeps the one that it has
		}
		a.warnings.Add("%s: a link would make a cycle with those on the board, and was dropped", a.Where(a.Cards[slices.Index(a.ids, from)]))
	}
	return nil
}

func checkDepth(parents board.Graph) error {
	for id := range parents {
		levels := 0
		for up := parents[id]; len(up) > 0 && levels <= board.MaxSubtaskDepth; up = parents[up[0]] {
			levels++
		}
		if err := board.CheckSubtaskDepth(levels); err != nil {
			return err
		}
	}
	return nil
}
