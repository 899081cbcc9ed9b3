package runs

import (
	"fmt"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// aboutComment returns a comment's paragraphs in a prompt, which say what it was for.
func aboutComment(comment wire.Comment) []string {
	by := fmt.Sprintf("by %s, %s", comment.Author, comment.CreatedAt.Format("2006-01-02 15:04 UTC"))
	switch {
	case comment.RequestsChanges:
		return []string{"## Changes requested " + by, "A reviewer of the work asks for this:", comment.Body}
	case comment.Answers != "":
		return []string{"## Answer " + by, "The task was blocked with this question:", say.Fence("question", comment.Answers), "The answer:", comment.Body}
	}
	return []string{"## Comment " + by, comment.Body}
}
