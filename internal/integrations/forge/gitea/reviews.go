package gitea

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

type review struct {
	ID          int64
	User        user
	State, Body string
	Dismissed   bool
	Comments    int `json:"comments_count"`
}

func (r *Repository) ChangeRequests(ctx context.Context, pull forge.Pull) ([]forge.ChangeRequest, error) {
	reviews, err := rest.List[review](ctx, r.api, r.pullPath(pull.Number)+"/reviews?"+pageSize)
	if err != nil {
		return nil, err
	}
	verdicts := slices.DeleteFunc(reviews, func(v review) bool { return v.State != "APPROVED" && v.State != "REQUEST_CHANGES" })
	var requests []forge.ChangeRequest
	for _, verdict := range forge.Newest(verdicts, func(v review) int64 { return v.User.ID }) {
		if verdict.State == "APPROVED" || verdict.Dismissed {
			continue
		}
		comments, err := r.lineComments(ctx, pull, verdict)
		if err != nil {
			return nil, err
		}
		id := strconv.FormatInt(verdict.ID, 10)
		requests = append(requests, forge.ChangeRequest{ID: id, Author: forge.Account(verdict.User), Body: verdict.Body, Comments: comments})
	}
	return requests, nil
}

// lineComments leaves out replies, which Gitea files under the review that they answer.
func (r *Repository) lineComments(ctx context.Context, pull forge.Pull, of review) ([]forge.LineComment, error) {
	if of.Comments == 0 {
		return nil, nil
	}
	type comment struct {
		ID         int64
		User       user
		Path, Body string
		Line       int `json:"position"`
	}
	var all []comment
	err := r.api.Get(ctx, fmt.Sprintf("%s/reviews/%d/comments", r.pullPath(pull.Number), of.ID), &all)
	own := slices.DeleteFunc(all, func(c comment) bool { return c.User.ID != of.User.ID })
	slices.SortFunc(own, func(a, b comment) int { return int(a.ID - b.ID) })
	return rest.Map(own, func(c comment) forge.LineComment { return forge.LineComment{Path: c.Path, Line: c.Line, Body: c.Body} }), err
}
