package api

import (
	"errors"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// problem is an error in the form that huma sends.
type problem struct{ wire.Problem }

func (p *problem) GetStatus() int { return p.Status }

func (*problem) ContentType(string) string { return gate.ProblemType }

// Huma takes both settings from package variables.
func init() {
	huma.DefaultArrayNullable = false
	huma.NewError = humaError
}

// humaError words the errors that huma finds itself, which are about parameters.
func humaError(status int, message string, causes ...error) huma.StatusError {
	f := fault.Invalid("", "invalid_value", "%s", message)
	if detail, ok := errors.AsType[*huma.ErrorDetail](errors.Join(causes...)); ok {
		_, name, _ := strings.Cut(detail.Location, ".")
		f = fault.Invalid(input.FieldName(name), "invalid_value", "%s", detail.Message)
		if detail.Message == "unknown query parameter" {
			f.Code, f.Detail = "unknown_parameter", "is not a parameter of this route; check its spelling, or remove it"
		}
	}
	return &problem{gate.ProblemOf(f, status)}
}
