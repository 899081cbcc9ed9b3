package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// SayEdits lists cards with their old and new values: + is a new card, ~ one that changes, and ! a value that stays.
func (a *Action) SayEdits(cards []wire.CardEdit, leftOut int) {
	for _, card := range cards {
		if card.New {
			a.Say("+ #%d %s", card.Number, card.Title)
			continue
		}
		a.Say("~ #%d %s (%s)", card.Number, card.Title, changedFields(card))
		for _, edit := range card.Fields {
			a.sayEdit(edit)
		}
	}
	if leftOut > 0 {
		a.Say("and %s, past the limit of this list", say.Count(leftOut, "more card"))
	}
}

func changedFields(card wire.CardEdit) string {
	var names []string
	for _, edit := range card.Fields {
		if edit.Kept == "" {
			names = append(names, edit.Field)
		}
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(slices.Compact(names), ", "), "unchanged")
}

func (a *Action) sayEdit(edit wire.FieldEdit) {
	indented := func(margin, line string) { a.Print(margin + terminal.Line(line) + "\n") }
	margin, name, marks := "    ", say.Field(edit.Field), [2]string{"-", "+"}
	if edit.Kept != "" {
		margin, name, marks = "  ! ", name+" stays, as "+say.Kept(edit.Kept), [2]string{"board:", "wanted:"}
	}
	if edit.Cut {
		name += " (cut to where they start to differ)"
	}
	if edit.Kept == "" && !edit.Cut && !strings.Contains(edit.Old+edit.New, "\n") {
		indented(margin, name+": "+cmp.Or(edit.Old, "none")+" → "+cmp.Or(edit.New, "none"))
		return
	}
	indented(margin, name+":")
	for side, text := range []string{edit.Old, edit.New} {
		for line := range strings.SplitSeq(cmp.Or(text, "none"), "\n") {
			indented("      ", marks[side]+" "+line)
		}
	}
}
