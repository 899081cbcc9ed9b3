package door

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
)

// ResolveName returns whom a name that was typed in one of a plan's forms stands for.
func (d Door) ResolveName(r *Request, planID, typed string) (auth.Resolved, error) {
	if strings.TrimSpace(typed) == "" {
		return auth.Resolved{}, nil
	}
	directory, err := d.App.Auth.Directory(r.Context(), r.By, planID)
	return directory.Resolve(typed), err
}

// Warn has the script that sent a request show a sentence, if the request succeeds.
func Warn(w http.ResponseWriter, sentence string) {
	if sentence != "" {
		w.Header().Set("Planboard-Warning", url.PathEscape(sentence))
	}
}
