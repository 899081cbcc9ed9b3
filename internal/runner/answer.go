package runner

import (
	"cmp"

	"github.com/planboard-dev/planboard/wire"
)

// answer has the agent reply to a mention, in a copy of its work. Nothing is recorded, checked or pushed.
func (r *run) answer() ending {
	var err error
	if r.workspace, err = r.site.OpenAnswer(r.working, r.request()); err != nil {
		return r.notStarted(err)
	}
	r.restoreScratch()
	worker, err := r.runWorker()
	if err != nil {
		return r.notStarted(err)
	}
	return r.afterWorker(worker)
}

// restoreScratch gives a scratch workspace the files that a coding agent left there, which are an earlier run's artifacts.
func (r *run) restoreScratch() {
	isScratch := cmp.Or(r.Task.Workspace, "scratch") == "scratch"
	if r.preset == nil || !r.hasEarlierWork() || !isScratch || r.Task.Planning {
		return
	}
	var artifacts []wire.Artifact
	for past, err := range r.client.Runs(r.working, r.Task.ID) {
		if err != nil {
			r.note("The earlier attempt's files could not be listed: %v", err)
			return
		}
		if past.Kind == wire.RunWork && past.Attempt >= r.Task.FreshFrom && len(past.Artifacts) > 0 {
			artifacts = past.Artifacts
		}
	}
	r.downloadAll(artifacts)
}
