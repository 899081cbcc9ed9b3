package review

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/review/changes"
	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Diff lists the files that a task's work changes. The one that the query's Path names has its hunks.
func (s *Service) Diff(ctx context.Context, by auth.Actor, taskID string, query wire.DiffQuery) (wire.Diff, error) {
	v, err := s.open(ctx, by, taskID, query)
	if err != nil {
		return wire.Diff{}, err
	}
	diff, err := v.describe()
	if err != nil {
		return wire.Diff{}, err
	}
	viewed, err := viewedHashes(v.q, by, taskID)
	if err != nil {
		return wire.Diff{}, err
	}
	for _, f := range v.patch.Files {
		file := f.DiffFile
		file.Viewed = viewed[f.Hash]
		diff.Files = append(diff.Files, file)
	}
	if query.Path == "" {
		return diff, nil
	}
	f, err := v.file(query.Path)
	if err != nil {
		return wire.Diff{}, err
	}
	diff.Files[slices.Index(v.patch.Files, f)].Hunks = f.Hunks(v.context)
	return diff, nil
}

// File returns the one file that the query's Path names, with its hunks.
func (s *Service) File(ctx context.Context, by auth.Actor, taskID string, query wire.DiffQuery) (wire.DiffFile, error) {
	v, err := s.open(ctx, by, taskID, query)
	if err != nil {
		return wire.DiffFile{}, err
	}
	f, err := v.file(query.Path)
	if err != nil {
		return wire.DiffFile{}, err
	}
	file := f.DiffFile
	file.Hunks = f.Hunks(v.context)
	file.Viewed, err = isViewed(v.q, by, taskID, f.Hash)
	return file, err
}

// Content is the whole of a changed file.
type Content struct {
	// Name is the file's, without its folders.
	Name string
	// MediaType is that of a picture which is safe to show, or else one for any bytes.
	MediaType string
	Data      []byte
}

// Download returns the content as a file to send.
func (c Content) Download() files.Download { return files.Held(c.Name, c.MediaType, c.Data) }

// Content returns a changed file as it is in a commit of the work or, for the old side, in that commit's base. An empty
// commit is the one under review, and an empty side is the new one.
func (s *Service) Content(ctx context.Context, by auth.Actor, taskID, commit, file string, side wire.Side) (Content, error) {
	v, err := s.open(ctx, by, taskID, wire.DiffQuery{Commit: commit})
	if err != nil {
		return Content{}, err
	}
	side = cmp.Or(side, wire.SideNew)
	if err := input.CheckChoice("side", side, wire.Sides); err != nil {
		return Content{}, err
	}
	f, err := v.file(file)
	if err != nil {
		return Content{}, err
	}
	data, err := f.Content(side)
	return Content{Name: path.Base(file), MediaType: tasks.MediaTypeOf(data), Data: data}, err
}

// view is the diff that a query asks for.
type view struct {
	q        db.Reader
	by       auth.Actor
	task     wire.Task
	attempts changes.Attempts
	// shown is compared with since or, if that is the zero Attempt, with its base.
	shown, since changes.Attempt
	patch        *patch.Patch
	context      int
	notes        []string
}

func (s *Service) open(ctx context.Context, by auth.Actor, taskID string, query wire.DiffQuery) (v view, err error) {
	v = view{q: s.db.With(ctx), by: by, context: cmp.Or(query.Context, patch.UsualContext)}
	if v.task, err = store.Get(v.q, by, taskID); err != nil {
		return v, err
	}
	if query.Context < 0 {
		return v, fault.Invalid("context", "invalid_value", "cannot be %d; give a number of lines, from 1", query.Context)
	}
	if v.attempts, err = changes.AttemptsOf(v.q, taskID); err != nil {
		return v, err
	}
	if v.shown, err = v.find(query); err != nil {
		return v, err
	}
	if err := v.chooseSince(query.Since); err != nil {
		return v, err
	}
	if v.since.RunID == "" {
		v.patch, err = changes.Whole(v.q, v.shown)
	} else {
		v.patch, err = v.attempts.Since(v.q, v.since, v.shown)
	}
	return v, err
}

// find returns the attempt that a query names, or else the merge of a feature, which has no earlier work to compare with.
func (v view) find(query wire.DiffQuery) (changes.Attempt, error) {
	attempt, unknown := v.attempts.At(v.task, "commit", query.Commit)
	if unknown == nil || query.Since != "" {
		return attempt, unknown
	}
	merge, err := changes.MergeAt(v.q, v.task.ID, query.Commit)
	if merge.RunID == "" {
		return merge, cmp.Or(err, unknown)
	}
	return merge, nil
}

// chooseSince falls back on the whole change where there is nothing to compare with.
func (v *view) chooseSince(since string) (err error) {
	switch since {
	case "":
		return nil
	case wire.SinceReview:
		v.since, err = v.lastReviewed()
	default:
		v.since, err = v.attempts.At(v.task, "since", since)
	}
	switch {
	case err != nil:
		return err
	case v.since.RunID == "":
		v.notes = append(v.notes, "No earlier work has been reviewed, so this is the whole change.")
	case v.since.Place > v.shown.Place && v.since.Commit != v.shown.Commit:
		return fault.Invalid("since", "invalid_value", "is a later commit than %s; give an earlier one", say.Commit(v.shown.Commit))
	case !v.attempts.HasRound(v.since, v.shown) && (!v.since.HasDiff() || !v.shown.HasDiff()):
		v.notes = append(v.notes, fmt.Sprintf("The server cannot compare this with attempt %d, so this is the whole change.", v.since.Number))
		v.since = changes.Attempt{}
	}
	return nil
}

// describe returns all of the diff but its files.
func (v view) describe() (wire.Diff, error) {
	reviewed, err := v.lastReviewed()
	diff := wire.Diff{
		BaseCommit: v.shown.BaseCommit, Commit: v.shown.Commit, RunID: v.shown.RunID, Since: v.since.Commit, LastReviewed: reviewed.Commit,
		Files: make([]wire.DiffFile, 0, len(v.patch.Files)), Notes: slices.Concat(v.notes, v.patch.Notes), ArtifactID: v.shown.DiffID,
	}
	if v.since.RunID != "" && v.attempts.HasRound(v.since, v.shown) {
		diff.ArtifactID = v.shown.RoundID
	}
	switch {
	case v.shown.HasDiff():
	case v.shown.Commit == "":
		diff.Notes = append(diff.Notes, "No attempt has stored a diff.")
	default:
		diff.Notes = append(diff.Notes, fmt.Sprintf("No diff was stored for commit %s. Check out the branch to see it.", say.Commit(v.shown.Commit)))
	}
	return diff, err
}

func (v view) file(path string) (*patch.File, error) {
	if path == "" {
		return nil, fault.Invalid("path", "required", "is required; give a path from the task's diff")
	}
	if f := v.patch.Named(path); f != nil {
		return f, nil
	}
	detail := fmt.Sprintf("%s is not in this diff; ask for it with no path to list its files", say.Quote(path))
	return nil, &fault.Error{Kind: fault.KindNotFound, Code: "not_found", Field: "path", Detail: detail}
}
