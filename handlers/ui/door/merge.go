package door

import (
	"github.com/planboard-dev/planboard/internal/text/threeway"
	"github.com/planboard-dev/planboard/wire"
)

// Merged merges a field's edit, if it has one, with the stored text. Where they clash, it has the edit's lines.
func (r *Request) Merged(field, stored string) (merged wire.Optional[string], clashes bool) {
	typed := r.Edited(field)
	if !typed.Given || !r.PostForm.Has("was."+field) {
		return typed, false
	}
	text, clash := threeway.Text(r.Text("was."+field), stored, typed.Value)
	if clash != nil {
		return wire.Set(clash.Overruled), true
	}
	return wire.Set(text), false
}
