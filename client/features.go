package client

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/wire"
)

// FeatureRef names a feature: by its plan and its document's name, or else by its parent card.
type FeatureRef struct{ PlanID, Doc, ParentID string }

func (ref FeatureRef) path(rest string) string {
	if ref.ParentID != "" {
		return path("/tasks/%s/feature", ref.ParentID) + rest
	}
	return docPath(ref.PlanID, ref.Doc, "/feature"+rest)
}

// Feature reads a feature, with all its cards in reading order. For the combined diff, give Diff the task and the commit
// of a whole's result.
func (c *Client) Feature(ctx context.Context, ref FeatureRef) (wire.Feature, error) {
	all, err := call[wire.Feature](ctx, c, get(ref.path(""), nil))
	for err == nil && all.Next != "" {
		var page wire.Feature
		page, err = call[wire.Feature](ctx, c, get(ref.path(""), query(map[string]string{"cursor": all.Next})))
		all.Cards, all.Next = append(all.Cards, page.Cards...), page.Next
	}
	return all, err
}

// ApproveFeature approves some cards of a feature as they were seen, all or none. It returns those that were not approved already.
func (c *Client) ApproveFeature(ctx context.Context, ref FeatureRef, approval wire.FeatureApproval, options ...WriteOption) ([]wire.Task, error) {
	list, err := call[wire.List[wire.Task]](ctx, c, write(http.MethodPost, ref.path("/approve"), approval, options...))
	return list.Items, err
}

// RecheckFeature has each whole of a feature that is over merged and checked again. It returns how they then stand.
func (c *Client) RecheckFeature(ctx context.Context, ref FeatureRef, options ...WriteOption) ([]wire.Whole, error) {
	list, err := call[wire.List[wire.Whole]](ctx, c, write(http.MethodPost, ref.path("/recheck"), nil, options...))
	return list.Items, err
}
