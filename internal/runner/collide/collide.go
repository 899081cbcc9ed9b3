// Package collide trial-merges the cards in review with each other and with the base. Of a commit that the clone cannot get,
// or a merge that git cannot do, it says nothing.
package collide

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/runner/clone"
	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// maxCards bounds the pairs of one look.
	maxCards = 200
	// seekEvery is how often a commit that is missing is fetched again. Its runner may never push.
	seekEvery = time.Minute
)

// Finder looks for the collisions of one plan's cards in one repository. It is for one goroutine.
type Finder struct {
	Clone *clone.Clone

	surveys memo[work, survey]
	merges  memo[git.Pair, []string] // the files that conflict
}

// Report is news of one card.
type Report struct {
	TaskID string
	wire.Trials
}

// work is a card's commit, and how many cards it stands on. That falls as they land, which leaves less for a survey to find.
type work struct {
	commit string
	below  int
}

// survey is what a card's branch has changed.
type survey struct {
	// fork is where it left the base, or "" until the clone has it.
	fork     string
	soughtAt time.Time
	// touched is measured from the base, so it has the work below too.
	touched
	// inherited are the files that only the work below has changed.
	inherited map[string]bool
}

// card is one whose commit the clone has.
type card struct {
	wire.Task
	survey
}

// look is one round of a Finder.
type look struct {
	*Finder
	ctx           context.Context
	base, baseTip string
	// budget is how many more cards may be surveyed, or merges tried.
	budget int
}

// Find returns what the board does not yet say of some cards, which must each have a TrialCommit. base is the plan's setting.
// It surveys cards and tries merges up to budget times, and the next call goes on from there.
func (f *Finder) Find(ctx context.Context, base string, tasks []wire.Task, budget int) (news []Report) {
	l := &look{Finder: f, ctx: ctx, budget: budget}
	if l.base, l.baseTip = f.Clone.BaseTip(ctx, base); l.baseTip == "" {
		return nil
	}
	f.surveys.nextLook()
	f.merges.nextLook()
	cards := l.surveyAll(tasks[:min(len(tasks), maxCards)])
	l.mergeAll(cards)
	for i, c := range cards {
		trials := wire.Trials{Commit: c.TrialCommit(), Base: l.newsOfBase(c)}
		for _, other := range cards[:i] {
			if trial, collides := l.newsOfPair(c, other); collides && len(trials.Tasks) < wire.MaxCollisions {
				trials.Tasks = append(trials.Tasks, trial)
			}
		}
		if trials.Base != nil || len(trials.Tasks) > 0 {
			news = append(news, Report{c.ID, trials})
		}
	}
	return news
}

func (l *look) spend() bool {
	l.budget--
	return l.budget >= 0 && l.ctx.Err() == nil
}

func (l *look) surveyAll(tasks []wire.Task) (cards []card) {
	for _, task := range tasks {
		key := work{task.TrialCommit(), len(task.StandsOn())}
		found, _ := l.surveys.get(key)
		if found.fork == "" && time.Since(found.soughtAt) > seekEvery && l.spend() {
			found = l.survey(task)
			l.surveys.put(key, found)
		}
		if found.fork != "" {
			cards = append(cards, card{task, found})
		}
	}
	return cards
}

func (l *look) survey(task wire.Task) survey {
	missing := survey{soughtAt: time.Now()}
	commit := task.TrialCommit()
	forks := l.Clone.Forks(commit, l.baseTip)
	if len(forks) == 0 && l.Clone.Find(l.ctx, commit, task.Work.Branch) != "" {
		forks = l.Clone.Forks(commit, l.baseTip)
	}
	if len(forks) == 0 {
		return missing
	}
	whole, err := touchedBetween(l.Clone.Git, forks[0], commit)
	if err != nil {
		return missing
	}
	inherited := map[string]bool{}
	for _, below := range task.StandsOn() {
		since, err := touchedBetween(l.Clone.Git, below.Commit, commit)
		if err != nil {
			return missing
		}
		for file := range whole.files {
			inherited[file] = inherited[file] || !since.files[file]
		}
	}
	return survey{fork: forks[0], touched: whole, inherited: inherited}
}

// mergeAll tries the merges that could conflict, and that have not been tried.
func (l *look) mergeAll(cards []card) {
	var untried []git.Pair
	want := func(pair git.Pair) {
		if _, known := l.merges.get(pair); !known && l.spend() {
			untried = append(untried, pair)
		}
	}
	for _, c := range cards {
		if c.fork != l.baseTip {
			want(git.Pair{c.TrialCommit(), l.baseTip})
		}
	}
	for i, c := range cards {
		for _, other := range cards[:i] {
			if c.MayCollideWith(other.Task) && c.meets(other.touched) {
				want(git.Pair{c.TrialCommit(), other.TrialCommit()})
			}
		}
	}
	for pair, files := range l.Clone.TrialMerges(untried) {
		l.merges.put(pair, files)
	}
}

// againstBase returns the files in which a card conflicts with the base, and whether that is known.
func (l *look) againstBase(c card) (files []string, known bool) {
	if c.fork == l.baseTip {
		return nil, true
	}
	return l.merges.get(git.Pair{c.TrialCommit(), l.baseTip})
}

// newsOfBase returns nil if the board knows already, or has heard of a base that this clone's does not follow from.
func (l *look) newsOfBase(c card) *wire.BaseTrial {
	files, known := l.againstBase(c)
	found, last := conflictsIn(files, c), c.Work.BaseTried
	if !known || found.Alike(c.BaseCollision().Conflicts) || last != "" && !l.Clone.Contains(l.baseTip, last) {
		return nil
	}
	return &wire.BaseTrial{Branch: l.base, Commit: l.baseTip, After: last, Conflicts: found}
}

func (l *look) newsOfPair(a, b card) (_ wire.TaskTrial, collides bool) {
	files, _ := l.merges.get(git.Pair{a.TrialCommit(), b.TrialCommit()})
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return l.blamesBase(a, b, file) || l.blamesBase(b, a, file) })
	trial := wire.TaskTrial{ID: b.ID, Commit: b.TrialCommit(), Conflicts: conflictsIn(files, a, b)}
	return trial, len(files) > 0 && a.MayCollideWith(b.Task)
}

// blamesBase reports whether one card may conflict with another in a file only because the other started from a newer base.
func (l *look) blamesBase(older, newer card, file string) bool {
	files, known := l.againstBase(older)
	return !newer.files[file] && (!known || slices.Contains(files, file))
}

// conflictsIn describes the files in which some cards conflict, within the board's limits.
func conflictsIn(files []string, cards ...card) (c wire.Conflicts) {
	isOwn := func(file string) bool {
		return !slices.ContainsFunc(cards, func(c card) bool { return c.inherited[file] })
	}
	for _, file := range files[:min(len(files), wire.MaxCollisionFiles)] {
		c.Files = append(c.Files, fileName(file))
	}
	c.MoreFiles = len(files) - len(c.Files)
	c.FromBelow = len(files) > 0 && !slices.ContainsFunc(files, isOwn)
	return c
}

// fileName quotes a name that is not plain text, as git would.
func fileName(file string) string {
	if quoted := strconv.Quote(file); quoted != `"`+file+`"` || strings.TrimSpace(file) != file {
		file = quoted
	}
	return say.Cut(file, wire.MaxCollisionFileChars)
}
