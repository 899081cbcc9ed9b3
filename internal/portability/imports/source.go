package imports

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// stored is a task that the plan has already.
type stored struct {
	board.Dep
	Title    string         `db:"title"`
	ColumnID string         `db:"column_id"`
	Deps     pq.StringArray `db:"deps"`
	ParentID *string        `db:"parent_id"`

	// memo is from the file's source. It has no hashes if that never had the task.
	memo memo
	// imported means that a file of this kind has had it, whether this one or another.
	imported, matched bool
}

// earlier is a task as one source knows it.
type earlier struct {
	*stored
	said memo
}

// family is what the sources of all files of this kind start with. It keeps one tool's ids apart from another's. A
// table is the same as CSV and as XLSX.
func (a *applying) family() string {
	return strings.Replace(a.Format, "xlsx", "csv", 1) + ":" + a.options.Source
}

// readStored reads the plan's tasks, and returns those that each source of the family has had.
func (a *applying) readStored() (sources map[string][]earlier, _ error) {
	sources = map[string][]earlier{}
	for after := 0; ; after = a.board[len(a.board)-1].Number {
		var page []*stored
		err := a.tx.Select(&page, `
			SELECT id, number, state, archived, title, column_id, deps, parent_id FROM tasks
			WHERE plan_id = $1 AND number > $2 ORDER BY number LIMIT $3`, a.tx.Plan.ID, after, 5*chunk)
		if err != nil || len(page) == 0 {
			return sources, fault.While("reading the plan's tasks", err)
		}
		ids := make([]string, len(page))
		for i, s := range page {
			ids[i], a.stored[s.ID], a.known[s.ID] = s.ID, s, s.Dep
		}
		var rows []planfile.ImportedTask
		err = a.tx.Select(&rows, `
			SELECT source, key, task_id, hashes, said FROM imported_tasks
			WHERE task_id = ANY ($1) AND split_part(source, E'\n', 1) = $2`, ids, a.family())
		if err != nil {
			return nil, fault.While("reading what earlier files said", err)
		}
		slices.SortFunc(rows, func(x, y planfile.ImportedTask) int { return a.stored[x.TaskID].Number - a.stored[y.TaskID].Number })
		for _, r := range rows {
			s := a.stored[r.TaskID]
			s.imported, sources[r.Source] = true, append(sources[r.Source], earlier{s, memoFrom(r)})
		}
		a.board = append(a.board, page...)
	}
}

// kinship is how much a file has in common with a source.
type kinship struct {
	// same counts the cards that have a known id and are like its task, and others those that are not. titles counts
	// those that have only a known title.
	same, others, titles int
	// most is how many there could be.
	most int
}

func (k kinship) related() bool {
	return k.same+k.titles >= k.others && (k.same > 0 || 2*k.titles >= k.most)
}

func (a *applying) kinshipWith(tasks []earlier) kinship {
	k := kinship{most: min(len(tasks), len(a.Cards))}
	byKey, titles := make(map[string]proposal.Candidate, len(tasks)), make(map[string]bool, len(tasks))
	for e, candidate := range a.earlierCandidates(tasks) {
		byKey[tasks[e].said.key], titles[proposal.Fold(candidate.Title)] = candidate, true
	}
	for i, c := range a.Cards {
		was, known := byKey[c.Key]
		switch known = known && was.Name != ""; {
		case known && (a.firm(c.Key) || was.Title == c.Title || a.candidate(i).Resembles(was)):
			k.same++
		case titles[proposal.Fold(c.Title)]:
			k.titles++
		case known:
			k.others++
		}
	}
	return k
}

// chooseSource decides which earlier file this one is a newer copy of, if any. Ids such as 1 and 2 do not settle that:
// a file that has them for other work gets a source of its own. One that a person has named is taken at their word.
func (a *applying) chooseSource(sources map[string][]earlier) string {
	family := a.family()
	if a.options.Source != "" {
		return family
	}
	if a.Exported && slices.ContainsFunc(a.Cards, a.exportedHere) {
		return family + "\nexport" // so that the file from which the tasks first came still knows them
	}
	best, shared := "", 0
	var first kinship
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		k := a.kinshipWith(sources[name])
		if k.related() && k.same+k.titles > shared {
			best, shared = name, k.same+k.titles
		}
		if name == family {
			first = k
		}
	}
	switch {
	case best != "":
		return best
	case first.others+first.titles+first.same == 0:
		return family
	}
	a.warnings.Add("the file shares only an id or a title with an earlier one, in %s, so it was taken for other work, and its cards are new; "+
		"if it is the same file, first give those cards on the board their new titles", say.Count(first.others+first.titles+first.same, "card"))
	for n := 2; ; n++ {
		if name := fmt.Sprint(family, "\n", n); sources[name] == nil {
			return name
		}
	}
}
