package api

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/planboard-dev/planboard/handlers/decode"
	"github.com/planboard-dev/planboard/internal/access/auth"
)

// spec describes a route.
type spec struct {
	route   string // such as "POST /plans"
	id      string
	summary string
	status  int // 200 if absent
}

// section is a group of routes in the documentation.
type section struct {
	*door
	tag string
}

func (s section) operation(sp spec) huma.Operation {
	method, path, _ := strings.Cut(sp.route, " ")
	op := huma.Operation{
		Method: method, Path: path, OperationID: sp.id, Summary: sp.summary, DefaultStatus: sp.status, Tags: []string{s.tag},
	}
	if method == http.MethodPost {
		op.Parameters = append(op.Parameters, &huma.Param{
			Name: "Idempotency-Key", In: "header", Schema: &huma.Schema{Type: huma.TypeString},
			Description: "A repeat with the same key returns the first answer, and changes nothing.",
		})
	}
	return op
}

// handle adds a route that has parameters P, and no body.
func handle[P, A any](s section, sp spec, call func(context.Context, auth.Actor, *P) (*A, error)) {
	register(s, s.operation(sp), func(ctx context.Context, x *exchange, params *P) (*A, error) {
		return call(x.once(ctx, nil), x.by, params)
	})
}

// handleBody adds a route that also has a body B. Huma describes the body but does not read it: the
// rules for its fields live with the operations, where every door meets them.
func handleBody[P, B, A any](s section, sp spec, call func(context.Context, auth.Actor, *P, B) (*A, error)) {
	op := s.operation(sp)
	register(s, op, func(ctx context.Context, x *exchange, params *P) (*A, error) {
		var body B
		if err := decode.JSON(x.body, &body); err != nil {
			return nil, err
		}
		return call(x.once(ctx, body), x.by, params, body)
	})
	// Described only now: huma would try to read a body that it knew of.
	s.lastAdded().RequestBody = &huma.RequestBody{Required: true, Content: jsonContent(s.door, reflect.TypeFor[B]())}
}

func (d *door) lastAdded() *huma.Operation { return d.operations[len(d.operations)-1] }

// streamsBody says that the route added last reads its own body, and describes that.
func (d *door) streamsBody(content map[string]*huma.MediaType) {
	added := d.lastAdded()
	added.RequestBody, d.takesFile[added.Path] = &huma.RequestBody{Required: true, Content: content}, true
}

func jsonContent(d *door, of reflect.Type) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{jsonType: {Schema: d.huma.OpenAPI().Components.Schemas.Schema(of, true, "")}}
}

func register[P, A any](s section, op huma.Operation, call func(context.Context, *exchange, *P) (*A, error)) {
	huma.Register(s.huma, op, func(ctx context.Context, params *P) (*A, error) {
		x := ctx.Value(exchangeKey{}).(*exchange)
		answer, err := call(ctx, x, params)
		if err != nil {
			return nil, &problem{s.gate.Problem(x.w, x.r, err)}
		}
		return answer, nil
	})
}

type answer[T any] struct{ Body T }

func reply[T any](body T, err error) (*answer[T], error) { return &answer[T]{body}, err }

type none struct{}
