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

	surveys memo[work, *survey]
	merges  memo[[2]string, []string]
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
	// commit is the full id, or "" until the clone has it.
	commit   string
	soughtAt time.Time
	// touched is measured from the base, so it has the work below too.
	touched
	// inherited are the files that only the work below has changed.
	inherited map[string]bool
}

// card is one that can be tried.
type card struct {
	wire.Task
	*survey
	// againstBase are the files in which it conflicts with the base.
	againstBase []string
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
	var earlier []card
	for _, task := range tasks[:min(len(tasks), maxCards)] {
		c, ok := l.open(task)
		if !ok {
			continue
		}
		trials := wire.Trials{Commit: task.TrialCommit(), Base: l.newsOfBase(c)}
		for _, other := range earlier {
			if trial, collides := l.newsOfPair(c, other); collides && len(trials.Tasks) < wire.MaxCollisions {
				trials.Tasks = append(trials.Tasks, trial)
			}
		}
		if earlier = append(earlier, c); trials.Base != nil || len(trials.Tasks) > 0 {
			news = append(news, Report{task.ID, trials})
		}
	}
	return news
}

func (l *look) spend() bool {
	l.budget--
	return l.budget >= 0 && l.ctx.Err() == nil
}

// open surveys a card if it is new, and merges it with the base.
func (l *look) open(task wire.Task) (c card, ok bool) {
	c.Task = task
	c.survey, _ = l.surveys.get(work{task.TrialCommit(), len(task.StandsOn())}, func() (*survey, bool) { return &survey{}, true })
	if c.commit == "" && time.Since(c.soughtAt) > seekEvery && l.spend() {
		*c.survey = l.survey(task)
	}
	if c.commit == "" {
		return c, false
	}
	c.againstBase, ok = l.merge(c.commit, l.baseTip)
	return c, ok
}

func (l *look) survey(task wire.Task) survey {
	missing := survey{soughtAt: time.Now()}
	commit := l.Clone.Find(l.ctx, task.TrialCommit(), task.Work.Branch)
	if commit == "" {
		return missing
	}
	forks := l.Clone.Forks(commit, l.baseTip)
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
	return survey{commit: commit, touched: whole, inherited: inherited}
}

// merge returns the files in which two commits conflict, and whether that is known.
func (l *look) merge(a, b string) (files []string, known bool) {
	return l.merges.get([2]string{a, b}, func() ([]string, bool) {
		if !l.spend() {
			return nil, false
		}
		_, files, err := l.Clone.TrialMerge(a, b)
		return files, err == nil
	})
}

// newsOfBase returns nil if the board knows already, or has heard of a base that this clone's does not follow from.
func (l *look) newsOfBase(c card) *wire.BaseTrial {
	found, last := conflictsIn(c.againstBase, c), c.Work.BaseTried
	if found.Alike(c.BaseCollision().Conflicts) || last != "" && !l.Clone.Contains(l.baseTip, last) {
		return nil
	}
	return &wire.BaseTrial{Branch: l.base, Commit: l.baseTip, After: last, Conflicts: found}
}

func (l *look) newsOfPair(a, b card) (_ wire.TaskTrial, collides bool) {
	if !a.MayCollideWith(b.Task) || !a.meets(b.touched) {
		return wire.TaskTrial{}, false
	}
	files, _ := l.merge(a.commit, b.commit)
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return blamesBase(a, b, file) || blamesBase(b, a, file) })
	return wire.TaskTrial{ID: b.ID, Commit: b.TrialCommit(), Conflicts: conflictsIn(files, a, b)}, len(files) > 0
}

// blamesBase reports whether one card conflicts with another in a file only because the other started from a newer base.
func blamesBase(older, newer card, file string) bool {
	return !newer.files[file] && slices.Contains(older.againstBase, file)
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
