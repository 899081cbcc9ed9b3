package board

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestEachEndOfAReviewIsAsTheDocsSay(t *testing.T) {
	endings := map[string][]Ending{
		"has no blocking finding": {{Outcome: wire.Completed}, {Outcome: wire.Completed, Findings: 3}},
		"has a blocking finding":  {{Outcome: wire.Completed, Findings: 1, Blocking: 1}},
	}
	for _, outcome := range wire.Outcomes[1:] {
		endings["does not complete"] = append(endings["does not complete"], Ending{Outcome: outcome})
	}
	cards := map[string]func(s *scene){
		"as above":        func(*scene) {},
		"unverified":      func(s *scene) { s.then(person, Update{wire.TaskFields{Check: wire.Set("make")}}) },
		"sent back twice": func(s *scene) { s.task.Retry.SentBack = 2 },
		"out of runs":     func(s *scene) { s.task.Retry.Runs = s.Policy.Attempts },
	}
	rows := documented(t, 4)
	expect.Equal(t, "rows", len(rows), 5)
	for _, row := range rows {
		expect.Equal(t, "a known ending", len(endings[row[0]]) > 0, true)
		for card := range strings.SplitSeq(row[1], ", ") {
			for _, end := range endings[row[0]] {
				for i, want := range row[2:] {
					s := newScene(t).reach("being reviewed")
					s.Policy.AgentsApprove = i == 1
					cards[card](s)
					expect.Equal(t, strings.Join([]string{row[0], card, string(end.Outcome)}, ", "), s.try(critic, EndRun{end}), want)
				}
			}
		}
	}
}

func TestAnAuthorCannotApproveByEndingTheReview(t *testing.T) {
	s := newScene(t).reach("being reviewed")
	s.Policy.AgentsApprove = true
	expect.Equal(t, "the card", s.try(author, EndRun{Ending{Outcome: wire.Completed}}), "review")
}

func TestAnAgentCannotStartTheCountOfReturnsAfresh(t *testing.T) {
	s := newScene(t).reach("being reviewed").then(critic, EndRun{Ending{Outcome: wire.Completed, Findings: 1, Blocking: 1}})
	s.then(agent, Block{Reason: "x"}).then(agent, Unblock{})
	expect.Equal(t, "after an agent's retry", s.task.Retry.SentBack, 1)
	s.then(person, Block{Reason: "x"}).then(person, Unblock{})
	expect.Equal(t, "after a person's", s.task.Retry.SentBack, 0)
}
