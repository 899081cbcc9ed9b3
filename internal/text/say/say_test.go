package say

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestASmallCostIsNotShownAsNone(t *testing.T) {
	for usd, want := range map[float64]string{0: "$0.00", 0.004: "under $0.01", 0.01: "$0.01", 12.5: "$12.50"} {
		expect.Same(t, Dollars(usd), want)
	}
}
