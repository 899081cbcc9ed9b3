package imports

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/wire"
)

// stored is a task that the plan has already.
type stored struct {
	board.Dep
	Title    string         `db:"title"`
	Deps     pq.StringArray `db:"deps"`
	ParentID *string        `db:"parent_id"`
	// Key and Hashes are from the last import of this source, if that had the task.
	Key      string         `db:"key"`
	Hashes   []byte         `db:"hashes"`
	Comments pq.StringArray `db:"comments"` // a hash of each

	matched, changed bool
}

// hasComment reports whether the task has that comment, and counts it as seen.
func (s *stored) hasComment(comment wire.Comment) bool {
	if s == nil {
		return false
	}
	sum := sha256.Sum256([]byte(comment.Body))
	i := slices.Index(s.Comments, hex.EncodeToString(sum[:8]))
	if i >= 0 {
		s.Comments = slices.Delete(s.Comments, i, i+1)
	}
	return i >= 0
}

// source keeps one tool's ids apart from another's. A table is the same source as CSV and as XLSX.
func (a *applying) source() string {
	return strings.Replace(a.Format, "xlsx", "csv", 1) + ":" + a.options.Source
}

func (a *applying) readStored() (all []*stored, err error) {
	for after := 0; a.options.PlanID != ""; after = all[len(all)-1].Number {
		var page []*stored
		err := a.tx.Select(&page, `
			SELECT t.id, t.number, t.state, t.archived, t.title, t.deps, t.parent_id, coalesce(i.key, '') AS key, i.hashes,
			       ARRAY(SELECT left(encode(sha256(convert_to(body, 'UTF8')), 'hex'), 16) FROM comments WHERE task_id = t.id) AS comments
			FROM tasks t LEFT JOIN LATERAL (SELECT key, hashes FROM imported_tasks WHERE task_id = t.id AND source = $2 OFFSET 0) i ON true
			WHERE t.plan_id = $1 AND t.number > 0 AND t.number > $3
			ORDER BY t.number LIMIT $4`, a.tx.Plan.ID, a.source(), after, 5*chunk)
		if err != nil || len(page) == 0 {
			return all, err
		}
		all = append(all, page...)
	}
	return nil, nil
}

// match finds each card's task: by the key from an earlier import, by the id that planboard exported, or, in a
// list that people write, by its title.
func (a *applying) match() error {
	all, err := a.readStored()
	a.stored = make(map[string]*stored, len(all))
	byKey, byTitle := map[string]*stored{}, map[string][]*stored{}
	for _, s := range all {
		a.stored[s.ID], a.known[s.ID], byKey[planfile.Key(s.ID)] = s, s.Dep, s
		if title := strings.Join(strings.Fields(s.Title), " "); s.Key != "" {
			byKey[s.Key] = s
		} else if !s.Archived && a.options.Source == "" {
			byTitle[title] = append(byTitle[title], s)
		}
	}
	a.ids, a.matches = make([]string, len(a.Cards)), make([]*stored, len(a.Cards))
	retitled, found := 0, 0
	for i, c := range a.Cards {
		if s := byKey[c.Key]; s != nil && !s.matched {
			if a.matches[i], s.matched, found = s, true, found+1; s.Title != c.Title {
				retitled++
			}
		}
	}
	for i, c := range a.Cards {
		byHand := a.Format == "markdown" || strings.HasPrefix(c.Key, "title:")
		for same := byTitle[c.Title]; byHand && a.matches[i] == nil && len(same) > 0; same = byTitle[c.Title] {
			if byTitle[c.Title] = same[1:]; !same[0].matched {
				a.matches[i], same[0].matched = same[0], true
			}
		}
		switch {
		case a.matches[i] != nil:
			a.ids[i] = a.matches[i].ID
		case a.whole:
			a.ids[i] = a.renamer.ID(c.ID)
		default:
			a.ids[i] = ident.New()
		}
	}
	if retitled > 2 && 2*retitled > found {
		a.warnings.Add("%d of the %d cards that have a known id have another title; if this is not the file that was imported before, set source to keep them apart", retitled, found)
	}
	if a.Own != nil && !a.whole {
		a.warnings.Add("a plan that exists takes only cards and comments; runs, documents, attachments and history come with a new plan")
	}
	return err
}

// link is a dependency, or a parent.
type link struct {
	from, to string
	parent   bool
}

// breakCycles drops the file's links that would close a loop through those on the board. The file alone has none.
func (a *applying) breakCycles() error {
	const mostCycles = 100
	for _, parent := range []bool{false, true} {
		links := func(deps []string, parentID *string) []string {
			if !parent {
				return deps
			} else if parentID == nil {
				return nil
			}
			return []string{*parentID}
		}
		if len(a.stored) == 0 {
			return nil
		}
		graph, cards := board.Graph{}, map[string]int{}
		for id, s := range a.stored {
			graph[id] = links(s.Deps, s.ParentID)
		}
		field := map[bool]string{false: "deps", true: "parent"}[parent]
		for i, id := range a.ids {
			if task := a.proposed(i); a.matches[i] == nil || a.changedFields(i, task)[field] {
				graph[id], cards[id] = links(task.Deps, task.ParentID), i
			}
		}
		for loop := graph.Cycle(a.ids...); loop != nil; loop = graph.Cycle(a.ids...) {
			at := slices.IndexFunc(loop, func(id string) bool { _, ours := cards[id]; return ours })
			if len(a.cut) == mostCycles {
				return fault.Conflict("dependency_cycle", "the file's links make over %d cycles with those on the board; import it as a new plan", mostCycles)
			}
			from, to := loop[at], loop[at+1]
			a.cut[link{from, to, parent}], graph[from] = true, slices.DeleteFunc(slices.Clone(graph[from]), func(id string) bool { return id == to })
			a.warnings.Add("%s: a link would make a cycle with those on the board, and was dropped", a.Where(a.Cards[cards[from]]))
		}
		for id := range graph {
			levels := 0
			for up := graph[id]; parent && len(up) > 0 && levels <= board.MaxSubtaskDepth; up = graph[up[0]] {
				levels++
			}
			if err := board.CheckSubtaskDepth(levels); err != nil {
				return err
			}
		}
	}
	return nil
}
