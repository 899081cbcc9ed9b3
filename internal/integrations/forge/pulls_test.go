package forge_test

import (
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

// These share a pull request, since a push costs Gitea a second.
func TestAPullRequest(t *testing.T) {
	onEachForge(t, func(t trial) {
		pull := t.propose("card/1", "cart.txt", "one\ntwo\nthree\n")
		for _, step := range []struct {
			name string
			test func(trial, forge.Pull)
		}{
			{"is opened once", isOpenedOnce},
			{"shows the newest of each check", showsItsChecks},
			{"shows the requests for changes that stand", showsChangeRequests},
			{"is listed after it is closed", isListedOnceClosed},
			{"is not mistaken for a fork's", isNotAForks},
		} {
			t.Run(step.name, func(sub *testing.T) { step.test(trial{sub, t.site, t.repo}, pull) })
		}
	})
}

func isOpenedOnce(t trial, pull forge.Pull) {
	if pull.UpdatedAt.IsZero() || !strings.Contains(pull.URL, t.site.Path) {
		t.Errorf("no time or no page in %+v", pull)
	}
	expect.Equal(t, "the pull request", pull, forge.Pull{
		Number: 1, URL: pull.URL, Title: "Write cart.txt", Body: "For a card.", Author: t.site.Account(forgetest.Bot), State: forge.Open,
		Branch: "card/1", Commit: pull.Commit, Base: "main", UpdatedAt: pull.UpdatedAt,
	})
	again := must(t.repo.OpenPull(t.Context(), forge.Draft{Title: "Again", Branch: "card/1", Base: "main"}))
	expect.Same(t, again.Number, pull.Number)
	expect.Same(t, len(t.site.Pulls()), 1)

	t.ok(t.repo.EditPull(t.Context(), pull.Number, `Größe & "cart" <b>`, "Second attempt.\n\n- one"))
	edited := must(t.repo.Pull(t.Context(), pull.Number))
	expect.Same(t, edited.Title+"|"+edited.Body, `Größe & "cart" <b>|Second attempt.`+"\n\n- one")

	t.ok(t.repo.EditPull(t.Context(), pull.Number, "Commands", "GitLab would carry out\r\n/close\r\nand so on."))
	expect.Same(t, must(t.repo.Pull(t.Context(), pull.Number)).State, forge.Open)

	_, err := t.repo.OpenPull(t.Context(), forge.Draft{Title: "Nothing", Branch: "never-pushed", Base: "main"})
	t.fails(err, forge.Refused)
	_, err = t.repo.Pull(t.Context(), 99)
	t.fails(err, forge.NotFound)
}

func showsItsChecks(t trial, pull forge.Pull) {
	expect.Same(t, len(must(t.repo.Checks(t.Context(), pull))), 0)
	log := strings.Repeat("ok\n", 100_000) + "\x1b[31mFAIL\x1b[0m cart_test.go:7\n"
	for _, status := range []forgetest.Status{
		{Name: "lint", State: forge.Failed, Description: "3 findings"},
		{Name: "lint", State: forge.Passed, Description: "clean"},
		{Name: "deploy", State: forge.Pending},
		{Name: "test", State: forge.Passed, Log: "an earlier try"},
		{Name: "test", State: forge.Failed, Description: "1 test failed", Log: log},
	} {
		t.site.SetStatus(pull.Commit, status)
	}
	checks := must(t.repo.Checks(t.Context(), pull))
	byName := map[string]forge.Check{}
	for _, check := range checks {
		byName[check.Name] = check
	}
	expect.Same(t, len(checks), 3)
	expect.Equal(t, "lint", byName["lint"], forge.Check{Name: "lint", State: forge.Passed, Description: "clean", URL: "https://ci.example.com/lint"})
	expect.Same(t, byName["deploy"].State, forge.Pending)
	expect.Same(t, byName["test"].State, forge.Failed)
	expect.Same(t, byName["test"].Description, "1 test failed")

	expect.Same(t, must(t.repo.LogTail(t.Context(), byName["lint"])), "")
	tail := must(t.repo.LogTail(t.Context(), byName["test"]))
	if !t.site.HasLogs() {
		expect.Same(t, tail, "")
	} else if !strings.HasPrefix(tail, "ok\n") || !strings.HasSuffix(tail, "ok\nFAIL cart_test.go:7") || len(tail) > forge.MaxLogTail {
		t.Errorf("the log's end has %d bytes, and ends in %q", len(tail), tail[max(0, len(tail)-100):])
	}
}

func showsChangeRequests(t trial, pull forge.Pull) {
	standing := func() []forge.ChangeRequest { return must(t.repo.ChangeRequests(t.Context(), pull)) }
	expect.Same(t, len(standing()), 0)

	comments := []forge.LineComment{{Path: "cart.txt", Line: 2, Body: "Why two?"}, {Path: "cart.txt", Line: 3, Body: "Drop this."}}
	t.site.RequestChanges(forgetest.Writer, pull.Number, "Not yet.", comments...)
	t.site.RequestChanges(forgetest.Stranger, pull.Number, "Add my key.", forge.LineComment{Path: "cart.txt", Line: 1, Body: "Here."})
	first := standing()
	expect.Same(t, len(first), 2)
	expect.Equal(t, "the writer's", first[0], forge.ChangeRequest{ID: first[0].ID, Author: t.site.Account(forgetest.Writer), Body: "Not yet.", Comments: comments})
	expect.Same(t, first[1].Author, t.site.Account(forgetest.Stranger))
	expect.Equal(t, "a second reading", standing(), first)

	later := forge.LineComment{Path: "cart.txt", Line: 1, Body: "And this."}
	t.site.RequestChanges(forgetest.Writer, pull.Number, "Still not.", later)
	second := standing()
	expect.Same(t, len(second), 2)
	expect.Equal(t, "the writer's second", second[1], forge.ChangeRequest{ID: second[1].ID, Author: first[0].Author, Body: "Still not.", Comments: []forge.LineComment{later}})
	if second[1].ID == first[0].ID {
		t.Error("a new request has the old one's ID")
	}

	t.site.Approve(forgetest.Writer, pull.Number)
	expect.Equal(t, "after an approval", standing(), first[1:])
	t.site.DismissReviews(pull.Number)
	expect.Same(t, len(standing()), 0)
}

func isListedOnceClosed(t trial, pull forge.Pull) {
	states := func(since time.Time) (states []forge.PullState) {
		for _, listed := range must(t.repo.Pulls(t.Context(), since)) {
			states = append(states, listed.State)
		}
		return states
	}
	expect.Same(t, len(t.issueTitles("board", time.Time{})), 0)
	before := time.Now()
	expect.Equal(t, "open", states(before.Add(time.Hour)), []forge.PullState{forge.Open})
	t.ok(t.repo.ClosePull(t.Context(), pull.Number))
	t.ok(t.repo.ClosePull(t.Context(), pull.Number))
	expect.Equal(t, "since before", states(before), []forge.PullState{forge.Closed})
	expect.Same(t, len(states(time.Time{}))+len(states(before.Add(time.Hour))), 0)
	expect.Same(t, must(t.repo.Merge(t.Context(), pull, forge.Squash)), forge.WaitFor("someone to reopen the pull request"))

	t.site.ReopenPull(pull.Number)
	expect.Equal(t, "reopened", states(before), []forge.PullState{forge.Open})
}

func isNotAForks(t trial, pull forge.Pull) {
	number := t.site.OpenPull(forgetest.Stranger, forge.Draft{Title: "Mine", Branch: "card/2", Base: "main"})
	theirs := must(t.repo.Pull(t.Context(), number))
	if !theirs.FromFork || theirs.Branch != "card/2" || theirs.Author != t.site.Account(forgetest.Stranger) {
		t.Errorf("the stranger's pull request is %+v", theirs)
	}
	// This repository has no such branch.
	_, err := t.repo.OpenPull(t.Context(), forge.Draft{Title: "Ours", Branch: "card/2", Base: pull.Base})
	t.fails(err, forge.Refused)
}
