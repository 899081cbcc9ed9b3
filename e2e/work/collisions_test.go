//go:build unix

package work_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/wire"
)

// collisions says what each of some cards collides with, and in which files.
func (s team) collisions(cards ...wire.Task) (all []string) {
	for _, card := range cards {
		var found []string
		for _, c := range s.admin.Get(card.ID).Collisions {
			found = append(found, fmt.Sprint(board.CollisionName(c), c.Files, map[bool]string{true: "below"}[c.FromBelow]))
		}
		all = append(all, strings.Join(found, " "))
	}
	return all
}

func TestRunnersFindWhichCardsInReviewCollideUntilThatIsSettled(t *testing.T) {
	s := newTeam(t, "main")
	s.setPlan(`{"stack": true}`)
	s.onSeed("seq 20 > list && mkdir old && seq 5 > old/file")
	done := func(runner, script string, flags ...string) wire.Task {
		task := s.create("Change it", flags...)
		s.work(runner, script)
		return task
	}
	one := done("ada", "echo one > README; sed -i.bak 1s/1/top/ list; rm list.bak")
	two := done("grace", "echo two > README")
	clean := done("ada", "echo end >> list; mv old new")
	above := done("grace", "touch old/added", "--dep", "1")
	s.equal(s.collisions(one, two, clean, above), []string{"#2[README]", "#1[README] #4[README]below", "#4[new/added]", "#2[README]below #3[new/added]"})
	s.equal(s.admin.Get(two.ID).CollidesWith, []string{one.ID, above.ID})
	s.contains(s.cli("show", "2"), "collides with #1)", "#1 in README\n", "#4 in README, through work further down a stack")
	s.cli("archive", "4")

	s.cli("approve", "1")
	s.land("grace")
	later := done("ada", "touch later; sed -i.bak 10s/10/middle/ list; rm list.bak")
	s.equal(s.collisions(one, two, clean, later), []string{"", "main[README]", "", ""})

	s.cli("request-changes", "2", "Keep both")
	s.work("ada", `grep -q "conflict.*README" && grep -q "<<<<<<<" README && echo both > README`)
	s.equal([]any{s.admin.Get(two.ID).State, s.collisions(two)}, []any{wire.StateReview, []string{""}})

	s.onSeed("echo person > README")
	s.runner("grace", "--exec", "true", "--push=false", "--reviews", "only")
	s.eventually("a runner that stays sees the base move", func() bool { return s.collisions(two)[0] == "main[README]" })
	s.onSeed("echo one > README")
	s.work("ada", "true")
	s.equal(s.collisions(two), []string{""})

	rival := done("grace", "echo rival > README")
	s.equal(s.collisions(rival), []string{"#2[README]"})
	s.cli("edit", "6", "--dep", "2")
	s.cli("request-changes", "6", "Stand on #2")
	s.work("grace", `grep -q both README && echo all > README`)
	s.equal([]any{s.admin.Get(rival.ID).StackStatus(), s.collisions(two, rival)}, []any{wire.StackWaits, []string{"", ""}})
	s.expectCheckoutsUntouched()
}
