package board

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// DefaultPolicy is a new plan's.
func DefaultPolicy() Policy {
	return Policy{Attempts: defaultAttempts, MaxRuntimeS: defaultPlanRuntimeS}
}

var rankDigits = regexp.MustCompile(`^[Q-Za-j][0-9A-Za-z]+$`) // a wider whole number would overflow

// isRank reports whether RankBetween could have returned s.
func isRank(s string) bool {
	if len(s) > MaxRankBytes || !rankDigits.MatchString(s) {
		return false
	}
	whole := 1 + max(int(s[0])-'a'+1, 'Z'-int(s[0])+1)
	return len(s) == whole || len(s) > whole && s[len(s)-1] != '0'
}

// Recheck returns a whole task that comes from outside, with every field checked but its links to others. It drops
// the collisions, which runners find again.
func Recheck(t wire.Task) (wire.Task, error) {
	fields := FieldsOf(t)
	fields.Deps, fields.ParentID = wire.Optional[[]string]{}, wire.Optional[string]{}
	t, err := Edit(t, fields)
	_, status := input.CleanName("status", t.Status)
	errs := []error{
		err, status, input.CheckChoice("state", t.State, wire.States), checkRange("number", t.Number, 1), checkRange("version", int(min(t.Version, math.MaxInt32)), 1),
		checkRange("fresh_from", t.FreshFrom, 0), checkRange("generation", t.Generation, 0), checkRange("retry", min(t.Retry.Landings, t.Retry.SentBack), 0),
		checkRange("retry", min(t.Retry.Runs, t.Retry.Failures, t.Retry.RateLimits), 0), checkRange("retry", max(t.Retry.Runs, t.Retry.Failures, t.Retry.RateLimits), 0),
	}
	if !ident.Valid(t.ID) || !ident.Valid(t.ColumnID) || t.MadeByRun != nil && !ident.Valid(*t.MadeByRun) {
		errs = append(errs, fault.Invalid("id", "invalid_value", "and column_id and made_by_run must be 12 hex digits"))
	}
	if !isRank(t.Rank) {
		errs = append(errs, fault.Invalid("rank", "invalid_value", "is not one that planboard wrote"))
	}
	if t.Doc != nil {
		errs = append(errs, input.CheckChars("doc", *t.Doc, input.MaxNameChars))
	}
	if b := t.Blocked; b != nil {
		errs = append(errs, input.CheckText("blocked.reason", b.Reason, MaxTextBytes), input.CheckChars("blocked.by", b.By, input.MaxNameChars))
	}
	if t.Review != nil && t.Review.Agent != nil {
		errs = append(errs, fault.Within("review.agent", checkAgentReview(*t.Review.Agent)))
	}
	if l := t.Landing; l != nil {
		_, err := cleanBranch("landing.branch", l.Branch)
		errs = append(errs, err, checkCommit("landing.commit", l.Commit), input.CheckChars("landing.approved_by", l.ApprovedBy, input.MaxNameChars))
	}
	if w := t.Work; w != nil {
		_, err := cleanBranch("work.branch", w.Branch)
		errs = append(errs, err, input.CheckFilled("work.commit", w.Commit), checkCommit("work.commit", w.Commit), checkRange("work.attempt", w.Attempt, 1))
		errs = append(errs, checkCommit("work.moved_to", w.MovedTo), checkCommit("work.accepted", w.Accepted), input.CheckChars("work.no_pull", w.NoPull, MaxNoteChars))
		errs = append(errs, checkCommit("work.base_tried", w.BaseTried))
		for _, commit := range w.SameAs {
			errs = append(errs, checkCommit("work.same_as", commit))
		}
	}
	errs = append(errs, checkClosed(t))
	if t.Stack != nil {
		errs = append(errs, fault.Within("stack", checkStack(*t.Stack)))
	}
	if t.PullRequest != nil {
		errs = append(errs, fault.Within("pull_request", CheckPull(*t.PullRequest)))
	}
	if o := t.Origin; o != nil {
		errs = append(errs, CheckLink("origin.url", o.URL), input.CheckChars("origin.key", o.Key, maxLinkChars),
			input.CheckChars("origin.intake", o.Intake+o.IntakeID, maxLinkChars))
	}
	return t.WithCollisions(nil), cmp.Or(errs...)
}

// CheckPull accepts what a forge or a file says of a pull request.
func CheckPull(p wire.PullRequest) error {
	errs := []error{
		checkRange("number", p.Number, 1), CheckLink("url", p.URL), CheckRepo("repo", p.Repo),
		input.CheckChoice("state", p.State, wire.PullStates), input.CheckChoice("checks", p.Checks, wire.ChecksStates),
		checkCommit("commit", p.Commit), checkCommit("merge_commit", p.MergeCommit),
	}
	if len(p.CheckList) > MaxPullChecks {
		errs = append(errs, fault.Invalid("check_list", "too_many", "has %d entries; keep it to %d", len(p.CheckList), MaxPullChecks))
	}
	texts := []string{p.Branch, p.Base, p.Author, p.WaitsFor, p.MergedBy}
	for _, check := range p.CheckList {
		errs = append(errs, CheckLink("check_list.url", check.URL), input.CheckChoice("check_list.state", check.State, wire.ChecksStates))
		texts = append(texts, check.Name, check.Description)
	}
	for _, text := range texts {
		errs = append(errs, input.CheckChars("text", text, MaxNoteChars))
	}
	return cmp.Or(errs...)
}

func checkAgentReview(r wire.AgentReview) error {
	_, name := input.CleanName("name", r.Name)
	return cmp.Or(name, input.CheckChoice("status", r.Status, wire.AgentReviewStatuses), input.CheckText("detail", r.Detail, MaxReportBytes),
		checkCommit("commit", r.Commit), checkRange("findings", r.Findings, 0), checkRange("blocking", r.Blocking, 0))
}

func checkStack(s wire.Stack) error {
	errs := []error{input.CheckChoice("status", s.Status, wire.StackStatuses), checkRange("depth", s.Depth, 0), checkRange("failures", s.Failures, 0)}
	errs = append(errs, input.CheckChars("cause", s.Cause, MaxNoteChars))
	if count := max(len(s.On), len(s.Next)); count > MaxDeps {
		return fault.Invalid("on", "too_many", "has %d entries; keep it to %d", count, MaxDeps)
	}
	for _, below := range slices.Concat(s.On, s.Next) {
		_, branch := cleanBranch("on.branch", below.Branch)
		errs = append(errs, branch, input.CheckFilled("on.commit", below.Commit), checkCommit("on.commit", below.Commit),
			input.CheckChoice("on.status", below.Status, wire.BelowStatuses), checkRange("on.number", below.Number, 1), checkRange("on.attempt", below.Attempt, 1))
		if !ident.Valid(below.ID) {
			errs = append(errs, UnknownTask("on.id", below.ID))
		}
	}
	if stop := s.Stop; stop != nil {
		errs = append(errs, input.CheckChoice("stop.cause", stop.Cause, wire.StopCauses), input.CheckText("stop.reason", stop.Reason, MaxTextBytes))
		if stop.Review != nil && stop.Review.Agent != nil {
			errs = append(errs, fault.Within("stop.review.agent", checkAgentReview(*stop.Review.Agent)))
		}
	}
	return cmp.Or(errs...)
}
