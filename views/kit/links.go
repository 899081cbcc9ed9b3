package kit

import (
	"context"
	"net/url"

	"github.com/planboard-dev/planboard/static"
)

type prefixKey struct{}

// WithPrefix returns a context under which every link starts with the base URL's path.
func WithPrefix(ctx context.Context, prefix string) context.Context {
	return context.WithValue(ctx, prefixKey{}, prefix)
}

// Link returns the URL of a route.
func Link(ctx context.Context, path string) string {
	prefix, _ := ctx.Value(prefixKey{}).(string)
	return prefix + path
}

func Asset(ctx context.Context, name string) string { return Link(ctx, static.Path(name)) }

func PlanLink(ctx context.Context, id, rest string) string { return Link(ctx, "/plans/"+id+rest) }

func TaskLink(ctx context.Context, id string) string { return Link(ctx, "/tasks/"+id) }

func ReviewLink(ctx context.Context, taskID string) string { return TaskLink(ctx, taskID) + "/review" }

func RunLink(ctx context.Context, id, rest string) string { return Link(ctx, "/runs/"+id+rest) }

func ArtifactLink(ctx context.Context, id string) string { return Link(ctx, "/api/v1/artifacts/"+id) }

func PageLink(ctx context.Context, path, cursor string) string {
	return Link(ctx, path+"?cursor="+url.QueryEscape(cursor))
}

func DocLink(ctx context.Context, planID, name string) string {
	return PlanLink(ctx, planID, "/docs/"+name)
}
