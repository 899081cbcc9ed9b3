package workspace

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/planboard-dev/planboard/internal/text/branchname"

	"github.com/planboard-dev/planboard/wire"
)

// cardName names a card's worktree.
func cardName(task wire.Task) string {
	return fmt.Sprintf("%d-%s", task.Number, branchname.Ending(task))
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
