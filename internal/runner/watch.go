package runner

import (
	"context"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

// watchEvery is how soon a card in review shows that its branch has moved.
const watchEvery = 10 * time.Second

// watch tells the server what it cannot see for itself, until ctx ends.
func (r *runner) watch(ctx context.Context, queues []queue) {
	for tick := time.Tick(watchEvery); ; {
		select {
		case <-tick:
			r.look(ctx, queues)
		case <-ctx.Done():
			return
		}
	}
}

// look gives up in silence on what fails, since the next look tries again.
func (r *runner) look(ctx context.Context, queues []queue) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	tips := map[string]map[string]string{} // by repository, and then by branch
	for _, q := range oneOfEachPlan(queues) {
		r.noteReviewAgent(ctx, q)
		r.sendHeldReports(ctx, q)
		if r.pushes() {
			r.compareBranches(ctx, q, tips)
		}
	}
}

func oneOfEachPlan(queues []queue) []queue {
	return slices.CompactFunc(slices.Clone(queues), func(a, b queue) bool { return a.plan.ID == b.plan.ID })
}

// compareBranches finds the cards in review whose branches someone has pushed to.
func (r *runner) compareBranches(ctx context.Context, q queue, tips map[string]map[string]string) {
	agent := q.client.With(client.WithRetryFor(0))
	for task, err := range agent.Tasks(ctx, q.plan.ID, wire.TaskFilter{State: wire.StateReview}) {
		repo := task.Repo()
		if err != nil || task.Work == nil || task.BeingUpdated() || !slices.Contains(r.repos, repo) {
			continue
		}
		if tips[repo] == nil {
			tips[repo], _ = r.site.Tips(ctx, repo)
		}
		reportTip(ctx, agent, task, task.Work.Commit, tips[repo][task.Work.Branch])
	}
}

// reportTip tells the server where a card's branch is on the remote, if that is news. It reports whether the branch has
// moved on from the commit. One that is still at an earlier run's commit has not: the newest was never pushed.
func reportTip(ctx context.Context, agent *client.Client, task wire.Task, commit, tip string) (moved bool) {
	known := ""
	if task.Work != nil {
		known = task.Work.MovedTo
	}
	switch {
	case tip == "": // the branch is gone, or the remote did not answer
		return false
	case tip == known:
		return true
	case tip == commit && known == "":
		return false
	}
	for past, err := range agent.Runs(ctx, task.ID) {
		if err != nil {
			return false
		}
		if past.Kind.MakesWork() && past.Commit == tip {
			tip = commit
		}
	}
	_, _ = agent.ReportBranch(ctx, task.ID, wire.BranchTip{Commit: commit, Tip: tip})
	return tip != commit
}
