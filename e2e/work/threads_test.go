//go:build unix

package work_test

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func (s *site) diff(task wire.Task, query string) wire.Diff {
	s.Helper()
	return webtest.OK[wire.Diff](s.admin.Do("GET /tasks/"+task.ID+"/diff?"+query, nil))
}

func (s *site) content(task wire.Task, path string, side wire.Side) webtest.Response {
	return s.admin.Do(fmt.Sprintf("GET /tasks/%s/diff/content?path=%s&side=%s", task.ID, url.QueryEscape(path), side), nil)
}

func summed(diff wire.Diff) (files []string) {
	for _, f := range diff.Files {
		files = append(files, strings.TrimSpace(fmt.Sprintf("%s +%d -%d %s", f.Path, f.Added, f.Removed, f.WhyCollapsed)))
	}
	return files
}

func TestCodeIsReviewedOverTwoRounds(t *testing.T) {
	s := newTeam(t, "main")
	s.onSeed(`seq 40 > port.go && mkdir api && echo 'made.* linguist-generated' > api/.gitattributes && echo 1 > api/made.txt`)
	task := s.create("Check the port")
	s.work("ada", `sed -i.bak 's/^20$/twenty/; s/^30$/thirty/' port.go && rm port.go.bak && echo 2 > api/made.txt && seq 1500 > go.sum &&
		echo 'port.go linguist-generated' > .gitattributes && printf '\211PNG\r\n\032\n\0' > '絵 1.png' && echo "$PLANBOARD_TOKEN" > leak &&
		echo forged > "$PLANBOARD_ARTIFACTS/since-review.diff" && echo forged > "$PLANBOARD_ARTIFACTS/ changes.diff"`)
	first := s.diff(task, "path=port.go&context=100")
	s.equal(summed(first), []string{
		".gitattributes +1 -0", "api/made.txt +1 -1 marked as generated in .gitattributes", "go.sum +1500 -0 a lock file", "leak +1 -0", "port.go +2 -2", "絵 1.png +0 -0",
	})
	s.equal(len(first.Files[4].Hunks[0].Lines), 42)
	s.equal([]string{string(s.content(task, "leak", wire.SideNew).Body), string(s.content(task, "api/made.txt", wire.SideOld).Body)}, []string{"[redacted]\n", "1\n"})
	s.equal(s.content(task, "絵 1.png", wire.SideNew).Header.Get("Content-Type"), "image/png")
	s.equal(slices.Sorted(maps.Keys(s.artifacts(s.lastRun(task)))), []string{"artifacts/ changes.diff", "artifacts/since-review.diff", "changes.diff"})

	webtest.OK[wire.ViewedFile](s.admin.Do("PUT /tasks/"+task.ID+"/diff/viewed", `{"path": "go.sum", "viewed": true}`))
	webtest.OK[wire.Task](s.admin.Do("POST /tasks/"+task.ID+"/request-changes", `{"commit": "`+first.Commit+`", "comments": [
		{"path": "port.go", "line": 20, "body": "Shout", "suggestion": "TWENTY"}, {"path": "port.go", "line": 30, "body": "Why?"}, {"path": "port.go", "line": 5, "body": "And here?"}]}`))
	s.onSeed(`echo news > brought`)
	s.work("grace", `cat > "$HOME/prompt" && git merge -q --no-edit origin/main && (echo 0; sed s/twenty/TWENTY/ port.go) > ports.go && rm port.go &&
		for thread in $(sed -n 's/^### port.go:[23]0, thread //p' "$HOME/prompt"); do
			curl -fsS -H "Authorization: Bearer $PLANBOARD_TOKEN" -H 'Content-Type: application/json' -d '{"body": "Done"}' "$PLANBOARD_URL/api/v1/threads/$thread/replies" || exit 1
		done`)
	s.expect(task, wire.StateReview, wire.Completed, wire.Completed)
	s.contains(s.read("prompt"), "### port.go:20, thread", "       - 20\n>   20 + twenty\n    21   21\n", "```suggestion\nTWENTY\n```", ">    5   5\n")

	var places []string
	for _, thread := range webtest.OK[wire.List[wire.Thread]](s.admin.Do("GET /tasks/"+task.ID+"/threads", nil)).Items {
		places = append(places, fmt.Sprintf("%s:%d outdated=%t answered=%t", thread.Path, thread.Line, thread.Outdated, thread.Answered))
	}
	s.equal(places, []string{"port.go:20 outdated=true answered=true", "ports.go:31 outdated=false answered=true", "ports.go:6 outdated=false answered=false"})
	round, whole := s.diff(task, "since=review"), s.diff(task, "")
	s.equal([]any{summed(round), round.Since, round.Files[0].OldPath}, []any{[]string{"ports.go +2 -1"}, first.Commit, "port.go"})
	s.equal([]any{len(whole.Files), whole.Files[2].Viewed, whole.BaseCommit != first.BaseCommit}, []any{6, true, true})
}

func TestNoLargeFileHidesAnother(t *testing.T) {
	s := newTeam(t, "main")
	task := s.create("Add data")
	s.work("ada", `yes "$(printf %099d 0)" | head -n 100000 > a.csv && yes "$(printf %099d 0)" | head -n 30000 > b.csv && echo small > z.txt`)
	diff := s.diff(task, "path=z.txt")
	s.equal(summed(diff), []string{"a.csv +100000 -0 a very large change", "b.csv +30000 -0 a very large change", "z.txt +1 -0"})
	s.equal([]any{diff.Files[2].Hunks[0].Lines[0].Text, diff.Notes}, []any{"small", []string(nil)})
	s.contains(diff.Files[0].Omitted, "did not fit")
	s.content(task, "a.csv", wire.SideNew).Refused(404, "no_contents")
	s.equal(len(s.content(task, "b.csv", wire.SideNew).Body), 3_000_000)
}
