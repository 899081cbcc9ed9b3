package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/views/card"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

// maxFilesOfCard is how many of one card's files a feature's page lists.
const maxFilesOfCard = 200

// Feature is the page on which all of a feature's cards are reviewed.
type Feature struct {
	wire.Feature
	Plan wire.Plan
	// Route is the page's own, and Cursor that of its cards.
	Route, Cursor string
	Shown         Shown
	// Repo is set if the page has that repository's combined diff, in place of each card's. Merge is its commit.
	Repo, Merge string
	// Diffs has each card's by its number, or the combined one under 0. It is nil when an open page is brought up to date.
	Diffs   map[int]View
	Refusal kit.Refusal
}

// Address returns the route of the page as it is shown.
func (f Feature) Address() string {
	return f.Route + queryOf([]string{"cursor", f.Cursor, "whole", f.Repo, "merge", f.Merge, "shown", f.Shown.String()})
}

// showing returns the address at which a card has its present work, and the others keep what they show.
func (f Feature) showing(ctx context.Context, c wire.FeatureCard) string {
	f.Shown = f.Shown.without(c.Task.Number)
	// The version makes it another address than the page's own, so that the browser loads it.
	return fmt.Sprint(kit.Link(ctx, f.Route+queryOf([]string{"cursor", f.Cursor, "shown", f.Shown.String(), "v", fmt.Sprint(c.Task.Version)})), "#", CardID(c.Task.Number))
}

// CardID is the id of a card's part of the page.
func CardID(number int) string { return fmt.Sprint("card-", number) }

func (f Feature) linkTo(ctx context.Context, query ...string) string {
	return kit.Link(ctx, f.Route+queryOf(query))
}

// linkToCard leads to a card's part of the list, from either view.
func (f Feature) linkToCard(ctx context.Context, c wire.FeatureCard) string {
	if f.Repo == "" {
		return "#" + CardID(c.Task.Number)
	}
	return f.linkTo(ctx, "cursor", f.Cursor) + "#" + CardID(c.Task.Number)
}

func (f Feature) back(ctx context.Context) (href, label string) {
	if f.Doc != "" {
		return kit.DocLink(ctx, f.PlanID, f.Doc), "Back to the document"
	}
	return kit.TaskLink(ctx, f.ParentID), "Back to the parent card"
}

func (f Feature) mayReview(ctx context.Context) bool {
	return kit.Editable(ctx, f.Plan) && kit.MayReview(ctx, f.Plan.ID, f.Plan.AgentsApprove)
}

// Combined returns the whole whose diff the page has, or the zero Whole.
func (f Feature) Combined() wire.Whole {
	if i := slices.IndexFunc(f.Wholes, func(whole wire.Whole) bool { return whole.Repo == f.Repo }); i >= 0 {
		return f.Wholes[i]
	}
	return wire.Whole{}
}

// HasMerge reports whether a whole has a combined diff, be it out of date.
func HasMerge(whole wire.Whole) bool { return whole.Result != nil && whole.Result.Commit != "" }

func (f Feature) approves(c wire.FeatureCard) bool { return c.Approvable && f.Shown.Has(c) }

// toApprove parts the cards that have no approval into those that the button would approve, and the rest.
func (f Feature) toApprove() (included, left []wire.FeatureCard) {
	for _, c := range f.Cards {
		if f.approves(c) {
			included = append(included, c)
		} else if !board.IsAccepted(c.Task) {
			left = append(left, c)
		}
	}
	return included, left
}

func (f Feature) approveLabel() string {
	included, left := f.toApprove()
	switch {
	case len(included) == 1:
		return "Approve " + board.Ref(included[0].Task.Number)
	case len(left) == 0 && len(f.Cards) == f.Total:
		return fmt.Sprint("Approve all ", len(included))
	}
	return fmt.Sprint("Approve these ", len(included))
}

// whyLeft says why the button leaves a card out.
func (f Feature) whyLeft(c wire.FeatureCard) string {
	switch {
	case c.Approvable && f.Repo != "":
		return "Its present work is not in this diff"
	case c.Approvable:
		return "It has work that this page does not show yet"
	case c.Task.State == wire.StateReview:
		return kit.Capital(c.WhyNot)
	}
	return stateWords(c.Task)
}

// doubts is the question that comes before an approval, or "" if nothing speaks against one.
func (f Feature) doubts() string {
	var doubts []string
	for _, whole := range f.Wholes {
		if whole.Status == wire.WholeCheckFailed || whole.Status == wire.WholeConflicts {
			doubts = append(doubts, whole.Detail)
		}
	}
	var blocking, unverified []int
	included, _ := f.toApprove()
	for _, c := range included {
		if c.Blocking > 0 {
			blocking = append(blocking, c.Task.Number)
		}
		if c.Task.Review != nil && c.Task.Review.Unverified {
			unverified = append(unverified, c.Task.Number)
		}
	}
	if len(blocking) > 0 {
		doubts = append(doubts, "Blocking findings are open on "+board.Refs(blocking)+".")
	}
	if len(unverified) > 0 {
		doubts = append(doubts, "No runner has passed the check of "+board.Refs(unverified)+".")
	}
	if len(doubts) == 0 {
		return ""
	}
	return strings.Join(append(doubts, "Approve anyway?"), "\n\n")
}

// tally counts the cards by where they stand.
func (f Feature) tally() string {
	var waiting, approved, done int
	for _, c := range f.Cards {
		switch {
		case c.Task.State == wire.StateDone:
			done++
		case c.Task.Landing != nil:
			approved++
		case c.Task.State == wire.StateReview:
			waiting++
		}
	}
	parts := []string{say.Count(f.Total, "card")}
	if len(f.Cards) < f.Total {
		parts[0] += fmt.Sprint(", ", len(f.Cards), " on this page")
	}
	count := func(n int, words string) {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", words))
		}
	}
	count(waiting, "in review")
	count(approved, "approved")
	count(done, "done")
	count(len(f.Cards)-waiting-approved-done, "still to come")
	if cost := say.Cost(f.Cost.Cost()); cost != "" {
		parts = append(parts, "cost "+cost)
	}
	return strings.Join(parts, " · ")
}

func (f Feature) viewed() (viewed, files int) {
	for _, v := range f.Diffs {
		for _, file := range f.filesOf(v) {
			if files++; file.Viewed {
				viewed++
			}
		}
	}
	return viewed, files
}

func (f Feature) filesOf(v View) []wire.DiffFile {
	if f.Repo != "" {
		return v.Diff.Files
	}
	return v.Diff.Files[:min(len(v.Diff.Files), maxFilesOfCard)]
}

func stateWords(task wire.Task) string {
	switch {
	case task.State == wire.StateDone && task.Work != nil && task.Work.Landed:
		return "Landed"
	case task.State == wire.StateReview:
		return card.ReviewWords(task)
	case task.Run != nil:
		return fmt.Sprint(task.Run.Agent, " is on attempt ", task.Run.Attempt)
	case task.State == wire.StateWaiting:
		return card.WaitingFor(task)
	case task.State == wire.StateReady && task.Work != nil:
		return "Queued for another attempt"
	case task.State == wire.StateReady:
		return "Queued"
	case task.Blocked != nil:
		return "Blocked"
	}
	return kit.ColumnName(task.Status)
}

// kindOf chooses a card's icon. An approved card is as good as done to its reviewer.
func kindOf(task wire.Task) wire.Kind {
	switch {
	case board.IsAccepted(task):
		return wire.KindDone
	case task.State == wire.StateWaiting:
		return wire.KindBacklog
	case task.State == wire.StateRunning:
		return wire.KindActive
	}
	return wire.Kind(task.State) // every other state has a kind of the same name
}

// hasUnshownWork reports whether a card has something to review that the page lacks.
func (f Feature) hasUnshownWork(c wire.FeatureCard) bool {
	return !f.Shown.Has(c) && c.Task.State != wire.StateDone && (c.Commit != "" || board.AwaitsVerdict(c.Task))
}

func (f Feature) returnable(c wire.FeatureCard) bool {
	return f.Shown.Has(c) && isReturnable(c.Task)
}

// sequel says what sending a card back will do.
func sequel(c wire.FeatureCard) string {
	words := "An agent gets " + board.Ref(c.Task.Number) + " again, with your comment."
	if c.Task.Landing != nil {
		words += " Its approval is withdrawn."
	}
	switch len(c.Above) {
	case 0:
		return words + " No other card of the feature stands on it."
	case 1:
		return words + " Then " + board.Refs(c.Above) + ", which stands on it, is brought up to date by git and checked again."
	}
	return words + " Then the cards that stand on it are brought up to date by git and checked again: " + board.Refs(c.Above) + "."
}

// A wholeLook is how a whole's status is shown.
type wholeLook struct{ icon, headline, tone string }

var wholeLooks = map[wire.WholeStatus]wholeLook{
	wire.WholeNone:        {"stack", "Not merged", ""},
	wire.WholeWaiting:     {"wait", "Not checked together yet", ""},
	wire.WholeDue:         {"wait", "Not checked together yet", ""},
	wire.WholeRunning:     {"active", "Checking the whole", ""},
	wire.WholePassed:      {"done", "The whole passes", "good"},
	wire.WholeUnchecked:   {"stack", "The whole merges", ""},
	wire.WholeCheckFailed: {"failed", "The whole fails its check", "bad"},
	wire.WholeConflicts:   {"failed", "The whole has a conflict", "bad"},
	wire.WholeFailed:      {"failed", "The whole could not be checked", "warn"},
}

// coverage says which cards a result is of.
func coverage(result wire.WholeResult) string {
	numbers := make([]int, len(result.Cards))
	for i, c := range result.Cards {
		numbers[i] = c.Number
	}
	return say.Count(len(numbers), "card") + " (" + board.Refs(numbers) + ")"
}

func pastResult(result wire.WholeResult) string {
	switch {
	case result.Conflict != nil:
		return "had a conflict"
	case len(result.Checks) == 0:
		return "merged"
	case slices.ContainsFunc(result.Checks, func(check wire.CheckResult) bool { return !check.Passed }):
		return "failed its check"
	}
	return "passed"
}
