package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxSimilar = 5
	// maxProbedWords is how many of a title's words are looked up, in pairs. Each pair brings candidatesOfPair tasks at most.
	maxProbedWords   = 6
	candidatesOfPair = 50
)

type candidate struct {
	TaskID   string        `db:"id"`
	Number   int           `db:"number"`
	Title    string        `db:"title"`
	Status   string        `db:"status"`
	State    wire.State    `db:"state"`
	Archived bool          `db:"archived"`
	ClosedAs wire.ClosedAs `db:"closed_as"`
	Folded   string        `db:"folded"`
}

// Similar returns the tasks of a plan whose titles are most like one, the likeliest first. It reads a bounded number of
// tasks: the newest, and some that the index has for each pair of the title's words.
func (s *Service) Similar(ctx context.Context, by auth.Actor, planID string, in wire.SimilarQuery) ([]wire.SimilarTask, error) {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, by, planID)
	if err != nil {
		return nil, err
	}
	folded, err := s.foldTitle(ctx, planID, in)
	wanted, similar := keywordsOf(folded), []wire.SimilarTask{}
	if err != nil || len(wanted) == 0 {
		return similar, err
	}
	probes := []string{}
	if plan.LastNumber > recent { // or the newest are all that it has
		probes = probesOf(wanted)
	}
	var candidates []candidate
	err = s.db.Select(ctx, &candidates, `
		SELECT id, number, title, status, state, archived, closed_as, search_fold(title) AS folded FROM tasks
		WHERE id = ANY (ARRAY(
			SELECT id FROM tasks WHERE plan_id = $1 AND number > 0 AND number > $2
			UNION
			SELECT task_id FROM unnest($3::text[]) probe, LATERAL (
				SELECT task_id FROM `+db.InOrder(`SELECT task_id, plan_id FROM search_index WHERE grams @> probe::integer[]`)+` indexed
				WHERE plan_id = $1 LIMIT $4) found))
		  AND id <> $5 AND duplicate_of ->> 'id' IS DISTINCT FROM $5`,
		planID, plan.LastNumber-recent, probes, candidatesOfPair, in.TaskID)
	for _, c := range candidates {
		if score := similarity(wanted, keywordsOf(c.Folded)); score > 0 {
			similar = append(similar, wire.SimilarTask{
				TaskID: c.TaskID, Number: c.Number, Title: c.Title, Status: c.Status, State: c.State, Archived: c.Archived, ClosedAs: c.ClosedAs, Score: score,
			})
		}
	}
	slices.SortFunc(similar, func(a, b wire.SimilarTask) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ClosedAs, b.ClosedAs), cmp.Compare(a.Number, b.Number))
	})
	return similar[:min(len(similar), maxSimilar)], fault.While("looking for similar tasks", err)
}

// foldTitle returns the title that a query asks about, in the form that the index has.
func (s *Service) foldTitle(ctx context.Context, planID string, in wire.SimilarQuery) (folded string, err error) {
	if (in.Title == "") == (in.TaskID == "") {
		return "", fault.Invalid("title", "invalid_value", "or task_id is required; give one of them")
	}
	if in.Title != "" {
		if _, _, err := input.ReadSearch(in.Title); err != nil {
			return "", fault.Invalid("title", "invalid_value", "cannot be searched for; keep it to 1,000 characters of plain text")
		}
		_, err = s.db.Find(ctx, &folded, `SELECT search_fold($1)`, in.Title)
		return folded, fault.While("folding the title", err)
	}
	if !ident.Valid(in.TaskID) {
		return "", board.UnknownTask("task_id", in.TaskID)
	}
	found, err := s.db.Find(ctx, &folded, `SELECT search_fold(title) FROM tasks WHERE id = $1 AND plan_id = $2`, in.TaskID, planID)
	if err == nil && !found {
		return "", board.UnknownTask("task_id", in.TaskID)
	}
	return folded, fault.While("reading the task's title", err)
}

// probesOf returns what to ask the index for, as Postgres writes arrays: the grams of all the words, and of each pair of the longest.
func probesOf(words []string) []string {
	probes := []string{}
	add := func(words ...string) {
		if wanted := grams(strings.Join(words, " ")); len(wanted) > 0 {
			array, _ := pq.Int32Array(wanted).Value() // numbers always have one
			probes = append(probes, fmt.Sprint(array))
		}
	}
	longest := slices.SortedStableFunc(slices.Values(words), func(a, b string) int { return len(b) - len(a) })
	longest = longest[:min(len(longest), maxProbedWords)]
	add(longest...)
	for i, first := range longest {
		for _, second := range longest[:i] {
			add(first, second)
		}
	}
	return probes
}
