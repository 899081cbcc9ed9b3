package rest

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

// A Probe tests for a permission with a request that changes nothing, such as a new issue with no title. A forge
// checks the token before it reads the request.
type Probe struct {
	Method, Path string
	Lack         forge.Lack // what it means if the request is forbidden
}

// Lacks sends the probes, and returns what they find missing.
func (c *Client) Lacks(ctx context.Context, probes ...Probe) ([]forge.Lack, error) {
	var missing []forge.Lack
	for _, probe := range probes {
		var body any
		if probe.Method != http.MethodGet {
			body = struct{}{}
		}
		switch err := c.Send(ctx, probe.Method, probe.Path, body, nil); forge.CauseOf(err) {
		case forge.Forbidden:
			missing = append(missing, probe.Lack)
		case forge.NotFound, forge.Refused:
		default:
			if err != nil {
				return nil, err
			}
		}
	}
	return missing, nil
}
