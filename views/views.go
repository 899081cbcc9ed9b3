// Package views renders planboard's pages, and the fragments of them that are sent later. A view takes the
// reader from auth.From, except for cards and frames, which all readers share.
package views

import (
	"context"
	"net/url"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/static"
	"github.com/planboard-dev/planboard/wire"
)

type prefixKey struct{}

// WithPrefix returns a context under which every link starts with the base URL's path.
func WithPrefix(ctx context.Context, prefix string) context.Context {
	return context.WithValue(ctx, prefixKey{}, prefix)
}

// link returns the URL of a route.
func link(ctx context.Context, path string) string {
	prefix, _ := ctx.Value(prefixKey{}).(string)
	return prefix + path
}

func asset(ctx context.Context, name string) string { return link(ctx, static.Path(name)) }

func planLink(ctx context.Context, id, rest string) string { return link(ctx, "/plans/"+id+rest) }

func taskLink(ctx context.Context, id string) string { return link(ctx, "/tasks/"+id) }

func runLink(ctx context.Context, id, rest string) string { return link(ctx, "/runs/"+id+rest) }

func artifactLink(ctx context.Context, id string) string { return link(ctx, "/api/v1/artifacts/"+id) }

func pageLink(ctx context.Context, path, cursor string) string {
	return link(ctx, path+"?cursor="+url.QueryEscape(cursor))
}

func signedIn(ctx context.Context) bool { return auth.From(ctx).Role != "" }

// may reports whether to show the controls that need a role on a plan. The operations decide what is allowed.
func may(ctx context.Context, role wire.Role, planID string) bool {
	return auth.From(ctx).Can(role, planID) == nil
}

func mayMakePlans(ctx context.Context) bool {
	return auth.From(ctx).CanEverywhere(wire.RoleMember) == nil
}

func isServerAdmin(ctx context.Context) bool {
	return auth.From(ctx).CanEverywhere(wire.RoleAdmin) == nil
}
