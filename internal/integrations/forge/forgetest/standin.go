package forgetest

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

// A standIn is a forge in memory, around a real bare repository. GitHub and GitLab differ in the API that shows it.
type standIn struct {
	site *Site
	url  string
	dir  string

	mu       sync.Mutex
	tokens   map[string]Scope
	botAdmin bool
	rules    Rules
	statuses map[string][]result // by commit, oldest first
	trials   map[string]trial    // by both commits
	pulls    []*standInPull
	issues   []*standInIssue
	lastID   int64
	counts   Counts
	// sharedNumbers says that issues and pull requests are numbered together, as on GitHub.
	sharedNumbers bool
}

// A result is a Status that has been set. One with a log is a job of the forge's own CI.
type result struct {
	Status
	id int64
}

// A topic is what issues and pull requests have in common.
type topic struct {
	number            int
	title, body       string
	author            Person
	updatedAt, closed time.Time
}

type standInIssue struct {
	topic
	labels []string
}

type standInPull struct {
	topic
	branch, base, commit string
	fork                 bool
	reviews              []*standInReview
	checked              string // the commit whose mergeability has been worked out
	mergeCommit          string
	mergedBy             Person
	queuedAs             forge.Method // "" unless it is in the queue
	unqueuedBy           Person       // since the last push
}

type standInReview struct {
	id                  int64 // the ids below it are for its body and its comments
	author              Person
	approves, dismissed bool
	body                string
	comments            []forge.LineComment
}

// theQueue is who takes out of the queue what fails there.
const theQueue Person = "merge-queue"

var accountIDs = map[Person]int64{Bot: 11, Writer: 12, Stranger: 13}

func newStandIn(site *Site, path string) *standIn {
	s := &standIn{site: site, dir: site.t.TempDir(), tokens: map[string]Scope{}, statuses: map[string][]result{}, trials: map[string]trial{}}
	site.standIn = s
	site.People, site.Path, site.CloneURL, site.Token = s, path, s.dir, s.NewToken(Everything)
	s.git("init", "--quiet", "--bare", "--initial-branch=main")
	s.git("config", "receive.autogc", "false") // so that every branch stays a file
	s.write(filepath.Join(s.dir, "hooks", "post-receive"), "#!/bin/sh\n: >pushed\n")
	readme := filepath.Join(s.dir, "README.md")
	s.write(readme, "# shop\n")
	s.git("update-index", "--add", "--cacheinfo", "100644,"+s.git("hash-object", "-w", readme)+",README.md")
	s.git("update-ref", "refs/heads/main", s.git("commit-tree", "-m", "Initial commit", s.git("write-tree")))
	return s
}

// git and write may run in a handler, so they do not end the test.
func (s *standIn) git(args ...string) string {
	out, err := git(s.dir, args...)
	if err != nil {
		s.site.t.Error(err)
	}
	return out
}

func (s *standIn) write(path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		s.site.t.Error(err)
	}
}

// head returns a branch's commit, or "".
func (s *standIn) head(branch string) string {
	commit, _ := os.ReadFile(filepath.Join(s.dir, "refs", "heads", branch))
	return strings.TrimSpace(string(commit))
}

// lock takes the lock, and notices what has been pushed. It returns the function that unlocks.
func (s *standIn) lock() func() {
	s.mu.Lock()
	if os.Remove(filepath.Join(s.dir, "pushed")) == nil {
		s.followBranches()
	}
	return s.mu.Unlock
}

func (s *standIn) followBranches() {
	for _, p := range s.pulls {
		if p.fork || !p.open() {
			continue
		}
		if head := s.head(p.branch); head != "" && head != p.commit {
			p.commit, p.queuedAs, p.unqueuedBy = head, "", ""
			p.touch()
		}
	}
}

func (s *standIn) nextID() int64 {
	s.lastID += 1000
	return s.lastID
}

func (s *standIn) newTopic(by Person, title, body string, ofItsKind int) topic {
	if s.sharedNumbers {
		ofItsKind = len(s.pulls) + len(s.issues)
	}
	return topic{number: ofItsKind + 1, title: title, body: body, author: by, updatedAt: time.Now()}
}

func (t *topic) open() bool { return t.closed.IsZero() }
func (t *topic) touch()     { t.updatedAt = time.Now() }

func (t *topic) edit(title, body string) {
	t.title, t.body = title, body
	t.touch()
}

func (t *topic) setOpen(open bool) {
	if t.open() == open {
		return
	}
	t.touch()
	t.closed = map[bool]time.Time{false: t.updatedAt}[open]
}

func (t *topic) common() *topic { return t }

// find returns the issue or pull request with that number, or nil.
func find[T interface{ common() *topic }](all []T, number int) (found T) {
	if i := slices.IndexFunc(all, func(t T) bool { return t.common().number == number }); i >= 0 {
		return all[i]
	}
	return found
}

// addPull returns nil if the branch is not there, or already has an open pull request to that base.
func (s *standIn) addPull(by Person, draft forge.Draft, fork bool) *standInPull {
	p := &standInPull{branch: draft.Branch, base: draft.Base, commit: s.head(draft.Branch), fork: fork}
	if p.fork {
		p.commit = s.git("commit-tree", "-p", draft.Base, "-m", rand.Text(), draft.Base+"^{tree}")
	}
	twin := func(o *standInPull) bool {
		return o.open() && o.branch == p.branch && o.base == p.base && o.fork == p.fork
	}
	if p.commit == "" || s.head(draft.Base) == "" || slices.ContainsFunc(s.pulls, twin) {
		return nil
	}
	p.topic = s.newTopic(by, draft.Title, draft.Body, len(s.pulls))
	s.pulls = append(s.pulls, p)
	return p
}

// verdicts lists each reviewer's last review.
func (p *standInPull) verdicts() []*standInReview {
	return forge.Newest(p.reviews, func(r *standInReview) Person { return r.author })
}

func (s *standIn) newestResults(commit string) []result {
	return forge.Newest(s.statuses[commit], func(r result) string { return r.Name })
}

// job returns the result with that id, if it has a log.
func (s *standIn) job(id int) (result, bool) {
	for _, results := range s.statuses {
		if i := slices.IndexFunc(results, func(r result) bool { return r.id == int64(id) && r.Log != "" }); i >= 0 {
			return results[i], true
		}
	}
	return result{}, false
}
