package repos

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// lookedAtOnce is how many open pull requests have their checks read in one poll. An unchanged answer costs nothing of
// the hourly allowance, but forges also limit the requests in a minute.
const lookedAtOnce = 30

// followPulls joins new pull requests to their tasks, follows those that are joined, and opens those that are missing.
// It opens last, so that one which was opened just before a crash is found first, whatever has become of it.
func (r *round) followPulls() error {
	listed, err := r.remote.Pulls(r.ctx, r.repo.PullsSince.Add(-overlap))
	if err != nil {
		return err
	}
	links, err := r.loadLinks(listed)
	if err != nil {
		return err
	}
	for _, l := range r.choose(links) {
		if err := r.goOn(r.follow(l)); err != nil {
			return err
		}
	}
	for _, pull := range listed {
		if pull.UpdatedAt.After(r.repo.PullsSince) {
			r.repo.PullsSince = pull.UpdatedAt
		}
		if err := r.goOn(r.joinNamed(pull, links)); err != nil {
			return err
		}
	}
	return r.openMissing()
}

// loadLinks returns the links whose pull requests are listed, or were open when they were last read.
func (r *round) loadLinks(listed []forge.Pull) (links []*link, err error) {
	pulls := map[int]forge.Pull{}
	for _, pull := range listed {
		pulls[pull.Number] = pull
	}
	var rows []linkRow
	err = r.db.Select(r.ctx, &rows, `SELECT * FROM pull_requests WHERE plan_id = $1 AND repo = $2 AND (open OR number = ANY ($3)) ORDER BY number`,
		r.repo.PlanID, r.repo.Name, slices.AppendSeq([]int{}, maps.Keys(pulls)))
	if err != nil || len(rows) == 0 {
		return nil, fault.While("reading the tasks' pull requests", err)
	}
	var ids []string
	for _, row := range rows {
		ids = append(ids, row.TaskID)
	}
	linked, err := store.Select(r.db.With(r.ctx), store.BriefFields, `t.id = ANY ($1)`, ids)
	byID := map[string]wire.Task{}
	for _, task := range linked {
		byID[task.ID] = task
	}
	for _, row := range rows {
		links = append(links, &link{linkRow: row, task: byID[row.TaskID], pull: pulls[row.Number]})
	}
	over := func(key linkKey, _ time.Time) bool { return pulls[key.number].State != forge.Open }
	maps.DeleteFunc(r.session.looked, over)
	maps.DeleteFunc(r.session.inDoubt, over)
	maps.DeleteFunc(r.session.reviewed, func(key linkKey, _ reading) bool { return pulls[key.number].State != forge.Open })
	return links, err
}

// choose returns the links that this round follows: all that have news and, in a poll, those that have waited longest.
func (r *round) choose(links []*link) (chosen []*link) {
	var quiet []*link
	for _, l := range links {
		open := l.pull.State == forge.Open
		switch {
		case l.Open != open, open && l.Commit != l.pull.Commit, open && r.touched[l.TaskID]:
			chosen = append(chosen, l)
		case open && r.repo.PollDue:
			quiet = append(quiet, l)
		}
	}
	slices.SortStableFunc(quiet, func(a, b *link) int { return cmp.Compare(r.waited(b), r.waited(a)) })
	return append(chosen, quiet[:min(len(quiet), lookedAtOnce)]...)
}

// waited is how long ago a link's checks were read, and more if news of it is likely.
func (r *round) waited(l *link) time.Duration {
	waited := min(time.Since(r.session.looked[l.key()]), idleTime)
	pull := l.task.PullRequest
	unsettled := pull != nil && (pull.Checks == wire.ChecksPending || pull.Checks == wire.ChecksNone)
	edited := !r.session.reviewed[l.key()].updatedAt.Equal(l.pull.UpdatedAt)
	if unsettled || edited || l.task.Landing != nil {
		waited += 2 * r.poll
	}
	return waited
}
