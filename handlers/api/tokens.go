package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) tokenRoutes() {
	s, tokens := section{d, "Tokens"}, d.app.Tokens

	handleBody(s, spec{"POST /tokens", "createToken", "Make a token; its secret is shown once", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, _ *none, in wire.NewToken) (*answer[wire.Token], error) {
			return reply(tokens.Create(ctx, by, in))
		})

	handle(s, spec{"GET /tokens", "listTokens", "List the tokens that work", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *wire.Paging) (*answer[wire.List[wire.Token]], error) {
			return reply(tokens.List(ctx, by, *p))
		})

	type revokeParams struct {
		ID string `path:"id" doc:"The token's id."`
	}
	handle(s, spec{"DELETE /tokens/{id}", "revokeToken", "Revoke a token, and close its sockets", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *revokeParams) (*none, error) {
			return &none{}, tokens.Revoke(ctx, by, p.ID)
		})

	handle(s, spec{"GET /me", "getMe", "Say whom this token acts as", http.StatusOK},
		func(_ context.Context, by auth.Actor, _ *none) (*answer[wire.Me], error) {
			return reply(by.Me(), nil)
		})
}
