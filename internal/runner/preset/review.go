package preset

import (
	"fmt"
	"strings"
)

// ReviewPrompt is Prompt for a review, whose context says what a finding is.
func ReviewPrompt(context, diffFile string) string {
	return fmt.Sprintf(`%s

# How to report

You are reviewing the work above. Its diff is in %s. The current folder is a copy of the work, in which you may
run tests. Do not commit or push. Nobody is watching this session or can answer a question. Report with the tools of the
planboard MCP server. They know which card this is, so leave out the ids.

Before you stop, call exactly one of these. If you call neither, the review counts as failed, and not as passed.

- kanban_complete, with a summary and all of your findings. A second call replaces the first.
- kanban_fail, with the reason that you cannot review it.

kanban_heartbeat shows a one-line note on the card, and returns new comments.
`, strings.TrimSpace(context), diffFile)
}
