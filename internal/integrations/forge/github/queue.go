package github

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

// Only the GraphQL API knows of the merge queue on every GitHub.
const (
	standingQuery = `query Standing($owner: String!, $name: String!, $number: Int!) {
  viewer { login }
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    id mergeStateStatus reviewDecision isMergeQueueEnabled isInMergeQueue
    timelineItems(last: 1, itemTypes: [PULL_REQUEST_COMMIT, HEAD_REF_FORCE_PUSHED_EVENT, REMOVED_FROM_MERGE_QUEUE_EVENT]) {
      nodes { __typename ... on RemovedFromMergeQueueEvent { reason actor { __typename login } } }
    }
  } }
}`
	enqueueMutation = `mutation Enqueue($id: ID!, $commit: GitObjectID!) {
  enqueuePullRequest(input: {pullRequestId: $id, expectedHeadOid: $commit}) { clientMutationId }
}`
	dequeueMutation = `mutation Dequeue($id: ID!) { dequeuePullRequest(input: {id: $id}) { clientMutationId } }`
)

// standing is where a pull request stands with the rules and the queue.
type standing struct {
	ID, MergeStateStatus, ReviewDecision string
	IsMergeQueueEnabled, IsInMergeQueue  bool
	TimelineItems                        struct{ Nodes []event }

	viewer string
}

type event struct {
	Type   string `json:"__typename"`
	Reason string
	Actor  user
}

func (r *Repository) standing(ctx context.Context, number int) (standing, error) {
	var data struct {
		Viewer     user
		Repository struct{ PullRequest standing }
	}
	err := r.ask(ctx, standingQuery, map[string]any{"owner": r.owner, "name": r.name, "number": number}, &data)
	found := data.Repository.PullRequest
	found.viewer = data.Viewer.Login
	return found, err
}

// enqueue does not put back what the queue or a person has taken out since the last push. That would never end.
func (r *Repository) enqueue(ctx context.Context, now standing, commit string) (forge.MergeResult, error) {
	if now.IsInMergeQueue {
		return forge.MergeResult{Outcome: forge.MergeQueued}, nil
	}
	for _, last := range now.TimelineItems.Nodes {
		if last.Type == "RemovedFromMergeQueueEvent" && last.Actor.Login != now.viewer {
			return forge.WaitFor(fmt.Sprintf("someone to put it back in the merge queue on GitHub (it was taken out: %.100s)", last.Reason)), nil
		}
	}
	err := r.ask(ctx, enqueueMutation, map[string]any{"id": now.ID, "commit": commit}, &struct{}{})
	if forge.CauseOf(err) == forge.Refused {
		return forge.WaitFor(fmt.Sprintf("the merge queue to take it (%v)", err)), nil
	}
	if err != nil {
		return forge.MergeResult{}, err
	}
	return forge.MergeResult{Outcome: forge.MergeQueued}, nil
}

func (r *Repository) Unqueue(ctx context.Context, pull forge.Pull) error {
	now, err := r.standing(ctx, pull.Number)
	if err != nil || !now.IsInMergeQueue {
		return err
	}
	return r.ask(ctx, dequeueMutation, map[string]any{"id": now.ID}, &struct{}{})
}

// graphCauses has the types of GraphQL's errors, which come with the status 200.
var graphCauses = map[string]forge.Cause{
	"RATE_LIMITED": forge.RateLimited, "RATE_LIMIT": forge.RateLimited, "FORBIDDEN": forge.Forbidden, "INSUFFICIENT_SCOPES": forge.Forbidden,
	"NOT_FOUND": forge.NotFound, "UNPROCESSABLE": forge.Refused,
}

func (r *Repository) ask(ctx context.Context, query string, variables map[string]any, data any) error {
	var answer struct {
		Data   json.RawMessage
		Errors []struct{ Type, Message string }
	}
	header, err := r.graph.Exchange(ctx, http.MethodPost, "", map[string]any{"query": query, "variables": variables}, &answer)
	if err != nil {
		return err
	}
	if len(answer.Errors) == 0 {
		return r.graph.Decode(answer.Data, data)
	}
	cause, known := graphCauses[answer.Errors[0].Type]
	if !known {
		cause = forge.Unreachable
	}
	failure := r.graph.Errorf(cause, "GitHub answered: %s", answer.Errors[0].Message)
	if cause == forge.RateLimited {
		failure.RetryAt = rest.RetryAt(header)
	}
	return failure
}
