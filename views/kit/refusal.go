package kit

import (
	"net/url"
	"slices"
)

// Refusal is a form that was sent and refused, to be shown again as it was typed. The zero Refusal is none.
type Refusal struct {
	// Form says which of the page's forms it was.
	Form    string
	Typed   url.Values
	Code    string
	Field   string
	Message string
}

// Of returns the refusal if it is of that form.
func (r Refusal) Of(form string) Refusal {
	if r.Form != form {
		return Refusal{}
	}
	return r
}

// Value returns what was typed in a field, or else its stored value.
func (r Refusal) Value(field, stored string) string {
	if r.Typed.Has(field) {
		return r.Typed.Get(field)
	}
	return stored
}

// On returns the message if it is about that field.
func (r Refusal) On(field string) string {
	if r.Field != field {
		return ""
	}
	return r.Message
}

// Besides returns the message if it is about none of these fields.
func (r Refusal) Besides(fields ...string) string {
	if slices.Contains(fields, r.Field) {
		return ""
	}
	return r.Message
}
