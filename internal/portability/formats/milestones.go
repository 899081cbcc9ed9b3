package formats

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Milestone is a release, a sprint or a cycle that a file names.
type Milestone struct {
	wire.NewMilestone
	// ID is set only in our own export.
	ID string
	// Closed is given if the file says whether it is.
	Closed wire.Optional[bool]
	// Unfinished means that one of its cards is neither done nor archived.
	Unfinished bool
}

// Over reports whether a milestone is history: all its cards are finished, and nothing says that it is still to run.
func (m *Milestone) Over(today time.Time) bool {
	return !m.Unfinished && m.Closed.Or(m.Due < today.Format(time.DateOnly))
}

// putIn puts a card in the milestone with a name, which it adds if need be. The first card that has a date gives it.
func (b *Board) putIn(c *Card, name string, start, due time.Time) {
	name = oneLine(norm.NFC.String(plainSpaces(name)))
	if strings.Trim(name, ".") == "" || name == board.NoMilestone {
		return
	}
	m, known := b.milestones[board.Fold(name)]
	if !known && len(b.Milestones) == board.MaxMilestones {
		b.warn(c, "a plan has room for no more milestones, so %s was left out", say.Quote(name))
		return
	}
	if !known {
		m = &Milestone{NewMilestone: wire.NewMilestone{Name: name}}
		b.Milestones, b.milestones[board.Fold(name)] = append(b.Milestones, m), m
	}
	c.Milestone = m
	m.Start = cmp.Or(m.Start, *cmp.Or(dayOf(start), new("")))
	m.Due = cmp.Or(m.Due, *cmp.Or(dayOf(due), new("")))
}

var (
	digits = regexp.MustCompile(`\d+`)
	// A data tool writes 7 as 7.0, in a column that has empty cells.
	wholeNumber = regexp.MustCompile(`^(\d+)(?:\.0)?$`)
)

// settleMilestones is for cards whose lanes are settled. It orders the milestones by name, with Sprint 9 before Sprint 10.
func (b *Board) settleMilestones() {
	for _, c := range b.Cards {
		if m := c.Milestone; m != nil && !m.Unfinished {
			m.Unfinished = !c.Archived && !b.isDone(c)
		}
	}
	keys := map[*Milestone]string{}
	for _, m := range b.Milestones {
		keys[m] = digits.ReplaceAllStringFunc(strings.ToLower(m.Name), func(n string) string { return fmt.Sprintf("%020s", n) })
		if m.Due != "" && m.Due < m.Start {
			b.Warnings.Add("the milestone %s would start after it is due, so its start was left out", say.Quote(m.Name))
			m.Start = ""
		}
	}
	slices.SortStableFunc(b.Milestones, func(x, y *Milestone) int { return cmp.Compare(keys[x], keys[y]) })
}

// The squeezed headers of a milestone's dates, by that of its name.
var milestoneDates = map[string]struct{ start, due string }{
	"cyclename": {"cyclestart", "cycleend"}, "cyclenumber": {"cyclestart", "cycleend"}, "cycle": {"cyclestart", "cycleend"},
	"sprint": {"sprintstart", "sprintend"}, "iteration": {"iterationstart", "iterationend"}, "milestone": {"milestonestart", "milestonedue"},
}

// takeMilestone reads one of the cells that may name the card's milestone. The surest header wins. Jira repeats that of
// sprints for each that an issue has been in, from the first to the latest, so of those the last wins.
func (r *row) takeMilestone(i int, value string) error {
	column := r.columns[i]
	laterSprint := column.rank == r.milestoneRank && strings.HasPrefix(column.squeezed, "sprint")
	if r.milestone.name != "" && !laterSprint || !r.verbatim && noRef.MatchString(value) {
		return nil
	}
	kind, ofNumbers := strings.CutSuffix(column.squeezed, "number")
	switch whole := wholeNumber.FindStringSubmatch(norm.NFKC.String(value)); {
	case whole != nil && numbered[kind] != "":
		value = numbered[kind] + " " + whole[1]
	case ofNumbers && r.format == "linear":
		r.warn(r.card, "%s under %s is not a number, and names no milestone", say.Quote(value), say.Quote(column.header))
		return nil
	}
	dates := milestoneDates[column.squeezed]
	start, badStart := r.dateUnder(dates.start)
	due, badDue := r.dateUnder(dates.due)
	r.milestone, r.milestoneRank = namedMilestone{value, start, due}, column.rank
	return cmp.Or(badStart, badDue)
}

// namedMilestone is what a row says of its milestone.
type namedMilestone struct {
	name       string
	start, due time.Time
}

// numbered holds what to call a milestone that a cell gives as a bare number, by its header.
var numbered = map[string]string{"cycle": "Cycle", "sprint": "Sprint", "iteration": "Iteration"}

// dateUnder returns the row's date under a squeezed header, which may end in "date".
func (r *row) dateUnder(header string) (time.Time, error) {
	for i, c := range r.columns[:min(len(r.columns), len(r.cells))] {
		if header == "" || strings.TrimSuffix(c.squeezed, "date") != header || isBlank(r.cells[i]) {
			continue
		}
		date, err := r.date(i, r.cells[i], r.card.line)
		if date.IsZero() && err == nil {
			r.once(c, "%s is not a date, and was left out", say.Quote(r.cells[i]))
		}
		return date, err
	}
	return time.Time{}, nil
}
