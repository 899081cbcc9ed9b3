package api

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

const linesType = "application/x-ndjson"

func (d *door) decomposeRoute(s section) {
	handleBody(s, spec{"POST /plans/{id}/decompose", "decompose", "Have a model break a goal or a task down, into a draft document", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.Decomposition) (*huma.StreamResponse, error) {
			x := ctx.Value(exchangeKey{}).(*exchange)
			ctx, release := d.gate.HoldFor(ctx, x.w, by, d.app.Decompose.Timeout)
			defer release()
			streamed, began := strings.Contains(x.r.Header.Get("Accept"), linesType), false
			send := func(update wire.DecomposeUpdate) {
				if !began {
					x.w.Header().Set("Content-Type", linesType)
					x.w.Header().Set("X-Accel-Buffering", "no")
				}
				began = true
				_ = json.NewEncoder(x.w).Encode(update) // fails only if the caller has gone
				_ = http.NewResponseController(x.w).Flush()
			}
			doc, err := d.app.Decompose.Decompose(ctx, by, p.ID, in, func(progress wire.DecomposeProgress) {
				if streamed {
					send(wire.DecomposeUpdate{Progress: &progress})
				}
			})
			switch {
			case err != nil && !began:
				return nil, err
			case err != nil:
				send(wire.DecomposeUpdate{Problem: new(d.gate.Explain(x.r, err))})
			case streamed:
				send(wire.DecomposeUpdate{Doc: &doc})
			default:
				x.w.Header().Set("Content-Type", jsonType)
				x.w.WriteHeader(http.StatusCreated)
				_ = json.NewEncoder(x.w).Encode(doc)
			}
			return &huma.StreamResponse{Body: func(huma.Context) {}}, nil // all has been written
		})
	d.huma.OpenAPI().Components.Schemas.RegisterTypeAlias(reflect.TypeFor[wire.Problem](), reflect.TypeFor[problem]())
	op := s.operations[len(s.operations)-1]
	op.Description = "Closing the request cancels it. With Accept: " + linesType + ", the answer is 200, and each line is a DecomposeUpdate. " +
		"With no model set it is 409 no_model, and if the model fails, 424."
	op.Responses["201"] = &huma.Response{Description: "Created", Content: jsonContent(d, reflect.TypeFor[wire.Doc]())}
	op.Responses["200"] = &huma.Response{Description: "Progress, and then the outcome", Content: map[string]*huma.MediaType{
		linesType: jsonContent(d, reflect.TypeFor[wire.DecomposeUpdate]())[jsonType],
	}}
}
