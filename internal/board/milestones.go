package board

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// NoMilestone stands for none, where a milestone's name could.
const NoMilestone = "-"

// Milestones are a plan's milestones, in the order of their dates.
type Milestones []wire.Milestone

// ByID returns the milestone with that id. A nil one finds none.
func (ms Milestones) ByID(id *string) (wire.Milestone, bool) {
	return ms.first(func(m wire.Milestone) bool { return id != nil && m.ID == *id })
}

// ByName matches a name as a column's is matched.
func (ms Milestones) ByName(name string) (wire.Milestone, bool) {
	name = Fold(name)
	return ms.first(func(m wire.Milestone) bool { return Fold(m.Name) == name })
}

func (ms Milestones) first(match func(wire.Milestone) bool) (wire.Milestone, bool) {
	if i := slices.IndexFunc(ms, match); i >= 0 {
		return ms[i], true
	}
	return wire.Milestone{}, false
}

// Find returns the milestone that field names, by id or by name.
func (ms Milestones) Find(field, ref string) (wire.Milestone, error) {
	if m, found := ms.ByID(&ref); found {
		return m, nil
	}
	if m, found := ms.ByName(ref); found {
		return m, nil
	}
	const shown = 10
	var names []string
	for _, m := range ms.Open() {
		names = append(names, m.Name)
	}
	fix := "add it first"
	if len(names) > 0 {
		fix += ", or use one of: " + say.Some(names, shown)
	}
	return wire.Milestone{}, fault.Invalid(field, "unknown_milestone", "this plan has no milestone %s; %s", say.Quote(ref), fix)
}

// FindOpen is Find for a milestone that is to take tasks.
func (ms Milestones) FindOpen(field, ref string) (wire.Milestone, error) {
	m, err := ms.Find(field, ref)
	if err == nil && !m.Open() {
		err = fault.Conflict("milestone_closed", "the milestone %s is closed; choose another, or reopen it", say.Quote(m.Name)).On(field)
	}
	return m, err
}

// Open returns those that are not closed.
func (ms Milestones) Open() Milestones {
	return slices.DeleteFunc(slices.Clone(ms), func(m wire.Milestone) bool { return !m.Open() })
}

// After returns the first open milestone that follows another.
func (ms Milestones) After(id string) (wire.Milestone, bool) {
	at := slices.IndexFunc(ms, func(m wire.Milestone) bool { return m.ID == id })
	return ms[at+1:].first(wire.Milestone.Open)
}

// Edit returns a milestone with the given fields checked and written. It may be one of ms, or new.
func (ms Milestones) Edit(m wire.Milestone, patch wire.MilestonePatch) (wire.Milestone, error) {
	var err error
	edit(&err, &m.Name, patch.Name, "", func(s string) (string, error) { return input.CleanName("name", s) })
	edit(&err, &m.Start, patch.Start, "", func(s string) (*string, error) { return CleanDate("start", s) })
	edit(&err, &m.Due, patch.Due, "", func(s string) (*string, error) { return CleanDate("due", s) })
	twin, taken := ms.ByName(m.Name)
	backward := m.Start != nil && m.Due != nil && *m.Due < *m.Start
	switch {
	case err != nil:
	case m.Name == NoMilestone, strings.Trim(m.Name, ".") == "":
		err = fault.Invalid("name", "invalid_value", "cannot be only a dash, or only dots; choose another")
	case taken && twin.ID != m.ID:
		err = fault.Invalid("name", "duplicate_milestone", "there is already a milestone called %s; choose another name", say.Quote(twin.Name))
	case backward && patch.Due.Given:
		err = fault.Invalid("due", "invalid_value", "cannot be before the start, %s; change one of them", *m.Start)
	case backward:
		err = fault.Invalid("start", "invalid_value", "cannot be after the due date, %s; change one of them", *m.Due)
	}
	return m, err
}

// MilestoneFields returns what people write of a milestone.
func MilestoneFields(m wire.Milestone) wire.NewMilestone {
	return wire.NewMilestone{Name: m.Name, Start: *cmp.Or(m.Start, new("")), Due: *cmp.Or(m.Due, new(""))}
}

// MilestonePatchOf returns the edit that writes all of those.
func MilestonePatchOf(in wire.NewMilestone) wire.MilestonePatch {
	return wire.MilestonePatch{Name: wire.Set(in.Name), Start: wire.Set(in.Start), Due: wire.Set(in.Due)}
}

// cleanMilestone leaves a name as it is, for the caller to turn into an id.
func cleanMilestone(ref string) (*string, error) {
	ref, err := input.CleanOptionalName("milestone_id", ref)
	if ref == "" || ref == NoMilestone {
		return nil, err
	}
	return &ref, err
}
