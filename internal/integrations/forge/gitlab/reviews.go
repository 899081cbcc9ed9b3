package gitlab

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

type reviewer struct {
	User  user
	State string
}

type note struct {
	ID                         int64
	Author                     user
	Body                       string
	System, Resolved, Internal bool
	Position                   *struct {
		Path string `json:"new_path"`
		Line int    `json:"new_line"`
	}
}

func (n note) requestsChanges() bool { return n.System && n.Body == "requested changes" }
func (n note) approves() bool        { return n.System && n.Body == "approved this merge request" }

// ChangeRequests puts each request together, since GitLab's API has only a reviewer's state, and notes.
func (r *Repository) ChangeRequests(ctx context.Context, pull forge.Pull) ([]forge.ChangeRequest, error) {
	reviewers, err := rest.List[reviewer](ctx, r.api, r.pullPath(pull.Number)+"/reviewers?")
	reviewers = slices.DeleteFunc(reviewers, func(v reviewer) bool { return v.State != "requested_changes" })
	if err != nil || len(reviewers) == 0 {
		return nil, err
	}
	notes, err := rest.List[note](ctx, r.api, r.pullPath(pull.Number)+"/notes?"+pageSize+"&order_by=created_at&sort=asc")
	if err != nil {
		return nil, err
	}
	reviews := rest.Map(reviewers, func(v reviewer) review { return lastReview(v.User, notes) })
	slices.SortFunc(reviews, func(a, b review) int { return cmp.Compare(a.closingNote, b.closingNote) })
	return rest.Map(reviews, review.common), nil
}

// A review is what a person wrote between their previous verdict and their request for changes.
type review struct {
	author      user
	notes       []note
	closingNote int64 // GitLab's own, which records the request
}

func lastReview(author user, all []note) review {
	last := review{author: author}
	var written []note
	for _, n := range all {
		switch {
		case n.Author.ID != author.ID:
		case n.requestsChanges():
			last.notes, last.closingNote, written = written, n.ID, nil
		case n.approves():
			written = nil
		case !n.System && !n.Resolved && !n.Internal:
			written = append(written, n)
		}
	}
	if last.closingNote == 0 && len(written) > 0 { // GitLab made no note of it
		last.notes, last.closingNote = written, written[len(written)-1].ID
	}
	return last
}

func (v review) common() forge.ChangeRequest {
	request := forge.ChangeRequest{ID: fmt.Sprintf("%d-%d", v.author.ID, v.closingNote), Author: forge.Account(v.author)}
	var general []string
	for _, n := range v.notes {
		if n.Position == nil {
			general = append(general, n.Body)
		} else {
			request.Comments = append(request.Comments, forge.LineComment{Path: n.Position.Path, Line: n.Position.Line, Body: n.Body})
		}
	}
	request.Body = strings.Join(general, "\n\n")
	return request
}
