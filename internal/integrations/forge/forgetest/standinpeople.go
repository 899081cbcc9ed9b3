package forgetest

import (
	"crypto/rand"
	"path/filepath"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

func (s *standIn) Account(who Person) forge.Account {
	return forge.Account{ID: accountIDs[who], Login: string(who)}
}

func (s *standIn) NewToken(scope Scope) string {
	defer s.lock()()
	token := "test-" + rand.Text()
	s.tokens[token] = scope
	return token
}

func (s *standIn) RevokeToken() {
	defer s.lock()()
	delete(s.tokens, s.site.Token)
}

func (s *standIn) MakeBotAdmin() {
	defer s.lock()()
	s.botAdmin = true
}

func (s *standIn) Protect(rules Rules) {
	defer s.lock()()
	s.rules = rules
	s.write(filepath.Join(s.dir, "hooks", "update"), "#!/bin/sh\n[ \"$1\" != refs/heads/main ] || { echo 'main is a protected branch' >&2; exit 1; }\n")
}

func (s *standIn) SetStatus(commit string, status Status) {
	defer s.lock()()
	s.statuses[commit] = append(s.statuses[commit], result{status, s.nextID()})
}

func (s *standIn) OpenPull(by Person, draft forge.Draft) int {
	return s.openPullAs(by, draft, by == Stranger)
}

func (s *standIn) OpenPullInPlace(by Person, draft forge.Draft) int {
	return s.openPullAs(by, draft, false)
}

func (s *standIn) openPullAs(by Person, draft forge.Draft, fork bool) int {
	defer s.lock()()
	if p := s.addPull(by, draft, fork); p != nil {
		return p.number
	}
	s.site.t.Fatalf("no pull request can be opened from %s", draft.Branch)
	return 0
}

func (s *standIn) pull(number int) *standInPull {
	p := find(s.pulls, number)
	if p == nil {
		s.site.t.Fatalf("there is no pull request %d", number)
	}
	return p
}

func (s *standIn) issue(number int) *standInIssue {
	i := find(s.issues, number)
	if i == nil {
		s.site.t.Fatalf("there is no issue %d", number)
	}
	return i
}

func (s *standIn) RequestChanges(by Person, number int, body string, comments ...forge.LineComment) {
	s.review(number, &standInReview{author: by, body: body, comments: comments})
}

func (s *standIn) Approve(by Person, number int) {
	s.review(number, &standInReview{author: by, approves: true})
}

func (s *standIn) review(number int, review *standInReview) {
	defer s.lock()()
	p := s.pull(number)
	review.id = s.nextID()
	p.reviews = append(p.reviews, review)
	p.touch()
}

func (s *standIn) DismissReviews(number int) {
	defer s.lock()()
	for _, review := range s.pull(number).reviews {
		review.dismissed = !review.approves
	}
}

func (s *standIn) ClosePull(number int) {
	defer s.lock()()
	s.pull(number).setOpen(false)
}

func (s *standIn) ReopenPull(number int) {
	defer s.lock()()
	s.pull(number).setOpen(true)
	s.followBranches()
}

func (p *standInPull) state() forge.PullState {
	switch {
	case p.mergeCommit != "":
		return forge.Merged
	case p.open():
		return forge.Open
	}
	return forge.Closed
}

func (s *standIn) Pulls() []forge.Pull {
	defer s.lock()()
	var pulls []forge.Pull
	for _, p := range s.pulls {
		pulls = append(pulls, forge.Pull{Number: p.number, Title: p.title, Body: p.body, State: p.state(), Branch: p.branch, Base: p.base, Commit: p.commit})
	}
	return pulls
}

func (s *standIn) OpenIssue(by Person, title, body string, labels ...string) int {
	defer s.lock()()
	i := &standInIssue{s.newTopic(by, title, body, len(s.issues)), labels}
	s.issues = append(s.issues, i)
	return i.number
}

func (s *standIn) EditIssue(_ Person, number int, title, body string) {
	defer s.lock()()
	s.issue(number).edit(title, body)
}

func (s *standIn) LabelIssue(number int, labels ...string) {
	defer s.lock()()
	i := s.issue(number)
	i.labels = labels
	i.touch()
}

func (s *standIn) CloseIssue(number int) {
	defer s.lock()()
	s.issue(number).setOpen(false)
}

func (s *standIn) ReopenIssue(number int) {
	defer s.lock()()
	s.issue(number).setOpen(true)
}

func (s *standIn) Issues() []forge.Issue {
	defer s.lock()()
	var issues []forge.Issue
	for _, i := range s.issues {
		issues = append(issues, forge.Issue{Number: i.number, Title: i.title, Body: i.body, Closed: !i.open()})
	}
	return issues
}
