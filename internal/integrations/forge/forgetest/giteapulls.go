package forgetest

import (
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

func (g *giteaPeople) OpenPull(by Person, draft forge.Draft) int {
	if by == Stranger {
		_, _ = g.try(by, "POST ~/forks", object{}) // it exists the second time
		g.call(by, fmt.Sprintf("POST /repos/%s/%s/contents/fork.txt", by, g.name),
			object{"new_branch": draft.Branch, "content": base64.StdEncoding.EncodeToString([]byte(draft.Title))})
		draft.Branch = string(by) + ":" + draft.Branch
	}
	return g.OpenPullInPlace(by, draft)
}

func (g *giteaPeople) OpenPullInPlace(by Person, draft forge.Draft) int {
	return int(g.call(by, "POST ~/pulls", object{"title": draft.Title, "body": draft.Body, "head": draft.Branch, "base": draft.Base}).Get("number").Int())
}

func (g *giteaPeople) RequestChanges(by Person, number int, body string, comments ...forge.LineComment) {
	var lines []object
	for _, comment := range comments {
		lines = append(lines, object{"path": comment.Path, "new_position": comment.Line, "body": comment.Body})
	}
	g.call(by, fmt.Sprintf("POST ~/pulls/%d/reviews", number), object{"event": "REQUEST_CHANGES", "body": body, "comments": lines})
}

func (g *giteaPeople) Approve(by Person, number int) {
	g.call(by, fmt.Sprintf("POST ~/pulls/%d/reviews", number), object{"event": "APPROVED"})
}

func (g *giteaPeople) DismissReviews(number int) {
	for _, review := range g.list(fmt.Sprintf("GET ~/pulls/%d/reviews?", number)) {
		if review.Get("state").String() == "REQUEST_CHANGES" {
			g.call(giteaOwner, fmt.Sprintf("POST ~/pulls/%d/reviews/%s/dismissals", number, review.Get("id")), object{"message": "Settled."})
		}
	}
}

func (g *giteaPeople) Merge(number int) {
	for deadline := time.Now().Add(patience); ; time.Sleep(300 * time.Millisecond) {
		answer, err := g.try(Writer, fmt.Sprintf("POST ~/pulls/%d/merge", number), object{"Do": "merge"})
		if err == nil {
			return
		}
		if !strings.Contains(answer.Raw, "try again later") || time.Now().After(deadline) {
			g.site.t.Fatal(err)
		}
	}
}

func (g *giteaPeople) RunQueue()  { g.site.t.Fatal("Gitea has no merge queue") }
func (g *giteaPeople) FailQueue() { g.RunQueue() }

// To Gitea, a pull request is an issue too.
func (g *giteaPeople) ClosePull(number int)  { g.CloseIssue(number) }
func (g *giteaPeople) ReopenPull(number int) { g.ReopenIssue(number) }

func (g *giteaPeople) Pulls() []forge.Pull {
	var pulls []forge.Pull
	for _, p := range g.list("GET ~/pulls?state=all") {
		pull := forge.Pull{
			Number: int(p.Get("number").Int()), Title: p.Get("title").Str, Body: p.Get("body").Str, State: forge.PullState(p.Get("state").Str),
			Branch: p.Get("head.label").Str, Base: p.Get("base.label").Str, Commit: p.Get("head.sha").Str,
		}
		if p.Get("merged").Bool() {
			pull.State = forge.Merged
		}
		pulls = append(pulls, pull)
	}
	return pulls
}
