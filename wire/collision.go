package wire

import "slices"

// The limits of what a task says of its collisions.
const (
	// MaxCollisions is how many other tasks one task can name.
	MaxCollisions = 50
	// MaxCollisionFiles is how many files one collision names.
	MaxCollisionFiles = 10
	// MaxCollisionFileChars is the length of a file's name there.
	MaxCollisionFileChars = 300
)

// Collision is a conflict that a runner has found between a task's branch and another task's, or the base branch.
type Collision struct {
	ID     string `json:"id,omitempty" doc:"The other task. Absent for the base branch."`
	Number int    `json:"number,omitempty"`
	Base   string `json:"base,omitempty" doc:"The name of the base branch, if the conflict is with that."`
	Conflicts
}

// Conflicts are the files that a trial merge could not merge.
type Conflicts struct {
	Files     []string `json:"files,omitempty" doc:"The first 10."`
	MoreFiles int      `json:"more_files,omitempty" doc:"How many more there are."`
	FromBelow bool     `json:"from_below,omitempty" doc:"They come from work further down a stack, whose task has a collision of its own."`
}

// Alike reports whether two trials found the same.
func (c Conflicts) Alike(other Conflicts) bool {
	return slices.Equal(c.Files, other.Files) && c.MoreFiles == other.MoreFiles && c.FromBelow == other.FromBelow
}

// Trials are a runner's word on what a task's work conflicts with.
type Trials struct {
	Commit string      `json:"commit" doc:"The task's commit that was tried. If it has another by now, nothing changes."`
	Tasks  []TaskTrial `json:"tasks,omitempty" doc:"Tasks that it conflicts with. Each collision lasts until either task has another commit, or leaves review."`
	Base   *BaseTrial  `json:"base,omitempty"`
}

// TaskTrial is a trial merge with another task's work that failed.
type TaskTrial struct {
	ID     string `json:"id"`
	Commit string `json:"commit" doc:"If that task has another by now, this trial is left out."`
	Conflicts
}

// BaseTrial is a trial merge with the base branch. It has no files if it was clean.
type BaseTrial struct {
	Branch string `json:"branch"`
	Commit string `json:"commit"`
	After  string `json:"after,omitempty" doc:"The task's work.base_tried, which the commit must have in its history. If that is another by now, this trial is left out."`
	Conflicts
}

// TrialCommit returns the commit of a task that runners try merges with, or "" if it has none: it is not in review in a
// repository, or its branch holds work from below that is out of date.
func (t Task) TrialCommit() string {
	inReview := t.State == StateReview || t.State == StateRunning && t.Landing != nil
	upToDate := t.StackStatus() == StackClear || t.StackStatus() == StackWaits
	if !inReview || !upToDate || t.Archived || t.Planning || t.Repo() == "" || t.Work == nil || t.PullRequest.IsPersons() {
		return ""
	}
	return t.ReviewedCommit()
}

// MayCollideWith reports whether a conflict between two tasks would be a new collision, for which both have room. A task never
// collides with one that it stands on.
func (t Task) MayCollideWith(other Task) bool {
	open := func(a, b Task) bool {
		standsOn := slices.ContainsFunc(a.StandsOn(), func(below Below) bool { return below.ID == b.ID })
		return a.TrialCommit() != "" && !standsOn && len(a.CollidesWith) < MaxCollisions && !slices.Contains(a.CollidesWith, b.ID)
	}
	return t.ID != other.ID && t.Repo() == other.Repo() && open(t, other) && open(other, t)
}

// BaseCollision returns the task's collision with the base branch. It has no files if there is none.
func (t Task) BaseCollision() Collision {
	for _, collision := range t.Collisions {
		if collision.Base != "" {
			return collision
		}
	}
	return Collision{}
}

// WithCollisions returns the task with these collisions, and with CollidesWith to match.
func (t Task) WithCollisions(collisions []Collision) Task {
	t.Collisions, t.CollidesWith = append([]Collision{}, collisions...), []string{}
	for _, collision := range collisions {
		if collision.ID != "" {
			t.CollidesWith = append(t.CollidesWith, collision.ID)
		}
	}
	return t
}
