package say

import (
	"github.com/planboard-dev/planboard/wire"
)

// Cost never shows an unknown cost as none. It is "" if no run has called a model.
func Cost(cost wire.FeatureCost) string {
	switch {
	case cost.Runs == 0:
		return ""
	case cost.USD == nil:
		return "unknown"
	}
	return AtLeast(Dollars(*cost.USD), cost.Incomplete || cost.Unpriced > 0)
}
