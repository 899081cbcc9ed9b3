package github

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

type review struct {
	ID          int64
	User        user
	State, Body string
}

type comment struct {
	Review           int64 `json:"pull_request_review_id"`
	User             user
	Path, Body, Side string
	Line             int
	OriginalLine     int    `json:"original_line"` // all that is left once a later commit has changed the line
	Subject          string `json:"subject_type"`
}

func (c comment) common() forge.LineComment {
	if c.Side == "LEFT" || c.Subject == "file" {
		return forge.LineComment{Path: c.Path, Body: c.Body}
	}
	return forge.LineComment{Path: c.Path, Line: cmp.Or(c.Line, c.OriginalLine), Body: c.Body}
}

// verdicts lists each reviewer's last word. A review that only comments is none.
func (r *Repository) verdicts(ctx context.Context, number int) ([]review, error) {
	reviews, err := rest.List[review](ctx, r.api, r.pullPath(number)+"/reviews?"+pageSize)
	reviews = slices.DeleteFunc(reviews, func(v review) bool { return v.State == "COMMENTED" || v.State == "PENDING" })
	return forge.Newest(reviews, func(v review) int64 { return v.User.ID }), err
}

// ChangeRequests reads the pull request's comments, since the list of one review's has no line numbers.
func (r *Repository) ChangeRequests(ctx context.Context, pull forge.Pull) ([]forge.ChangeRequest, error) {
	verdicts, err := r.verdicts(ctx, pull.Number)
	standing := slices.DeleteFunc(verdicts, func(v review) bool { return v.State != "CHANGES_REQUESTED" })
	if err != nil || len(standing) == 0 {
		return nil, err
	}
	comments, err := rest.List[comment](ctx, r.api, r.pullPath(pull.Number)+"/comments?"+pageSize)
	if err != nil {
		return nil, err
	}
	return rest.Map(standing, func(v review) forge.ChangeRequest {
		request := forge.ChangeRequest{ID: strconv.FormatInt(v.ID, 10), Author: forge.Account(v.User), Body: v.Body}
		for _, c := range comments {
			if c.Review == v.ID && c.User.ID == v.User.ID {
				request.Comments = append(request.Comments, c.common())
			}
		}
		return request
	}), nil
}
