package workspace

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/planboard-dev/planboard/wire"
)

const (
	branchPrefix = "planboard/"
	// maxSlugBytes bounds the part of a branch's name that comes from the title.
	maxSlugBytes = 48
)

var notInName = regexp.MustCompile(`[^0-9A-Za-z]`)

// cardName names a card's worktree.
func cardName(task wire.Task) string { return fmt.Sprintf("%d-%s", task.Number, nameEnding(task)) }

// nameEnding tells apart the cards of several plans, whose numbers repeat. Work that starts afresh gets a new one, so
// that no push needs force and the discarded work stays.
func nameEnding(task wire.Task) string {
	id := notInName.ReplaceAllString(task.ID, "")
	ending := id[max(len(id)-8, 0):]
	if task.FreshFrom > 0 {
		ending += fmt.Sprintf("-%d", task.FreshFrom)
	}
	return ending
}

// newBranch names the branch of a card that has none. It keeps that name if the title changes.
func newBranch(task wire.Task) string {
	slug := ""
	for _, word := range strings.FieldsFunc(strings.ToLower(task.Title), isNotInWord) {
		if len(slug)+len(word) > maxSlugBytes && slug != "" {
			break
		}
		slug += strings.ToValidUTF8(word[:min(len(word), maxSlugBytes)], "") + "-"
	}
	return fmt.Sprintf("%s%d-%s%s", branchPrefix, task.Number, slug, nameEnding(task))
}

func isNotInWord(c rune) bool { return !unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark) }

// branchPattern matches every branch that a card may have, and some of other plans' cards.
func branchPattern(task wire.Task) string { return fmt.Sprintf("%s%d-*", branchPrefix, task.Number) }

// isBranchOf reports whether a branch was named for the card, under any title or none.
func isBranchOf(task wire.Task, branch string) bool {
	return strings.HasPrefix(branch, strings.TrimSuffix(branchPattern(task), "*")) && strings.HasSuffix(branch, "-"+nameEnding(task))
}

// subject returns a card's title as a commit's first line.
func subject(task wire.Task) string { return plainLine(task.Title) }

// plainLine drops the codes that would act on the terminal of whoever reads git's log.
func plainLine(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && !unicode.IsSpace(c) || unicode.Is(unicode.Bidi_Control, c) {
			return -1
		}
		return c
	}, text)), " ")
}
